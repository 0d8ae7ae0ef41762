/* Writing JSON values, one to a line, into a buffer. */
#ifndef WEIR_APP_JSON_WRITER_H
#define WEIR_APP_JSON_WRITER_H

#include <weir/envelope.h>
#include <yajl/yajl_gen.h>

/* If this gives NULL, the buffer is marked as failed. Free it with yajl_gen_free(). */
yajl_gen json_writer_new(weir_buffer *text);

/* The text must be UTF-8. */
void json_text(yajl_gen json, weir_span text);
void json_key(yajl_gen json, const char *name);
void json_text_member(yajl_gen json, const char *name, const char *text);
void json_integer_member(yajl_gen json, const char *name, int64_t number);
void json_boolean_member(yajl_gen json, const char *name, bool value);
void json_end_line(yajl_gen json);

/* These three mark `text`, the writer's buffer, if memory runs out. The first writes "MQMD" and
 * "Properties". */
void json_envelope_members(yajl_gen json, const weir_envelope *envelope, weir_buffer *text);
void json_base64_member(yajl_gen json, const char *name, weir_span bytes, weir_buffer *text);

/* {"MQMD":{...},"Properties":{...},"body":"..."} and a line end. */
void json_write_envelope(yajl_gen json, const weir_envelope *envelope, weir_buffer *text);

/* Adds members to the object of the queue of that name. */
typedef struct json_extra {
    void (*write)(void *context, yajl_gen json, const char *name);
    void *context;
} json_extra;

/* {"queues":[...]}, with all that users see. `extra` may be NULL. */
struct weir_session;
bool json_write_queues(yajl_gen json, struct weir_session *session, const json_extra *extra,
                       weir_error *error);

struct weir_problem;
void json_write_problem(yajl_gen json, const struct weir_problem *problem);

#endif
