/* Moving messages that wait for a member which is down to other instances of their queue. */
#include "cluster/forwarder.h"

#include <stdio.h>

enum {
    MOVED_AT_ONCE = 256
};

/* The handle is kept, so that it does not look at the pinned messages again each time. */
typedef struct detour {
    char cluster_queue[WEIR_QUEUE_NAME_LENGTH + 1];
    weir_queue *waiting;
} detour;

static weir_queue *open_waiting(forwarder *self, const weir_route *route, weir_error *error) {
    const detour *known = (const detour *)self->detours.data;
    for (size_t i = 0; i < self->detours.length / sizeof *known; i++) {
        if (strcmp(known[i].cluster_queue, route->name) == 0) {
            return known[i].waiting;
        }
    }
    char condition[sizeof "Properties." WEIR_ROUTE_CLUSTER_QUEUE "=" + sizeof route->name];
    snprintf(condition, sizeof condition, "Properties." WEIR_ROUTE_CLUSTER_QUEUE "=%s",
             route->name);
    weir_open_options options = {
        .name = self->queue_name,
        .options = WEIR_MQOO_INPUT_SHARED,
        .conditions = (const char *[]){condition},
        .condition_count = 1,
    };
    detour added = {0};
    memcpy(added.cluster_queue, route->name, sizeof added.cluster_queue);
    if (weir_buffer_make_room(&self->detours, sizeof added, error) &&
        (added.waiting = weir_queue_open(self->local, &options, error))) {
        weir_buffer_append(&self->detours, &added, sizeof added);
    }
    return added.waiting;
}

static bool move_one(weir_queue *waiting, weir_queue *cluster_queue, size_t *count,
                     weir_error *error) {
    weir_get_options get = {.options = WEIR_MQGMO_SYNCPOINT};
    weir_put_options put = {.options = WEIR_MQPMO_SYNCPOINT};
    weir_envelope envelope = {0};
    size_t done = 0;
    bool ok = weir_queue_get(waiting, &get, &envelope, 1, count, error) &&
              (*count == 0 || (parcel_unlabel(&envelope, error) &&
                               weir_queue_put(cluster_queue, &put, &envelope, 1, &done, error)));
    weir_envelope_release(&envelope);
    return ok;
}

/* Moves and commits some. One that is refused, as by a full queue, stays where it is. */
static bool move_some(forwarder *self, const weir_route *route, size_t *moved, weir_error *error) {
    weir_open_options options = {.name = route->name,
                                 .options = WEIR_MQOO_OUTPUT | WEIR_MQOO_BIND_NOT_FIXED};
    weir_queue *waiting = open_waiting(self, route, error);
    weir_queue *cluster_queue = waiting ? weir_queue_open(self->local, &options, error) : NULL;
    weir_savepoint start = weir_session_savepoint(self->local);
    size_t count = cluster_queue != NULL;
    for (size_t i = 0; count > 0 && i < MOVED_AT_ONCE; i++) {
        weir_savepoint before = weir_session_savepoint(self->local);
        if (!move_one(waiting, cluster_queue, &count, error)) {
            weir_session_rollback(self->local, before, WEIR_BACKOUT_UNCOUNTED);
            count = 0;
        }
        *moved += count;
    }
    weir_queue_close(cluster_queue);
    return cluster_queue && weir_session_commit(self->local, start, error);
}

/* The routes are asked for anew each round, since the other instances may go down too. */
bool detour_waiting(forwarder *self, weir_error *error) {
    weir_buffer routes = {0};
    bool ok = true;
    for (size_t moved = 1; ok && moved > 0;) {
        moved = 0;
        weir_buffer_clear(&routes);
        weir_routes_detours(self->local, self->connection, &routes);
        for (size_t i = 0; ok && i < routes.length / sizeof(weir_route); i++) {
            ok = move_some(self, (const weir_route *)routes.data + i, &moved, error);
        }
        ok = ok && weir_context_sleep(self->context, 0, error);
    }
    weir_buffer_free(&routes);
    return ok;
}

void detours_close(forwarder *self) {
    const detour *known = (const detour *)self->detours.data;
    for (size_t i = 0; i < self->detours.length / sizeof *known; i++) {
        weir_queue_close(known[i].waiting);
    }
    weir_buffer_free(&self->detours);
}
