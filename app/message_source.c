#include "message_source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <weir/mq.h>

enum {
    READ_SIZE = 256 * 1024
};

bool source_open(message_source *source, const char *path, bool by_lines, size_t limit,
                 weir_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    *source = (message_source){
        .name = is_standard ? "standard input" : path,
        .descriptor = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
        .by_lines = by_lines,
        .limit = limit,
    };
    return source->descriptor >= 0 || weir_fail_errno(error, "cannot read %s", source->name);
}

void source_close(message_source *source) {
    close(source->descriptor);
    weir_buffer_free(&source->pending);
}

static bool is_ready(const message_source *source, bool may_wait) {
    struct pollfd input = {.fd = source->descriptor, .events = POLLIN};
    return poll(&input, 1, may_wait ? -1 : 0) != 0;
}

void source_drop_text(message_source *source) {
    weir_buffer *pending = &source->pending;
    pending->length -= source->taken;
    if (pending->length == 0) {
        weir_buffer_clear(pending);
    } else if (source->taken > 0) {
        memmove(pending->data, pending->data + source->taken, pending->length);
    }
    source->taken = 0;
}

static bool read_more(message_source *source, weir_error *error) {
    weir_buffer *pending = &source->pending;
    source_drop_text(source);
    if (pending->length > source->limit) {
        return weir_fail_reason(error, WEIR_MQRC_MSG_TOO_BIG_FOR_Q_MGR,
                                "%s has a message longer than 100 MiB", source->name);
    }
    char *end = weir_buffer_make_room(pending, READ_SIZE, error);
    if (!end) {
        return false;
    }
    ssize_t count = TEMP_FAILURE_RETRY(read(source->descriptor, end, READ_SIZE));
    if (count < 0) {
        return weir_fail_errno(error, "cannot read %s", source->name);
    }
    pending->length += (size_t)count;
    source->at_end = count == 0;
    return true;
}

/* Takes the next line or the whole, if all of it has been read. */
static bool take(message_source *source, weir_span *text) {
    weir_span rest = weir_span_after(weir_buffer_span(&source->pending), source->taken);
    weir_span unsearched = weir_span_after(rest, source->searched);
    const char *line_end =
        source->by_lines ? memchr(unsearched.data, '\n', unsearched.length) : NULL;
    bool is_last = source->at_end && (rest.length > 0 || (!source->by_lines && source->line == 0));
    if (!line_end && !is_last) {
        source->searched = rest.length;
        return false;
    }
    *text = (weir_span){rest.data, line_end ? (size_t)(line_end - rest.data) : rest.length};
    source->taken += text->length + (line_end != NULL);
    source->searched = 0;
    source->line++;
    return true;
}

static bool tidy_line(const message_source *source, weir_span *line, weir_error *error) {
    if (source->line == 1 &&
        (weir_span_skip(line, "\xFF\xFE") || weir_span_skip(line, "\xFE\xFF"))) {
        return weir_fail(
            error, WEIR_ERROR_PARSE,
            "%s is UTF-16, which cannot be split into lines as it is; save it as UTF-8",
            source->name);
    }
    if (source->line == 1) {
        weir_span_skip(line, "\xEF\xBB\xBF");
    }
    if (line->length > 0 && line->data[line->length - 1] == '\r') {
        line->length--;
    }
    return true;
}

source_result source_next(message_source *source, bool may_wait, weir_span *text,
                          weir_error *error) {
    for (;;) {
        if (take(source, text)) {
            if (source->by_lines && !tidy_line(source, text, error)) {
                return SOURCE_FAILED;
            }
            if (!source->by_lines || text->length > 0) {
                return SOURCE_TEXT;
            }
        } else if (source->at_end) {
            return SOURCE_END;
        } else if (!is_ready(source, may_wait)) {
            return SOURCE_WOULD_WAIT;
        } else if (!read_more(source, error)) {
            return SOURCE_FAILED;
        }
    }
}
