/* What the registry's files share. */
#ifndef WEIR_ENGINE_REGISTRY_H
#define WEIR_ENGINE_REGISTRY_H

#include <weir/host/flow.h>

/* registry.c: copies the entry and its names. A name in use is refused. */
bool registry_insert(weir_registry *registry, weir_registered entry, weir_error *error);

/* type_check.c: refuses a descriptor that the engine could not use safely. */
bool node_type_check(const weir_node_type *type, weir_error *error);
bool node_type_check_name(const char *name, weir_error *error);

#endif
