#ifndef WEIR_HOST_BUILTIN_NODES_H
#define WEIR_HOST_BUILTIN_NODES_H

#include <weir/node.h>

/* The node types that come with Weir. The list ends with NULL. */
WEIR_API const weir_node_type *const *weir_builtin_nodes(void);

#endif
