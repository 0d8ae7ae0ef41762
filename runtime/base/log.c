#include <weir/log.h>

#include <stdio.h>
#include <time.h>
#include <weir/clock.h>
#include <weir/text.h>

enum {
    MESSAGE_ID_SIZE = 24
};

static void append_time(weir_buffer *line) {
    const weir_clock *clock = weir_system_clock();
    int64_t now = clock->wall(clock);
    time_t seconds = now / 1000;
    struct tm utc;
    char text[sizeof "2000-01-01T00:00:00"];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &utc));
    weir_buffer_format(line, "%s.%03dZ", text, (int)(now % 1000));
}

static void write_line(const weir_log *log, const weir_log_entry *entry) {
    static const char *const levels[] = {
        [WEIR_LOG_INFO] = "info",
        [WEIR_LOG_WARNING] = "warning",
        [WEIR_LOG_ERROR] = "error",
    };
    (void)log;
    weir_buffer line = {0};
    append_time(&line);
    weir_buffer_format(&line, " %s", levels[entry->level]);
    if (entry->flow) {
        weir_buffer_format(&line, " flow=%s", entry->flow);
    }
    if (entry->node) {
        weir_buffer_format(&line, " node=%s", entry->node);
    }
    if (entry->message_id) {
        weir_buffer_append_text(&line, " message=");
        weir_hex_encode(&line, (weir_span){(const char *)entry->message_id, MESSAGE_ID_SIZE});
    }
    weir_buffer_append_text(&line, ": ");
    weir_append_printable(&line, entry->text);
    fprintf(stderr, "%s\n", weir_buffer_text(&line));
    weir_buffer_free(&line);
}

const weir_log *weir_standard_log(void) {
    static const weir_log log = {.write = write_line};
    return &log;
}

void weir_log_format(const weir_log *log, weir_log_level level, const char *format, ...) {
    char text[WEIR_ERROR_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log->write(log, &(weir_log_entry){.level = level, .text = weir_span_of(text)});
}
