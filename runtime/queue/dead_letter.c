/* Setting aside a message that has used up its attempts. */
#include <weir/host/queue_manager.h>

/* Where the dead-letter queue's own failures go, since a queue never dead-letters to itself. */
#define SECOND_DEAD_LETTER_QUEUE WEIR_DEAD_LETTER_QUEUE ".FAILED"

static bool set_text(weir_envelope *letter, const char *name, const char *text, weir_error *error) {
    return weir_envelope_set_property(letter, weir_span_of(name),
                                      weir_text_value(weir_span_of(text)), error);
}

static bool add_cause(weir_envelope *letter, const char *source, const weir_error *cause,
                      weir_error *error) {
    char line[WEIR_ERROR_LINE_SIZE];
    letter->descriptor.expiry = WEIR_MQEI_UNLIMITED;
    return set_text(letter, WEIR_LETTER_FLOW, cause->flow, error) &&
           set_text(letter, WEIR_LETTER_NODE, cause->node, error) &&
           set_text(letter, WEIR_LETTER_CAUSE, weir_error_describe(cause, line), error) &&
           set_text(letter, WEIR_LETTER_SOURCE_QUEUE, source, error);
}

static bool find_backout_queue(weir_queue *source, char *name, weir_error *error) {
    weir_buffer statuses = {0};
    bool ok = weir_session_inquire(source->session, source->name, &statuses, error);
    if (ok) {
        const weir_queue_status *status = (const weir_queue_status *)statuses.data;
        memcpy(name, status->definition.backout_queue, WEIR_QUEUE_NAME_LENGTH + 1);
    }
    weir_buffer_free(&statuses);
    return ok;
}

static bool put_letter(weir_session *session, const char *name, weir_envelope *letter,
                       bool past_depth, weir_error *error) {
    weir_open_options open = {.name = name, .options = WEIR_MQOO_OUTPUT};
    weir_put_options put = {
        .options = WEIR_MQPMO_SYNCPOINT,
        .dead_letter = true,
        .past_depth = past_depth,
    };
    size_t done = 0;
    weir_queue *queue = weir_queue_open(session, &open, error);
    bool ok = queue && weir_queue_put(queue, &put, letter, 1, &done, error);
    weir_queue_close(queue);
    return ok;
}

static bool deliver(weir_queue *source, weir_envelope *letter, bool past_depth, char *destination,
                    weir_error *error) {
    if (!find_backout_queue(source, destination, error)) {
        return false;
    }
    bool has_backout_queue = destination[0] != '\0' && strcmp(destination, source->name) != 0;
    if (has_backout_queue && put_letter(source->session, destination, letter, past_depth, error)) {
        return true;
    }
    bool is_dead_already = strcmp(source->name, WEIR_DEAD_LETTER_QUEUE) == 0;
    weir_span name =
        weir_span_of(is_dead_already ? SECOND_DEAD_LETTER_QUEUE : WEIR_DEAD_LETTER_QUEUE);
    weir_queue_definition definition = weir_default_queue;
    weir_span_copy(name, definition.name, sizeof definition.name);
    weir_span_copy(name, destination, WEIR_QUEUE_NAME_LENGTH + 1);
    return weir_session_define(source->session, &definition, false, error) &&
           put_letter(source->session, destination, letter, past_depth, error);
}

bool weir_queue_set_aside(weir_queue *source, const weir_envelope *envelope,
                          const weir_error *cause, bool past_depth,
                          char destination[WEIR_QUEUE_NAME_LENGTH + 1], weir_error *error) {
    weir_envelope letter = {
        .descriptor = envelope->descriptor,
        .properties = weir_blob_retain(envelope->properties),
        .body = weir_blob_retain(envelope->body),
    };
    bool ok = add_cause(&letter, source->name, cause, error) &&
              deliver(source, &letter, past_depth, destination, error);
    weir_envelope_release(&letter);
    return ok;
}
