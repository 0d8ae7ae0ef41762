/* Each request from its first line to the last byte of its answer. Only the listener's thread uses
 * these.
 *
 * Suspending a connection costs three system calls, and most answers come in a moment. So while its
 * request is with the flows, a connection is at first only *held*: the library asks for its answer
 * again in each round. It is suspended once that has cost as much, or the listener falls quiet. */
#ifndef WEIR_NODES_HTTP_EXCHANGES_H
#define WEIR_NODES_HTTP_EXCHANGES_H

#include "http/common/lingering.h"
#include "http/server/routes.h"

enum {
    IDS_AT_ONCE = 128
};

/* Set the first five members, and zero the rest. */
typedef struct exchanges {
    route_table *routes;
    const weir_clock *clock;
    const weir_log *log;
    size_t max_header_size;
    size_t max_buffered_size;

    size_t buffered_size;
    size_t count;
    struct exchange *offered; /* those with the flows, by request id */
    size_t held_count;
    int64_t next_expiry; /* none is due before this */
    bool has_moved;      /* set when a request goes to the flows, comes back or ends */
    bool is_quiet;       /* none moved in the last round */
    lingering lingering;
    weir_id fresh_ids[IDS_AT_ONCE];
    size_t fresh_id_count;
} exchanges;

/* libmicrohttpd's handlers for a request and for its end. The argument is the exchanges. */
enum MHD_Result exchanges_handle(void *argument, struct MHD_Connection *connection,
                                 const char *path, const char *method, const char *version,
                                 const char *data, size_t *size, void **slot);
void exchanges_complete(void *argument, struct MHD_Connection *connection, void **slot,
                        enum MHD_RequestTerminationCode how);

/* Whether some are held, and none is being read or sent. The library then asks for another round
 * at once, but has nothing to do in it. */
bool exchanges_only_wait(const exchanges *self);

/* Takes over a list of answers. One that no request awaits is logged and dropped. */
void exchanges_deliver(exchanges *self, http_answer *answers);

/* Answers each request that has waited too long, or whose route has closed. */
void exchanges_expire(exchanges *self);

#endif
