#include "http/server/exchanges.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/random.h>
#include <uthash.h>
#include <utlist.h>

enum {
    /* libmicrohttpd cannot answer in the middle of a body. Past this, it is not worth waiting. */
    MOST_DISCARDED = WEIR_MAX_BODY_SIZE,

    EXPIRY_STEP = 10, /* all are looked through at once, so not too often */
    MOST_ROUNDS_HELD = 32,
};

typedef enum exchange_stage {
    STAGE_READING,
    STAGE_HELD,
    STAGE_SUSPENDED,
    STAGE_ABANDONED, /* its connection broke while it was held, and its request runs all the same */
    STAGE_DECIDED,   /* it has its answer, which is NULL only if memory ran out */
} exchange_stage;

typedef struct exchange {
    route_entry entry;
    struct MHD_Connection *connection;
    route_match match;
    size_t buffered_size;
    size_t discarded_size;
    exchange_stage stage;
    int rounds_held;
    bool is_cut_short;
    http_answer *answer;
    UT_hash_handle hh;
} exchange;

static const char *header_of(const exchange *each, const char *name) {
    return MHD_lookup_connection_value(each->connection, MHD_HEADER_KIND, name);
}

static void set_buffered(exchanges *self, exchange *each, size_t size) {
    self->buffered_size += size - each->buffered_size;
    each->buffered_size = size;
}

static void set_stage(exchanges *self, exchange *each, exchange_stage stage) {
    self->held_count -= each->stage == STAGE_HELD;
    self->held_count += stage == STAGE_HELD;
    each->stage = stage;
}

static void decide(exchanges *self, exchange *each, http_answer *answer) {
    set_stage(self, each, STAGE_DECIDED);
    each->answer = answer;
    weir_buffer_free(&each->entry.request.bytes);
    set_buffered(self, each, answer ? weir_blob_span(answer->body).length : 0);
}

/* ---- Refusals ---- */

static http_answer *refusal_of(const exchanges *self, const exchange *each, unsigned status) {
    const weir_id *id = &each->entry.request.id;
    switch (status) {
    case MHD_HTTP_UNAUTHORIZED:
        return answer_with_text(id, status, "the bearer token is missing or wrong");
    case MHD_HTTP_NOT_FOUND:
        return answer_with_text(id, status, "nothing is served at this path");
    case MHD_HTTP_METHOD_NOT_ALLOWED:
        return answer_wrong_method(id, each->match.allowed);
    case MHD_HTTP_CONTENT_TOO_LARGE:
        return answer_with_text(id, status,
                                "the body is larger than the limit of %" PRId64 " bytes",
                                each->match.limits.max_body_size);
    case MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE:
        return answer_with_text(id, status, "the headers are larger than the limit of %zu bytes",
                                self->max_header_size);
    case MHD_HTTP_NOT_IMPLEMENTED:
        return answer_with_text(id, status, "the only Transfer-Encoding that is read is chunked");
    default:
        return answer_with_text(id, status, "the server is busy or stopping; nothing was done");
    }
}

static void refuse(exchanges *self, exchange *each, unsigned status) {
    decide(self, each, refusal_of(self, each, status));
}

/* Gives 0, or the status that refuses so many more bytes of body. */
static unsigned check_room(const exchanges *self, const exchange *each, uint64_t more) {
    size_t so_far = request_body(&each->entry.request).length;
    if (more > (uint64_t)each->match.limits.max_body_size - so_far) {
        return MHD_HTTP_CONTENT_TOO_LARGE;
    }
    return self->buffered_size + more > self->max_buffered_size ? MHD_HTTP_SERVICE_UNAVAILABLE : 0;
}

/* ---- Reading a request ---- */

static enum MHD_Result respond(const exchange *each) {
    return each->answer ? answer_send(each->answer, each->connection) : MHD_NO;
}

static unsigned check_head(exchanges *self, exchange *each, const char *method, const char *path) {
    const union MHD_ConnectionInfo *head =
        MHD_get_connection_info(each->connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE);
    if (head && head->header_size > self->max_header_size) {
        return MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE;
    }
    const char *authorization = header_of(each, MHD_HTTP_HEADER_AUTHORIZATION);
    return routes_match(self->routes, method, path, authorization, &each->match);
}

/* A refusal that is sent before the body ends the connection, so one with no body waits. */
static enum MHD_Result begin(exchanges *self, exchange *each, const char *method,
                             const char *path) {
    const char *coding = header_of(each, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    const char *length_text = header_of(each, MHD_HTTP_HEADER_CONTENT_LENGTH);
    uint64_t length = length_text && !coding ? strtoull(length_text, NULL, 10) : 0;
    unsigned refusal = coding && strcasecmp(coding, "chunked") != 0
                           ? MHD_HTTP_NOT_IMPLEMENTED
                           : check_head(self, each, method, path);
    if (refusal == 0 && (refusal = check_room(self, each, length)) == 0) {
        http_request *request = &each->entry.request;
        request_copy_head(request, each->connection, method, path, each->match.needs_token);
        set_buffered(self, each, request->bytes.length);
        return MHD_YES;
    }
    refuse(self, each, refusal);
    each->is_cut_short = coding || length > 0;
    return each->is_cut_short ? respond(each) : MHD_YES;
}

static enum MHD_Result add_body(exchanges *self, exchange *each, weir_span part) {
    unsigned refusal = each->stage == STAGE_DECIDED ? 0 : check_room(self, each, part.length);
    if (refusal != 0) {
        refuse(self, each, refusal);
    }
    if (each->stage == STAGE_DECIDED) {
        each->discarded_size += part.length;
        return each->discarded_size <= MOST_DISCARDED ? MHD_YES : MHD_NO;
    }
    weir_buffer *bytes = &each->entry.request.bytes;
    weir_buffer_append_span(bytes, part);
    set_buffered(self, each, bytes->length);
    return MHD_YES;
}

static bool make_id(exchanges *self, weir_id *id) {
    if (self->fresh_id_count == 0) {
        if (getrandom(self->fresh_ids, sizeof self->fresh_ids, 0) !=
            (ssize_t)sizeof self->fresh_ids) {
            return false;
        }
        self->fresh_id_count = IDS_AT_ONCE;
    }
    *id = self->fresh_ids[--self->fresh_id_count];
    return true;
}

static bool offer(exchanges *self, exchange *each) {
    http_request *request = &each->entry.request;
    if (request->bytes.failed || !make_id(self, &request->id)) {
        return false;
    }
    request->deadline = weir_deadline_after(self->clock, each->match.limits.timeout);
    HASH_ADD(hh, self->offered, entry.request.id, sizeof(weir_id), each);
    if (!each->hh.tbl) {
        return false;
    }
    if (!route_offer(each->match.route, &each->entry)) {
        HASH_DEL(self->offered, each);
        return false;
    }
    if (request->deadline < self->next_expiry) {
        self->next_expiry = request->deadline;
    }
    set_stage(self, each, STAGE_HELD);
    self->has_moved = true;
    return true;
}

static void keep_waiting(exchanges *self, exchange *each) {
    if (++each->rounds_held > MOST_ROUNDS_HELD || (self->is_quiet && !self->has_moved)) {
        set_stage(self, each, STAGE_SUSPENDED);
        MHD_suspend_connection(each->connection);
    }
}

/* It is called for the head, for each part of the body, and from the end until it responds. */
enum MHD_Result exchanges_handle(void *argument, struct MHD_Connection *connection,
                                 const char *path, const char *method, const char *version,
                                 const char *data, size_t *size, void **slot) {
    exchanges *self = argument;
    exchange *each = *slot;
    (void)version;
    if (!each) {
        if (!(each = *slot = malloc(sizeof *each))) {
            return MHD_NO;
        }
        *each = (exchange){.connection = connection};
        self->count++;
        return begin(self, each, method, path);
    }
    if (*size > 0) {
        weir_span part = {data, *size};
        *size = 0;
        return add_body(self, each, part);
    }
    if (each->stage == STAGE_READING && !offer(self, each)) {
        refuse(self, each, MHD_HTTP_SERVICE_UNAVAILABLE);
    }
    if (each->stage == STAGE_DECIDED) {
        return respond(each);
    }
    keep_waiting(self, each);
    return MHD_YES;
}

bool exchanges_only_wait(const exchanges *self) {
    return self->held_count > 0 && HASH_COUNT(self->offered) == self->count;
}

/* ---- Answering ---- */

static void log_undelivered(const exchanges *self, const http_answer *answer, const char *why) {
    char id[REQUEST_ID_TEXT_SIZE];
    if (answer && answer->node[0] != '\0') {
        weir_log_format(self->log, WEIR_LOG_WARNING,
                        "HTTPReply '%s': the %u reply to request %s was dropped: %s", answer->node,
                        answer->status, request_id_text(&answer->request_id, id), why);
    }
}

static void end_exchange(exchanges *self, exchange *each, bool was_sent) {
    if (!was_sent) {
        log_undelivered(self, each->answer, "the client has gone");
    }
    answer_free(each->answer);
    decide(self, each, NULL);
    free(each);
    self->count--;
    self->has_moved = true;
}

void exchanges_complete(void *argument, struct MHD_Connection *connection, void **slot,
                        enum MHD_RequestTerminationCode how) {
    exchanges *self = argument;
    exchange *each = *slot;
    if (!each) {
        return;
    }
    *slot = NULL;
    if (each->stage == STAGE_HELD) {
        set_stage(self, each, STAGE_ABANDONED);
        return;
    }
    bool was_sent = how == MHD_REQUEST_TERMINATED_COMPLETED_OK;
    if (was_sent && each->is_cut_short) {
        const union MHD_ConnectionInfo *socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);
        lingering_add(&self->lingering, socket->connect_fd, self->clock->monotonic(self->clock));
    }
    end_exchange(self, each, was_sent);
}

static void resume(exchanges *self, exchange *each, http_answer *answer) {
    /* NOLINTNEXTLINE(clang-analyzer-*): it is in the table, which then has no freed one */
    HASH_DEL(self->offered, each);
    route_retire(each->match.route, &each->entry);
    exchange_stage stage = each->stage;
    decide(self, each, answer);
    self->has_moved = true;
    if (stage == STAGE_SUSPENDED) {
        MHD_resume_connection(each->connection);
    } else if (stage == STAGE_ABANDONED) {
        end_exchange(self, each, false);
    }
}

void exchanges_deliver(exchanges *self, http_answer *answers) {
    http_answer *answer = NULL;
    http_answer *next = NULL;
    LL_FOREACH_SAFE(answers, answer, next) {
        exchange *each = NULL;
        HASH_FIND(hh, self->offered, &answer->request_id, sizeof(weir_id), each);
        if (each) {
            resume(self, each, answer);
        } else {
            log_undelivered(self, answer, "it has timed out, was already answered, or is unknown");
            answer_free(answer);
        }
    }
}

static http_answer *give_up_on(const exchanges *self, const exchange *each, route_expiry expiry) {
    const weir_id *id = &each->entry.request.id;
    if (!expiry.was_taken && expiry.is_closed) {
        return refusal_of(self, each, MHD_HTTP_SERVICE_UNAVAILABLE);
    }
    char id_text[REQUEST_ID_TEXT_SIZE];
    weir_log_format(self->log, WEIR_LOG_WARNING, "HTTPInput for %s: request %s got 504: %s",
                    route_path(each->match.route), request_id_text(id, id_text),
                    !expiry.was_taken  ? "every instance was busy until it timed out"
                    : expiry.is_closed ? "no HTTPReply answered it before the flow stopped"
                                       : "no HTTPReply answered it in time");
    return answer_with_text(id, MHD_HTTP_GATEWAY_TIMEOUT, "request %s timed out; %s", id_text,
                            expiry.was_taken ? "its outcome is unknown" : "nothing was done");
}

void exchanges_expire(exchanges *self) {
    int64_t now = self->clock->monotonic(self->clock);
    int64_t earliest = WEIR_FOREVER;
    exchange *each = NULL;
    exchange *next = NULL;
    HASH_ITER(hh, self->offered, each, next) {
        route_expiry expiry = route_check_expiry(each->match.route, &each->entry, now);
        if (expiry.time <= now) {
            resume(self, each, give_up_on(self, each, expiry));
        } else if (expiry.time < earliest) {
            earliest = expiry.time;
        }
    }
    self->next_expiry = earliest > now + EXPIRY_STEP ? earliest : now + EXPIRY_STEP;
}
