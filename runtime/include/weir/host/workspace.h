/* Making messages, which is the engine's job and never a node's. */
#ifndef WEIR_HOST_WORKSPACE_H
#define WEIR_HOST_WORKSPACE_H

#include <weir/message.h>

/* What one thread reuses from message to message: parsers, buffers and spare memory. */
typedef struct weir_workspace weir_workspace;

WEIR_API weir_workspace *weir_workspace_new(const weir_clock *clock, weir_error *error);
WEIR_API void weir_workspace_free(weir_workspace *workspace);

/* A message with a default descriptor, no body, and a new Environment. */
WEIR_API weir_message *weir_message_new(weir_workspace *workspace, weir_error *error);

/* A fork whose names resolve their prefixes through `namespaces`, which is borrowed. So do its
 * parent's, while it lives. */
WEIR_API weir_message *weir_message_fork_with(weir_message *parent,
                                              const weir_namespace *namespaces, weir_error *error);

#endif
