#include "xml/xslt/result.h"

#include "xml/faults.h"

#include <libxslt/imports.h>
#include <libxslt/xsltutils.h>

bool result_format_read(xsltStylesheetPtr sheet, result_format *format, weir_error *error) {
    const xmlChar *method = NULL;
    const xmlChar *encoding = NULL;
    XSLT_GET_IMPORT_PTR(method, sheet, method)
    XSLT_GET_IMPORT_PTR(encoding, sheet, encoding)
    *format = (result_format){
        .sheet = sheet,
        .encoding = encoding ? (const char *)encoding : "UTF-8",
        .is_text = xmlStrEqual(method, BAD_CAST "text"),
    };
    return weir_charset_find(weir_span_of(format->encoding), &format->charset, error);
}

/* It stops the writer once the body is too large. */
static int append_output(void *context, const char *data, int length) {
    weir_buffer *bytes = context;
    weir_buffer_append(bytes, data, (size_t)length);
    return bytes->failed || bytes->length > WEIR_MAX_BODY_SIZE ? -1 : length;
}

/* A NULL encoding is UTF-8. */
static bool serialize(const result_format *format, xmlDocPtr result, const char *encoding,
                      weir_buffer *bytes, weir_error *error) {
    xml_faults faults;
    xml_faults_begin(&faults);
    xmlCharEncodingHandlerPtr encoder = encoding ? xmlFindCharEncodingHandler(encoding) : NULL;
    xmlOutputBufferPtr output =
        encoder || !encoding ? xmlOutputBufferCreateIO(append_output, NULL, bytes, encoder) : NULL;
    bool ok = output && xsltSaveResultTo(output, result, format->sheet) >= 0;
    ok = output && xmlOutputBufferClose(output) >= 0 && ok;
    ok = xml_faults_end(&faults, ok, WEIR_ERROR_INVALID, error);
    return weir_buffer_check(bytes, error) && ok;
}

/* libxml2 spells a character that the encoding lacks as a reference, which in text is wrong. */
static bool write_result(const result_format *format, xmlDocPtr result, weir_buffer *bytes,
                         weir_error *error) {
    if (weir_charset_is_utf8(format->charset)) {
        return serialize(format, result, NULL, bytes, error);
    }
    if (!format->is_text) {
        return serialize(format, result, format->encoding, bytes, error);
    }
    weir_buffer text = {0};
    bool ok = serialize(format, result, NULL, &text, error) &&
              weir_charset_encode(format->charset, weir_buffer_span(&text), bytes, error);
    weir_buffer_free(&text);
    return ok;
}

static void label(weir_descriptor *descriptor, weir_charset charset) {
    descriptor->coded_char_set_id = charset.ccsid;
    if (weir_charset_has_byte_order(charset)) {
        descriptor->encoding &= ~WEIR_INTEGER_ENCODING_MASK;
        descriptor->encoding |= charset.encoding;
    }
}

/* The old body is removed first, so that it is not written out for nothing. */
static bool load_body(weir_message *message, weir_span domain_name, weir_span bytes,
                      weir_charset charset, weir_error *error) {
    const weir_domain *domain = weir_domain_find(domain_name, error);
    weir_span old_body = weir_span_of(weir_domain_name(weir_message_domain(message)));
    weir_envelope envelope;
    if (!domain || !weir_field_remove_child(weir_message_root(message), old_body, error) ||
        !weir_message_save(message, &envelope, error)) {
        return false;
    }
    label(&envelope.descriptor, charset);
    envelope.body = weir_blob_copy(bytes, error);
    bool ok = envelope.body && weir_message_load(message, &envelope, domain, error);
    weir_envelope_release(&envelope);
    return ok;
}

bool result_replace_body(const result_format *format, xmlDocPtr result, weir_message *message,
                         weir_error *error) {
    bool is_xml = !format->is_text && result->type != XML_HTML_DOCUMENT_NODE;
    weir_span domain = is_xml ? WEIR_SPAN("XML") : WEIR_SPAN("BLOB");
    weir_buffer bytes = {0};
    weir_field parsed;
    bool ok = write_result(format, result, &bytes, error);
    if (bytes.length > WEIR_MAX_BODY_SIZE) {
        ok = weir_fail(error, WEIR_ERROR_LIMIT, "it is longer than %d bytes", WEIR_MAX_BODY_SIZE);
    }
    ok = ok && load_body(message, domain, weir_buffer_span(&bytes), format->charset, error) &&
         (!is_xml || weir_field_child(weir_message_root(message), domain, &parsed, error));
    weir_buffer_free(&bytes);
    if (!ok) {
        weir_error_prefix(error, "the stylesheet's result");
    }
    return ok;
}
