/* Making and ending messages, which is the engine's job and never a node's. */
#ifndef WEIR_HOST_WORKSPACE_H
#define WEIR_HOST_WORKSPACE_H

#include <weir/message.h>

/* What one thread reuses from message to message: parsers, buffers and spare memory. */
typedef struct weir_workspace weir_workspace;

WEIR_API weir_workspace *weir_workspace_new(const weir_clock *clock, weir_error *error);
WEIR_API void weir_workspace_free(weir_workspace *workspace);

/* A message with a default descriptor, no body, and a new Environment. */
WEIR_API weir_message *weir_message_new(weir_workspace *workspace, weir_error *error);

/* A version that starts equal to its parent, at a cost that does not depend on its size. It must
 * be freed before the parent is edited or freed. Prefixes in names resolve through `namespaces`,
 * which is borrowed, for the fork's own fields and, while it lives, for its parent's. */
WEIR_API weir_message *weir_message_fork(weir_message *parent, const weir_namespace *namespaces,
                                         weir_error *error);

WEIR_API void weir_message_free(weir_message *message);

#endif
