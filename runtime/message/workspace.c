/* Workspaces, and the beginning and end of versions. */
#include "message/sibling_index.h"
#include "message/tree.h"

#include <stdlib.h>

enum {
    MOST_SPARE_MESSAGES = 128
};

weir_workspace *weir_workspace_new(const weir_clock *clock, weir_error *error) {
    weir_workspace *workspace = weir_allocated(calloc(1, sizeof *workspace), error);
    if (workspace) {
        workspace->clock = clock;
    }
    return workspace;
}

static void destroy_message(weir_message *message) {
    weir_arena_free(&message->heap.arena);
    weir_arena_free(&message->environment_heap.arena);
    free(message);
}

void weir_workspace_free(weir_workspace *workspace) {
    if (!workspace) {
        return;
    }
    while (workspace->spare_messages) {
        weir_message *spare = workspace->spare_messages;
        workspace->spare_messages = spare->sibling;
        destroy_message(spare);
    }
    for (size_t id = 0; id < DOMAIN_COUNT; id++) {
        if (workspace->domain_states[id]) {
            weir_domains[id]->free_state(workspace->domain_states[id]);
        }
    }
    weir_pool_free(&workspace->pool);
    weir_buffer_free(&workspace->output);
    weir_buffer_free(&workspace->spelling);
    free(workspace);
}

void *weir_domain_state(weir_workspace *workspace, domain_id domain, size_t size,
                        weir_error *error) {
    void **state = &workspace->domain_states[domain];
    if (!*state) {
        *state = weir_allocated(calloc(1, size), error);
    }
    return *state;
}

/* Its heaps are empty, and it has no fork, revisions or written parts. */
static weir_message *take_message(weir_workspace *workspace, weir_error *error) {
    weir_message *message = workspace->spare_messages;
    if (message) {
        workspace->spare_messages = message->sibling;
        workspace->spare_message_count--;
    } else if ((message = weir_allocated(calloc(1, sizeof *message), error))) {
        message->workspace = workspace;
        message->heap = (message_heap){.pool = &workspace->pool, .owner = message};
        message->environment_heap = message->heap;
    } else {
        return NULL;
    }
    message->own_descriptor = NULL;
    message->joined_top = 0;
    message->index_edits = 0;
    memset(message->last_edits, 0, sizeof message->last_edits);
    return message;
}

static bool start_trees(weir_message *message, weir_error *error) {
    message_part *properties =
        weir_part_new(&message->heap, &weir_properties_domain, NULL, (weir_charset){0}, error);
    weir_slot_assign(&message->properties, properties);
    weir_slot_assign(&message->body, NULL);
    memset(message->transports, 0, sizeof message->transports);
    message->local = weir_tree_add_top(&message->heap, WEIR_SPAN("Local"), 0, error);
    message->environment =
        weir_tree_add_top(&message->heap, WEIR_SPAN("Environment"), NODE_SHARED, error);
    message->heap.size = 0;
    return properties && message->local && message->environment;
}

weir_message *weir_message_new(weir_workspace *workspace, weir_error *error) {
    weir_message *message = take_message(workspace, error);
    if (!message) {
        return NULL;
    }
    message->first = message;
    message->parent = NULL;
    message->depth = 0;
    message->namespaces = NULL;
    message->descriptor = &weir_default_descriptor;
    message->deadline = WEIR_FOREVER;
    message->exhausted = false;
    if (!start_trees(message, error)) {
        weir_message_free(message);
        return NULL;
    }
    return message;
}

static void borrow_slot(part_slot *slot, const part_slot *lender) {
    slot->part = lender->part;
    slot->keeper = lender->keeper;
}

weir_message *weir_message_fork(weir_message *parent, weir_error *error) {
    return weir_message_fork_with(parent, parent->namespaces, error);
}

weir_message *weir_message_fork_with(weir_message *parent, const weir_namespace *namespaces,
                                     weir_error *error) {
    weir_message *fork = take_message(parent->workspace, error);
    if (!fork) {
        return NULL;
    }
    fork->first = parent->first;
    fork->parent = parent;
    fork->depth = parent->depth + 1;
    fork->namespaces = namespaces;
    fork->descriptor = parent->descriptor;
    fork->deadline = parent->deadline;
    borrow_slot(&fork->properties, &parent->properties);
    borrow_slot(&fork->body, &parent->body);
    memcpy(fork->transports, parent->transports, sizeof fork->transports);
    fork->local = parent->local;
    fork->environment = parent->environment;
    fork->exhausted = parent->exhausted;

    fork->first->branches += parent->fork != NULL;
    fork->sibling = parent->fork;
    parent->fork = fork;
    return fork;
}

static void leave_parent(weir_message *fork) {
    weir_message **link = &fork->parent->fork;
    while (*link != fork) {
        link = &(*link)->sibling;
    }
    *link = fork->sibling;
    fork->first->branches -= fork->parent->fork != NULL;
}

void weir_message_free(weir_message *message) {
    if (!message) {
        return;
    }
    weir_workspace *workspace = message->workspace;
    weir_tree_drop_revisions(message);
    weir_index_end_version(message);
    if (message->parent) {
        leave_parent(message);
    } else {
        weir_heap_reset(&message->environment_heap);
    }
    weir_slot_assign(&message->properties, NULL);
    weir_slot_assign(&message->body, NULL);
    weir_heap_reset(&message->heap);

    if (workspace->spare_message_count == MOST_SPARE_MESSAGES) {
        destroy_message(message);
        return;
    }
    message->sibling = workspace->spare_messages;
    workspace->spare_messages = message;
    workspace->spare_message_count++;
}

bool weir_version_descends(const weir_message *version, const weir_message *ancestor) {
    if (version->first != ancestor->first || version->depth < ancestor->depth) {
        return false;
    }
    if (version->first->branches == 0) {
        return true; /* the live versions form one line */
    }
    while (version->depth > ancestor->depth) {
        version = version->parent;
    }
    return version == ancestor;
}

bool weir_version_check_editable(const weir_message *message, weir_error *error) {
    return !message->fork ||
           weir_fail(error, WEIR_ERROR_PATH, "the input message is read-only; edit Root instead");
}
