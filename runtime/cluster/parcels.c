/* The messages that a forwarder holds. */
#include "cluster/forwarder.h"

enum {
    BATCH_BYTES = 4 * 1024 * 1024 /* a batch ends with the message that passes this */
};

bool parcel_unlabel(weir_envelope *envelope, weir_error *error) {
    weir_buffer kept = {0};
    weir_span rest = weir_blob_span(envelope->properties);
    for (weir_message_property each; weir_properties_next(&rest, &each);) {
        if (!weir_span_is(each.name, WEIR_ROUTE_DESTINATION) &&
            !weir_span_is(each.name, WEIR_ROUTE_CLUSTER_QUEUE)) {
            weir_properties_append(&kept, &each);
        }
    }
    weir_blob_release(envelope->properties);
    envelope->properties = NULL;
    bool ok = weir_buffer_check(&kept, error) &&
              (kept.length == 0 ||
               (envelope->properties = weir_blob_copy(weir_buffer_span(&kept), error)));
    weir_buffer_free(&kept);
    return ok;
}

/* A message that was put straight on the transmission queue may name no queue. It is refused in its
 * turn, like any other for a queue that does not exist. */
static bool take(forwarder *self, const weir_get_options *options, int64_t position, size_t *size,
                 weir_error *error) {
    parcel *next = weir_buffer_make_room(&self->parcels, sizeof *next, error);
    if (!next) {
        return false;
    }
    *next = (parcel){.item.position = position, .before = weir_session_savepoint(self->local)};
    weir_envelope *envelope = &next->item.envelope;
    size_t count = 0;
    *size = 0;
    bool ok = weir_queue_get(self->queue, options, envelope, 1, &count, error);
    if (count == 0) {
        return ok;
    }
    self->parcels.length += sizeof *next;
    next->token = weir_queue_outcome(self->queue)->token;
    weir_span properties = weir_blob_span(envelope->properties);
    weir_value name = weir_properties_find(properties, WEIR_SPAN(WEIR_ROUTE_DESTINATION));
    if (name.kind == WEIR_VALUE_TEXT) {
        weir_span_copy(name.span, next->item.queue, sizeof next->item.queue);
    }
    *size = 1 + properties.length + weir_blob_span(envelope->body).length;
    return parcel_unlabel(envelope, error);
}

bool parcels_gather(forwarder *self, int64_t wait, weir_error *error) {
    weir_get_options options = {.options = WEIR_MQGMO_SYNCPOINT, .wait = wait};
    size_t size = 1;
    for (size_t total = 0;
         size > 0 && total < BATCH_BYTES && parcel_count(self) < self->batch_limit; total += size) {
        if (!take(self, &options, (int64_t)parcel_count(self), &size, error)) {
            return false;
        }
        options.wait = 0;
    }
    return true;
}

bool parcels_gather_again(forwarder *self, weir_error *error) {
    const int64_t *tokens = (const int64_t *)self->in_doubt.data;
    weir_get_options options = {.options = WEIR_MQGMO_SYNCPOINT,
                                .match = WEIR_MQMO_MATCH_MSG_TOKEN};
    bool ok = true;
    for (size_t i = 0, size = 0; ok && i < self->in_doubt.length / sizeof *tokens; i++) {
        options.token = tokens[i];
        ok = tokens[i] == NO_TOKEN || take(self, &options, (int64_t)i, &size, error);
    }
    return ok;
}

void parcels_keep_first(forwarder *self, size_t count) {
    if (count < parcel_count(self)) {
        weir_session_rollback(self->local, parcel_at(self, count)->before, WEIR_BACKOUT_UNCOUNTED);
        for (size_t i = count; i < parcel_count(self); i++) {
            weir_envelope_release(&parcel_at(self, i)->item.envelope);
        }
        self->parcels.length = count * sizeof(parcel);
    }
}
