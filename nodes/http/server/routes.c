#include "http/server/routes.h"

#include "http/common/token.h"
#include "http/server/path_pattern.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    REPLY_GRACE = 3000, /* at a close, for a reply from another flow */
    LEAST_GRACE = 100,  /* for one that is in the mailbox already */

    /* So that during a stop its requests get 503, and go to no more general route. */
    CLOSED_LIFETIME = 10000,
};

struct route {
    route_table *table;
    char *path;
    method_set methods;
    char *token;
    route_limits limits;
    int64_t closed_at; /* WEIR_FOREVER while it is open */
    atomic_bool has_served;
    int64_t last_taken_at;
    route_entry *inbox;
    int64_t waiting;
    size_t unanswered;
    route_taker *idle_takers;
    struct route *next;
};

static bool is_open(const route *self) {
    return self->closed_at == WEIR_FOREVER;
}

const char *route_path(const route *self) {
    return self->path;
}

/* ---- Opening and closing ---- */

void routes_init(route_table *table, const weir_clock *clock, mailbox *listeners_mailbox) {
    *table = (route_table){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .waking = PTHREAD_MUTEX_INITIALIZER,
        .drained = PTHREAD_COND_INITIALIZER,
        .clock = clock,
        .mailbox = listeners_mailbox,
    };
}

static void free_route(route *self) {
    free(self->path);
    free(self->token);
    free(self);
}

void routes_free(route_table *table) {
    route *each = NULL;
    route *next = NULL;
    LL_FOREACH_SAFE(table->routes, each, next) {
        free_route(each);
    }
}

static bool take_rules(route *self, const route_rules *rules, weir_error *error) {
    char *token = NULL;
    if (rules->token && !(token = weir_allocated(strdup(rules->token), error))) {
        return false;
    }
    pthread_mutex_lock(&self->table->lock);
    free(self->token);
    self->token = token;
    self->limits = rules->limits;
    pthread_mutex_unlock(&self->table->lock);
    return true;
}

bool route_serve(route *self, const route_rules *rules, weir_error *error) {
    self->has_served = true;
    return take_rules(self, rules, error);
}

/* It goes after the open routes that are as specific. So while a deploy has two for one path, the
 * old one is used until it closes. */
static void insert(route *added) {
    route **link = &added->table->routes;
    for (; *link; link = &(*link)->next) {
        int order = path_pattern_compare((*link)->path, added->path);
        if (order < 0 || (order == 0 && !is_open(*link))) {
            break;
        }
    }
    added->next = *link;
    *link = added;
}

route *route_open(route_table *table, const route_rules *rules, weir_error *error) {
    route *self = weir_allocated(malloc(sizeof *self), error);
    if (!self) {
        return NULL;
    }
    *self = (route){
        .table = table,
        .path = strdup(rules->path),
        .methods = rules->methods,
        .closed_at = WEIR_FOREVER,
    };
    if (!weir_allocated(self->path, error) || !take_rules(self, rules, error)) {
        free_route(self);
        return NULL;
    }
    pthread_mutex_lock(&table->lock);
    insert(self);
    pthread_mutex_unlock(&table->lock);
    return self;
}

void route_close(route *self) {
    route_table *table = self->table;
    pthread_mutex_lock(&table->waking);
    pthread_mutex_lock(&table->lock);
    self->closed_at = table->clock->monotonic(table->clock);
    self->methods = self->has_served ? self->methods : 0; /* its deploy has failed */
    LL_DELETE(table->routes, self);
    insert(self);
    pthread_mutex_unlock(&table->waking);
    mailbox_notify(table->mailbox, NOTICE_ROUTE_CLOSED);
    while (self->unanswered > 0) {
        pthread_cond_wait(&table->drained, &table->lock);
    }
    pthread_mutex_unlock(&table->lock);
}

/* ---- Matching ---- */

static route *find_route(const route_table *table, method_set method, const char *path,
                         method_set *allowed) {
    route *through_get = NULL; /* takes a HEAD, unless a route that is as specific names that */
    for (route *each = table->routes; each; each = each->next) {
        if (through_get && path_pattern_compare(through_get->path, each->path) > 0) {
            break;
        }
        if (!path_pattern_matches(each->path, path) ||
            (!is_open(each) &&
             weir_time_until(table->clock, each->closed_at + CLOSED_LIFETIME) == 0)) {
            continue;
        }
        if (each->methods & method) {
            return each;
        }
        *allowed |= methods_with_head(each->methods);
        if (!through_get && *allowed & method) {
            through_get = each;
        }
    }
    return through_get;
}

static unsigned match_locked(const route_table *table, method_set method, const char *path,
                             const char *authorization, route_match *match) {
    route *found = match->route = find_route(table, method, path, &match->allowed);
    if (!found) {
        return match->allowed != 0 ? MHD_HTTP_METHOD_NOT_ALLOWED : MHD_HTTP_NOT_FOUND;
    }
    match->limits = found->limits;
    match->needs_token = found->token != NULL;
    return found->token && !token_is_bearer(authorization, found->token) ? MHD_HTTP_UNAUTHORIZED
                                                                         : 0;
}

unsigned routes_match(route_table *table, const char *method, const char *path,
                      const char *authorization, route_match *match) {
    *match = (route_match){0};
    pthread_mutex_lock(&table->lock);
    unsigned refusal = match_locked(table, method_named(method), path, authorization, match);
    pthread_mutex_unlock(&table->lock);
    return refusal;
}

/* ---- The inbox ---- */

static void stop_waiting(route *self, route_entry *entry) {
    if (entry->is_waiting) {
        DL_DELETE(self->inbox, entry);
        entry->is_waiting = false;
        self->waiting--;
    }
}

bool route_offer(route *self, route_entry *entry) {
    pthread_mutex_lock(&self->table->lock);
    bool has_room = is_open(self) && self->waiting < self->limits.max_waiting;
    if (has_room) {
        DL_APPEND(self->inbox, entry);
        entry->is_waiting = true;
        self->waiting++;
        self->unanswered++;
    }
    pthread_mutex_unlock(&self->table->lock);
    return has_room;
}

/* Each is woken outside the lock, which is the first thing that it will want. */
static void wake_takers(route *self) {
    for (int64_t woken = 0; woken < self->waiting && self->idle_takers; woken++) {
        route_taker *taker = self->idle_takers;
        self->idle_takers = taker->next;
        taker->is_idle = false;
        pthread_mutex_unlock(&self->table->lock);
        weir_context_wake(taker->context);
        pthread_mutex_lock(&self->table->lock);
    }
}

bool routes_wake_takers(route_table *table) {
    bool has_waiting = false;
    pthread_mutex_lock(&table->waking);
    pthread_mutex_lock(&table->lock);
    for (route *each = table->routes; each; each = each->next) {
        wake_takers(each);
        has_waiting |= each->waiting > 0;
    }
    pthread_mutex_unlock(&table->lock);
    pthread_mutex_unlock(&table->waking);
    return has_waiting;
}

static void set_idle(route *self, route_taker *taker, bool is_idle) {
    if (is_idle && !taker->is_idle) {
        LL_PREPEND(self->idle_takers, taker);
    } else if (!is_idle && taker->is_idle) {
        LL_DELETE(self->idle_takers, taker);
    }
    taker->is_idle = is_idle;
}

bool route_take(route *self, route_taker *taker, http_request *request) {
    int64_t now = self->table->clock->monotonic(self->table->clock);
    pthread_mutex_lock(&self->table->lock);
    route_entry *entry = self->inbox;
    while (entry && entry->request.deadline <= now) {
        entry = entry->next;
    }
    if (entry) {
        stop_waiting(self, entry);
        *request = entry->request;
        entry->request.bytes = (weir_buffer){0};
        self->last_taken_at = now;
    }
    set_idle(self, taker, !entry);
    pthread_mutex_unlock(&self->table->lock);
    return entry != NULL;
}

/* Waking the others passes on a request that it was woken for, and waits out any waking of it. */
void route_leave(route *self, route_taker *taker) {
    pthread_mutex_lock(&self->table->lock);
    set_idle(self, taker, false);
    pthread_mutex_unlock(&self->table->lock);
    routes_wake_takers(self->table);
}

static int64_t end_of_grace(const route *self) {
    int64_t usual = self->last_taken_at + REPLY_GRACE;
    int64_t least = self->closed_at + LEAST_GRACE;
    return usual > least ? usual : least;
}

route_expiry route_check_expiry(route *self, route_entry *entry, int64_t now) {
    pthread_mutex_lock(&self->table->lock);
    route_expiry expiry = {entry->request.deadline, !entry->is_waiting, !is_open(self)};
    if (expiry.is_closed) {
        int64_t end = expiry.was_taken ? end_of_grace(self) : now;
        expiry.time = end < expiry.time ? end : expiry.time;
    }
    if (expiry.time <= now) {
        stop_waiting(self, entry);
    }
    pthread_mutex_unlock(&self->table->lock);
    return expiry;
}

void route_retire(route *self, route_entry *entry) {
    pthread_mutex_lock(&self->table->lock);
    stop_waiting(self, entry);
    if (--self->unanswered == 0 && !is_open(self)) {
        pthread_cond_broadcast(&self->table->drained);
    }
    pthread_mutex_unlock(&self->table->lock);
}
