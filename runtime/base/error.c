#include <weir/error.h>

#include <errno.h>
#include <stdio.h>
#include <weir/text.h>

/* Texts quote messages and get cut short, yet end up in properties, XML and JSON. */
static void set_text(weir_error *error, const char *text) {
    weir_span_copy(weir_span_of(text), error->text, sizeof error->text);
    weir_span whole = weir_span_of(error->text);
    for (size_t at = 0; at < whole.length; at++) {
        at += weir_utf8_valid_length(weir_span_after(whole, at));
        if (at < whole.length) {
            error->text[at] = '?';
        }
    }
    for (char *c = error->text; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ' && *c != '\n' && *c != '\t') {
            *c = '?';
        }
    }
}

void weir_error_set_list(weir_error *error, const char *code, const char *format,
                         va_list arguments) {
    char text[WEIR_ERROR_TEXT_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    set_text(error, text);
    weir_span_copy(weir_span_of(code), error->code, sizeof error->code);
    error->cause[0] = '\0';
    error->reason = 0;
    error->passing = false;
    error->flow[0] = '\0';
    error->node[0] = '\0';
    error->file[0] = '\0';
    error->line = 0;
    error->attempt = 0;
}

void weir_error_set(weir_error *error, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weir_error_set_list(error, code, format, arguments);
    va_end(arguments);
}

void weir_error_set_errno(weir_error *error, const char *format, ...) {
    char scratch[128];
    const char *system_text = strerror_r(errno, scratch, sizeof scratch);
    char text[WEIR_ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    weir_error_set(error, WEIR_ERROR_SYSTEM, "%s: %s", text, system_text);
}

void weir_error_prefix(weir_error *error, const char *format, ...) {
    char context[WEIR_ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    char text[sizeof context + sizeof ": " + sizeof error->text];
    snprintf(text, sizeof text, "%s: %s", context, error->text);
    set_text(error, text);
}

void weir_error_locate(weir_error *error, const char *file, int line) {
    if (error->file[0] == '\0' && file != NULL) {
        weir_span_copy(weir_span_of(file), error->file, sizeof error->file);
        error->line = line;
    }
}

bool weir_error_is(const weir_error *error, const char *code) {
    return strcmp(error->code, code) == 0;
}

const char *weir_error_describe(const weir_error *error, char line[WEIR_ERROR_LINE_SIZE]) {
    weir_buffer whole = {0};
    if (error->file[0] != '\0' && error->line > 0) {
        weir_buffer_format(&whole, "%s:%d: ", error->file, error->line);
    } else if (error->file[0] != '\0') {
        weir_buffer_format(&whole, "%s: ", error->file);
    }
    weir_buffer_append_text(&whole, error->text);
    if (error->cause[0] != '\0') {
        weir_buffer_format(&whole, " (while handling: %s)", error->cause);
    }
    weir_span text = whole.failed ? weir_span_of(error->text) : weir_buffer_span(&whole);
    weir_span_copy(text, line, WEIR_ERROR_LINE_SIZE);
    line[weir_utf8_valid_length(weir_span_of(line))] = '\0';
    weir_buffer_free(&whole);
    return line;
}
