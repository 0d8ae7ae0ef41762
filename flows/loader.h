/* A project while it is being loaded, and the steps that load it. */
#ifndef WEIR_FLOWS_LOADER_H
#define WEIR_FLOWS_LOADER_H

#include "problems.h"

typedef struct document {
    const weir_element *root; /* its attributes have no values yet */
    const weir_namespace *namespaces;
} document;

typedef struct subflow {
    const char *name;
    document file;
    bool is_open; /* a call of it is being built */
    struct subflow *next;
} subflow;

typedef struct project_loader {
    weir_project project;
    weir_project_options options;
    const char *folder;
    const char *hidden_prefix;
    const char *settings_file; /* NULL if there is none */
    weir_arena arena;
    problem_list problems;
    subflow *subflows;
    weir_resource *resources;
    weir_buffer flows;      /* of weir_flow pointers */
    weir_buffer queues;     /* of weir_queue_definition */
    void *queue_names;      /* theirs, as a tree of tsearch() */
    weir_buffer queue_uses; /* of weir_queue_use */
    weir_buffer routes;     /* of weir_route */
    weir_buffer claims;

    weir_usage usage;
    uint64_t fingerprint; /* of the flow or node file that is being loaded */
    size_t files_seen;    /* the length of the usage's files when that began */
    weir_buffer fingerprints;
} project_loader;

/* fingerprint.c. The end adds the files, variables and resources that were used since the start. */
void fingerprint_begin(project_loader *loader);
uint64_t fingerprint_end(project_loader *loader);
void fingerprint_text(uint64_t *digest, const char *text);
void fingerprint_number(uint64_t *digest, uint64_t number);
void fingerprint_element(uint64_t *digest, const weir_element *element, bool with_lines);

/* Those of the type, or given NULL, those that scripts can call. */
void fingerprint_resources(project_loader *loader, const weir_resource_type *type);

/* document.c: reads an XML file whose root must have that name. Returns false, having reported why,
 * if there is nothing to go on with. */
bool document_load(project_loader *loader, const char *path, const char *root_name,
                   document *loaded);

weir_binder document_binder(project_loader *loader, const document *file);

/* The file's name up to its first dot. */
const char *document_stem(project_loader *loader, const document *file);

/* variables.c: a copy of the element and all in it, with each ${...} filled in from the binder's
 * variables. NULL if memory ran out, which is reported. */
weir_element *variables_fill_in(const project_loader *loader, const weir_binder *binder,
                                const weir_element *element);

/* Of those in the file, for a set from weir_variables_load(). */
uint64_t variables_fingerprint(const weir_variables *variables);

/* Each path must live as long as the project. Subflows are loaded before flows. */
void load_flow_file(project_loader *loader, const char *path);
void load_subflow_file(project_loader *loader, const char *path);
void load_settings_file(project_loader *loader, const char *path);

/* flow_file.c: adds the nodes and wires in a <flow> or <subflow> whose variables are filled in. */
void add_contents(project_loader *loader, weir_flow *flow, const weir_binder *binder,
                  const weir_element *root);

void check_flow_name(project_loader *loader, const weir_flow_options *flow);

/* settings_file.c: whether there is a <queue> of that name. */
bool defines_queue(const project_loader *loader, const char *name);
void forget_queues(project_loader *loader);

/* routes.c. The first two come after the rest of weir.xml, and the others after the flows. */
void read_remote_queue(project_loader *loader, const weir_binder *binder,
                       const weir_element *element);
void read_cluster_queue(project_loader *loader, const weir_binder *binder,
                        const weir_element *element);
void check_sources_are_local(project_loader *loader);
void add_forwarders(project_loader *loader);

/* near_misses.c: after the flows. */
void check_queue_names(project_loader *loader);

/* node_files.c: adds to the registry what that folder and the node path define. */
void load_node_files(project_loader *loader, const char *own_folder);
void load_all_modules(project_loader *loader);

/* subflow_file.c */
subflow *find_subflow(const project_loader *loader, const char *name);
void add_call(project_loader *loader, weir_flow *flow, const weir_binder *binder, subflow *called,
              const weir_element *element);

#endif
