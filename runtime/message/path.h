/* A path as weir_path_compile() leaves it. */
#ifndef WEIR_MESSAGE_PATH_H
#define WEIR_MESSAGE_PATH_H

#include "message/root.h"

typedef struct path_step {
    weir_span name;  /* WEIR_ITEMS for a position that follows another */
    size_t position; /* 0 if none was written */
    struct path_step *next;
} path_step;

struct weir_path {
    const char *text;
    weir_field (*tree)(weir_message *message);
    path_step *steps;
    root_child under_root; /* what the first step names, if the tree is Root */
    const weir_namespace *namespaces;
};

#endif
