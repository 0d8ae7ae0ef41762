/* What weir mqsc prints. */
#include "command_line.h"
#include "mqsc/run.h"

#include <weir/text.h>

enum {
    COLUMN_WIDTH = 40,
    LONGEST_REMARK = 4096,
};

static void remark(const mqsc_run *run, const char *kind, const char *format, va_list arguments)
    WEIR_PRINTF(3, 0);

static void remark(const mqsc_run *run, const char *kind, const char *format, va_list arguments) {
    char text[LONGEST_REMARK];
    int length = snprintf(text, sizeof text, "%.1024s:%d: %s", run->file, run->line, kind);
    vsnprintf(text + length, sizeof text - (size_t)length, format, arguments);
    fflush(stdout);
    print_error(text);
}

void mqsc_note(const mqsc_run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    remark(run, "note: ", format, arguments);
    va_end(arguments);
}

void mqsc_fall_short(mqsc_run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    remark(run, "not supported: ", format, arguments);
    va_end(arguments);
    run->fell_short = true;
}

void mqsc_report_failure(mqsc_run *run, const weir_error *error) {
    weir_error located = *error;
    weir_error_locate(&located, run->file, run->line);
    fflush(stdout);
    fail_with(&located);
    run->failed++;
}

/* `*column` is the width of what the line has so far. */
void mqsc_print_attribute(const char *name, const char *value, int *column) {
    weir_buffer shown = {0};
    weir_buffer_append_text(&shown, name);
    if (value) {
        weir_buffer_append_byte(&shown, '(');
        weir_append_printable(&shown, weir_span_of(value[0] != '\0' ? value : " "));
        weir_buffer_append_byte(&shown, ')');
    }
    if (*column > 0 && *column < COLUMN_WIDTH && shown.length < COLUMN_WIDTH) {
        printf("%*s%s\n", COLUMN_WIDTH - *column, "", weir_buffer_text(&shown));
        *column = 0;
    } else {
        mqsc_end_attributes(*column);
        printf("   %s", weir_buffer_text(&shown));
        *column = (int)shown.length;
    }
    weir_buffer_free(&shown);
}

void mqsc_end_attributes(int column) {
    if (column > 0) {
        putchar('\n');
    }
}
