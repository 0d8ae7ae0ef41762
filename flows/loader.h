/* A project while it is being loaded, and the steps that load it. */
#ifndef WEIR_FLOWS_LOADER_H
#define WEIR_FLOWS_LOADER_H

#include "problems.h"

typedef struct project_loader {
    weir_project project;
    weir_project_options options;
    const char *folder;
    weir_arena arena;
    problem_list problems;
    weir_buffer flows;      /* of weir_flow pointers */
    weir_buffer queues;     /* of weir_queue_definition */
    weir_buffer queue_uses; /* of weir_queue_use */
} project_loader;

typedef struct document {
    weir_element *root;
    weir_binder binder; /* with the namespace prefixes that the file declares */
} document;

/* document.c: reads an XML file whose root must have that name, and fills in its variables.
 * Returns false, having reported why, if there is nothing to go on with. */
bool document_load(project_loader *loader, const char *path, const char *root_name,
                   document *loaded);

/* variables.c: appends the text with each ${...} filled in. */
bool variables_expand(const project_loader *loader, weir_span text, weir_buffer *expanded,
                      weir_error *error);

/* flow_file.c and settings_file.c: the path must live as long as the project. */
void load_flow_file(project_loader *loader, const char *path);
void load_settings_file(project_loader *loader, const char *path);

#define FLOW_SUFFIX ".flow.xml"

static inline bool has_flow_suffix(const char *name) {
    weir_span whole = weir_span_of(name);
    size_t length = sizeof FLOW_SUFFIX - 1;
    return whole.length > length &&
           weir_span_is_ignoring_case(weir_span_after(whole, whole.length - length), FLOW_SUFFIX);
}

#endif
