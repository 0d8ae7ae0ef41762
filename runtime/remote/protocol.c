#include "remote/protocol.h"

#include "envelope/descriptor_codec.h"
#include "queue/definition.h"

#include <endian.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LENGTH_SIZE = sizeof(uint32_t),
    LONGEST_FRAME = WEIR_MAX_BODY_SIZE + 2 * WEIR_MAX_PROPERTIES_SIZE + 2 * FRAME_BYTES,
    FIRST_READ = 16 * 1024,
};

void frame_begin(weir_buffer *frame) {
    weir_buffer_clear(frame);
    weir_buffer_append(frame, &(uint32_t){0}, LENGTH_SIZE);
}

static void skip_sent(struct iovec *part, size_t sent) {
    for (; sent > 0; part++) {
        size_t skipped = sent < part->iov_len ? sent : part->iov_len;
        *part = (struct iovec){(char *)part->iov_base + skipped, part->iov_len - skipped};
        sent -= skipped;
    }
}

bool frame_send(int socket, weir_buffer *frame) {
    return frame_send_with(socket, frame, &(weir_buffer){0});
}

bool frame_send_with(int socket, weir_buffer *frame, const weir_buffer *tail) {
    if (frame->failed || tail->failed) {
        return false;
    }
    uint32_t length = htole32((uint32_t)(frame->length - LENGTH_SIZE + tail->length));
    memcpy(frame->data, &length, LENGTH_SIZE);
    struct iovec parts[] = {{frame->data, frame->length}, {tail->data, tail->length}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = WEIR_COUNT(parts)};
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
        if (sent < 0) {
            return false;
        }
        skip_sent(parts, (size_t)sent);
    }
    return true;
}

static bool receive_more(int socket, weir_buffer *frame, size_t most) {
    char *end = weir_buffer_reserve(frame, most);
    ssize_t count = end ? TEMP_FAILURE_RETRY(recv(socket, end, most, 0)) : -1;
    frame->length += count > 0 ? (size_t)count : 0;
    return count > 0;
}

/* One read usually brings the whole frame. Anything beyond it was sent without waiting, such as a
 * nudge or a REPLY_MOVED, and is kept as the start of the next. */
bool frame_receive(int socket, weir_buffer *frame, weir_reader *content) {
    while (frame->length < LENGTH_SIZE) {
        if (!receive_more(socket, frame, FIRST_READ)) {
            return false;
        }
    }
    uint32_t length;
    memcpy(&length, frame->data, LENGTH_SIZE);
    length = le32toh(length);
    while (frame->length < LENGTH_SIZE + (size_t)length) {
        if (length > LONGEST_FRAME ||
            !receive_more(socket, frame, LENGTH_SIZE + length - frame->length)) {
            return false;
        }
    }
    *content = (weir_reader){.rest = {frame->data + LENGTH_SIZE, length}};
    return true;
}

void frame_discard(weir_buffer *frame) {
    if (frame->length < LENGTH_SIZE) {
        return;
    }
    uint32_t length;
    memcpy(&length, frame->data, LENGTH_SIZE);
    size_t used = LENGTH_SIZE + (size_t)le32toh(length);
    if (used >= frame->length) {
        weir_buffer_clear(frame);
        return;
    }
    frame->length -= used;
    memmove(frame->data, frame->data + used, frame->length);
}

void write_string(weir_buffer *frame, const char *text) {
    weir_write_span(frame, text ? (weir_span){text, strlen(text) + 1} : (weir_span){"", 1});
}

const char *read_string(weir_reader *reader) {
    weir_span text = weir_read_span(reader);
    reader->damaged |= text.length == 0 || text.data[text.length - 1] != '\0';
    return reader->damaged ? "" : text.data;
}

void write_reply_head(weir_buffer *frame, reply_status status, size_t unit_size,
                      const weir_error *error) {
    frame_begin(frame);
    weir_write_number(frame, status);
    weir_write_number(frame, (int64_t)unit_size);
    if (status == REPLY_FAILED) {
        write_string(frame, error->code);
        write_string(frame, error->text);
        weir_write_number(frame, error->reason);
        weir_write_number(frame, error->passing);
    }
}

reply_status read_reply_head(weir_reader *reader, size_t *unit_size, weir_error *error) {
    int64_t status = weir_read_number(reader);
    *unit_size = (size_t)weir_read_number(reader);
    if (status == REPLY_OK || status == REPLY_MOVED) {
        return (reply_status)status;
    }
    const char *code = read_string(reader);
    weir_error_set(error, code, "%s", read_string(reader));
    error->reason = (int)weir_read_number(reader);
    error->passing = weir_read_number(reader) != 0;
    return REPLY_FAILED;
}

void write_envelope(weir_buffer *frame, const weir_envelope *envelope) {
    weir_write_descriptor(frame, &envelope->descriptor);
    weir_write_span(frame, weir_blob_span(envelope->properties));
    weir_write_span(frame, weir_blob_span(envelope->body));
}

bool read_envelope(weir_reader *reader, weir_envelope *envelope, weir_error *error) {
    weir_read_descriptor(reader, &envelope->descriptor);
    weir_span properties = weir_read_span(reader);
    envelope->properties = NULL;
    envelope->body = weir_blob_copy(weir_read_span(reader), error);
    return envelope->body &&
           (properties.length == 0 || (envelope->properties = weir_blob_copy(properties, error)));
}

void write_status(weir_buffer *frame, const weir_queue_status *status) {
    weir_write_definition(frame, &status->definition);
    weir_write_number(frame, status->depth);
    weir_write_number(frame, status->held);
    weir_write_number(frame, status->uncommitted);
    weir_write_number(frame, status->readers);
    weir_write_number(frame, status->writers);
    weir_write_number(frame, status->oldest_age);
}

void read_status(weir_reader *reader, weir_queue_status *status) {
    weir_read_definition(reader, &status->definition);
    status->depth = weir_read_number(reader);
    status->held = weir_read_number(reader);
    status->uncommitted = weir_read_number(reader);
    status->readers = weir_read_number(reader);
    status->writers = weir_read_number(reader);
    status->oldest_age = weir_read_number(reader);
}

void write_handle_state(weir_buffer *frame, const weir_queue *queue) {
    weir_write_number(frame, queue->backout_threshold);
    weir_write_number(frame, queue->browse_position);
    weir_write_number(frame, queue->outcome.warning);
    weir_write_number(frame, (int64_t)queue->outcome.length);
    weir_write_number(frame, queue->outcome.token);
}

void read_handle_state(weir_reader *reader, weir_queue *queue) {
    queue->backout_threshold = (int)weir_read_number(reader);
    queue->browse_position = weir_read_number(reader);
    queue->outcome.warning = (int)weir_read_number(reader);
    queue->outcome.length = (size_t)weir_read_number(reader);
    queue->outcome.token = weir_read_number(reader);
}

void write_put_options(weir_buffer *frame, const weir_put_options *options) {
    weir_write_number(frame, options->options);
    weir_write_number(frame, (int64_t)options->segment_size);
    weir_write_number(frame, options->dead_letter);
}

/* A client always has somewhere else to keep a message, so it may not put past a queue's depth. */
void read_put_options(weir_reader *reader, weir_put_options *options) {
    *options = (weir_put_options){0};
    options->options = (int32_t)weir_read_number(reader);
    options->segment_size = (size_t)weir_read_number(reader);
    options->dead_letter = weir_read_number(reader) != 0;
}

static void write_id(weir_buffer *frame, const weir_id *id) {
    weir_write_span(frame,
                    (weir_span){(const char *)id->bytes, weir_id_is_zero(id) ? 0 : sizeof *id});
}

static void read_id(weir_reader *reader, weir_id *id) {
    weir_span bytes = weir_read_span(reader);
    *id = (weir_id){{0}};
    if (bytes.length == sizeof *id) {
        memcpy(id->bytes, bytes.data, sizeof *id);
    }
}

int64_t read_duration(weir_reader *reader) {
    int64_t duration = weir_read_number(reader);
    return duration > WEIR_FOREVER / 2 ? WEIR_FOREVER : duration;
}

void write_get_options(weir_buffer *frame, const weir_get_options *options) {
    weir_write_number(frame, options->options);
    weir_write_number(frame, options->wait);
    write_id(frame, &options->msg_id);
    write_id(frame, &options->correl_id);
    write_id(frame, &options->group_id);
    weir_write_number(frame, options->match);
    weir_write_number(frame, options->msg_seq_number);
    weir_write_number(frame, options->offset);
    weir_write_number(frame, options->token);
    weir_write_number(frame, options->grouping);
    weir_write_number(frame, options->charset.ccsid);
    weir_write_number(frame, options->charset.encoding);
    weir_write_number(frame, options->has_buffer);
    weir_write_number(frame, (int64_t)options->buffer_length);
    weir_write_number(frame, (int64_t)options->extension_length);
    weir_write_number(frame, options->lacks_message_handle);
    weir_write_number(frame, options->watch);
}

void read_get_options(weir_reader *reader, weir_get_options *options) {
    *options = (weir_get_options){0};
    options->options = (int32_t)weir_read_number(reader);
    options->wait = read_duration(reader);
    read_id(reader, &options->msg_id);
    read_id(reader, &options->correl_id);
    read_id(reader, &options->group_id);
    options->match = (int32_t)weir_read_number(reader);
    options->msg_seq_number = (int32_t)weir_read_number(reader);
    options->offset = (int32_t)weir_read_number(reader);
    options->token = weir_read_number(reader);
    uint64_t grouping = (uint64_t)weir_read_number(reader);
    reader->damaged |= grouping > WEIR_UNGROUPED_ONLY;
    options->grouping = reader->damaged ? WEIR_GROUPED_OR_NOT : (weir_grouping)grouping;
    options->charset.ccsid = (int32_t)weir_read_number(reader);
    options->charset.encoding = (int32_t)weir_read_number(reader);
    options->has_buffer = weir_read_number(reader) != 0;
    options->buffer_length = (size_t)weir_read_number(reader);
    options->extension_length = (size_t)weir_read_number(reader);
    options->lacks_message_handle = weir_read_number(reader) != 0;
    options->watch = weir_read_number(reader) != 0;
}

void write_open_options(weir_buffer *frame, const weir_open_options *options) {
    write_string(frame, options->name);
    write_string(frame, options->queue_manager);
    write_string(frame, options->dynamic_name);
    weir_write_number(frame, options->options);
    weir_write_number(frame, options->ignore_later_puts);
    weir_write_number(frame, options->resumes_groups);
    weir_write_number(frame, (int64_t)options->condition_count);
    for (size_t i = 0; i < options->condition_count; i++) {
        write_string(frame, options->conditions[i]);
    }
}

void read_open_options(weir_reader *reader, weir_open_options *options,
                       const char *conditions[MOST_CONDITIONS]) {
    *options = (weir_open_options){.conditions = conditions};
    options->name = read_string(reader);
    options->queue_manager = read_string(reader);
    options->dynamic_name = read_string(reader);
    options->options = (int32_t)weir_read_number(reader);
    options->ignore_later_puts = weir_read_number(reader) != 0;
    options->resumes_groups = weir_read_number(reader) != 0;
    uint64_t count = (uint64_t)weir_read_number(reader);
    reader->damaged |= count > MOST_CONDITIONS;
    while (!reader->damaged && options->condition_count < count) {
        conditions[options->condition_count++] = read_string(reader);
    }
}
