/* Making a transformation's result the message's body, as <xsl:output> asks. */
#ifndef WEIR_NODES_XSLT_RESULT_H
#define WEIR_NODES_XSLT_RESULT_H

#include <libxslt/xsltInternals.h>
#include <weir/message.h>

typedef struct result_format {
    xsltStylesheetPtr sheet;
    const char *encoding;
    weir_charset charset;
    bool is_text;
} result_format;

/* Fails on an encoding that has no CCSID. */
bool result_format_read(xsltStylesheetPtr sheet, result_format *format, weir_error *error);

/* XML becomes Root.XML, and must be one document. Text and HTML become Root.BLOB. */
bool result_replace_body(const result_format *format, xmlDocPtr result, weir_message *message,
                         weir_error *error);

#endif
