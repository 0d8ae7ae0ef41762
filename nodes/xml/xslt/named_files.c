#include "xml/xslt/named_files.h"

#include <libxml/uri.h>
#include <weir/span.h>

#define FUNCTION "document"

static bool take_literal_argument(weir_span call, weir_span *literal) {
    call = weir_span_trim(call);
    if (!weir_span_skip(&call, "(")) {
        return false;
    }
    call = weir_span_trim(call);
    return call.length > 0 && (call.data[0] == '\'' || call.data[0] == '"') &&
           weir_span_split(weir_span_after(call, 1), call.data[0], literal, &call);
}

/* It is resolved as libxslt will resolve it. */
static void add_literal(xmlNodePtr element, weir_span literal, xmlHashTablePtr urls) {
    xmlChar *reference = xmlStrndup(BAD_CAST literal.data, (int)literal.length);
    xmlChar *base = xmlNodeGetBase(element->doc, element);
    xmlChar *url = xmlBuildURI(reference, base);
    if (url) {
        xmlHashAddEntry(urls, url, urls);
    }
    xmlFree(url);
    xmlFree(base);
    xmlFree(reference);
}

static void add_from_attribute(xmlAttrPtr attribute, xmlHashTablePtr urls) {
    char *value = (char *)xmlNodeGetContent((xmlNodePtr)attribute);
    for (const char *rest = value; rest && (rest = strstr(rest, FUNCTION));) {
        weir_span literal;
        rest += strlen(FUNCTION);
        if (take_literal_argument(weir_span_of(rest), &literal)) {
            add_literal(attribute->parent, literal, urls);
        }
    }
    xmlFree(value);
}

/* libxml2 has refused a stylesheet that nests more than 256 deep. */
void add_named_files(xmlNodePtr element, xmlHashTablePtr urls) {
    for (; element; element = xmlNextElementSibling(element)) {
        for (xmlAttrPtr each = element->properties; each; each = each->next) {
            add_from_attribute(each, urls);
        }
        add_named_files(xmlFirstElementChild(element), urls);
    }
}
