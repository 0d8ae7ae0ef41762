/* Making one body of many documents. */
#include "message/csv/csv.h"
#include "message/root.h"

static bool gather_xml(weir_field top, weir_span root_name, weir_field document,
                       weir_error *error) {
    weir_span name = WEIR_SPAN(WEIR_ITEM_NAME);
    if (field_node(document)->domain == DOMAIN_XML && field_node(document)->first) {
        document.id = field_node(document)->first;
        name = weir_field_name(document);
    }
    weir_field root;
    weir_field item;
    return weir_field_ensure(top, root_name, &root, error) &&
           weir_field_add_last(root, name, &item, error) && weir_field_copy(item, document, error);
}

bool weir_message_gather(weir_message *message, weir_span root_name, weir_field document,
                         weir_error *error) {
    if (!field_is_node(document) || field_node(document)->domain < FIRST_BODY_DOMAIN ||
        field_node(document)->kind != NODE_TOP) {
        return weir_fail(error, WEIR_ERROR_INVALID, "only a whole document can be gathered");
    }
    const weir_domain *domain = weir_message_domain(message);
    bool is_first = !domain;
    domain = domain ? domain : node_domain(field_node(document));
    weir_span name = weir_span_of(domain->name);
    weir_field top;
    if (!weir_field_ensure(weir_message_root(message), name, &top, error)) {
        return false;
    }
    if (domain->id == DOMAIN_XML) {
        return gather_xml(top, root_name, document, error);
    }
    if (domain->id == DOMAIN_CSV) {
        return is_first ? weir_field_copy(top, document, error)
                        : weir_csv_insert_rows(top, 0, document, error);
    }
    weir_field item;
    return weir_field_append(top, domain->has_arrays ? WEIR_ITEMS : name, &item, error) &&
           weir_field_copy(item, document, error);
}
