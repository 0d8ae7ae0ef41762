#include <weir/log.h>

#include <stdio.h>
#include <time.h>
#include <weir/host/server_log.h>
#include <weir/text.h>

const char *const weir_log_level_names[] = {
    [WEIR_LOG_INFO] = "info",
    [WEIR_LOG_WARNING] = "warning",
    [WEIR_LOG_ERROR] = "error",
    NULL,
};

void weir_log_append_time(weir_buffer *line, int64_t wall_time) {
    time_t seconds = wall_time / 1000;
    struct tm utc;
    char text[sizeof "2000-01-01T00:00:00"];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &utc));
    weir_buffer_format(line, "%s.%03dZ", text, (int)(wall_time % 1000));
}

void weir_log_as_text(weir_buffer *output, const weir_log_line *line) {
    const weir_log_entry *entry = &line->entry;
    weir_log_append_time(output, line->time);
    weir_buffer_format(output, " %s", weir_log_level_names[entry->level]);
    if (entry->flow) {
        weir_buffer_format(output, " flow=%s", entry->flow);
    }
    if (entry->node) {
        weir_buffer_format(output, " node=%s", entry->node);
    }
    if (entry->message_id) {
        weir_buffer_append_text(output, " message=");
        weir_hex_encode(output, (weir_span){(const char *)entry->message_id, WEIR_LOG_ID_SIZE});
    }
    weir_buffer_append_text(output, ": ");
    weir_append_printable(output, entry->text);
    weir_buffer_append_byte(output, '\n');
}

static void write_line(const weir_log *log, const weir_log_entry *entry) {
    (void)log;
    const weir_clock *clock = weir_system_clock();
    weir_buffer text = {0};
    weir_log_as_text(&text, &(weir_log_line){.entry = *entry, .time = clock->wall(clock)});
    fputs(text.failed ? "error: out of memory\n" : weir_buffer_text(&text), stderr);
    weir_buffer_free(&text);
}

const weir_log *weir_standard_log(void) {
    static const weir_log log = {.write = write_line};
    return &log;
}

static void drop_entry(const weir_log *log, const weir_log_entry *entry) {
    (void)log;
    (void)entry;
}

const weir_log *weir_silent_log(void) {
    static const weir_log log = {.write = drop_entry};
    return &log;
}

void weir_log_format(const weir_log *log, weir_log_level level, const char *format, ...) {
    char text[WEIR_ERROR_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log->write(log, &(weir_log_entry){.level = level, .text = weir_span_of(text), .kind = format});
}
