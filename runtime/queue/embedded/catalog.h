/* The queues that exist, by name. */
#ifndef WEIR_EMBEDDED_CATALOG_H
#define WEIR_EMBEDDED_CATALOG_H

#include "queue/embedded/manager.h"

local_queue *catalog_look_up(embedded_manager *manager, const char *name);

/* The local or model queue that a name leads to. `*opened` is the one that has the name. */
local_queue *catalog_resolve(embedded_manager *manager, const char *queue_manager, const char *name,
                             local_queue **opened, weir_error *error);

local_queue *catalog_add(embedded_manager *manager, int64_t id,
                         const weir_queue_definition *definition, weir_error *error);
bool catalog_define(embedded_manager *manager, const weir_queue_definition *definition,
                    bool replace, weir_error *error);

/* Defines it again if it has been deleted. */
local_queue *catalog_dead_letter_queue(embedded_manager *manager, weir_error *error);

bool catalog_inquire(embedded_manager *manager, const char *name, weir_buffer *statuses,
                     weir_error *error);
bool catalog_remove(embedded_manager *manager, const char *name, weir_removal what,
                    weir_error *error);

/* Takes away the queue's name and its available messages. */
void catalog_delete(embedded_manager *manager, local_queue *queue);

/* Frees a deleted queue, once it has no handle and no entry. */
void catalog_tidy(embedded_manager *manager, local_queue *queue);

void catalog_free(embedded_manager *manager);

#endif
