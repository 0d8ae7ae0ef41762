/* Which messages are in memory: the latest put, and those about to be got. */
#ifndef WEIR_EMBEDDED_CACHE_H
#define WEIR_EMBEDDED_CACHE_H

#include "queue/embedded/manager.h"
#include "queue/store/record.h"

/* A message's record and body, while they are in memory. */
typedef struct entry_content {
    weir_blob *record;
    weir_blob *body;
    uint64_t body_checksum;
    size_t size;   /* of it all, in memory */
    int64_t batch; /* it can be read back once this batch is on disk */
    queue_entry *entry;
    content_cache *cache; /* if the entry is stored */
    struct entry_content *prev, *next;
} entry_content;

/* Takes over the blobs, also if it fails. Needs no lock. */
bool content_attach(queue_entry *entry, weir_blob *record, weir_blob *body, uint64_t body_checksum,
                    weir_error *error);
void content_drop(embedded_manager *manager, queue_entry *entry);

/* Decodes the record of an entry that has its content. */
void entry_read(const queue_entry *entry, weir_record *record);

/* The entry's message as it is now. If it is not in memory it is read without releasing the lock,
 * which is for the rare cases that cannot search again. The envelope is always safe to release. */
bool entry_envelope(embedded_manager *manager, queue_entry *entry, weir_envelope *envelope,
                    weir_error *error);

/* Lets a stored entry's content be dropped once that batch is on disk. */
void cache_add(embedded_manager *manager, entry_content *content, int64_t batch);

/* Also folds, and so frees, available entries that are not pinned. */
void cache_trim(embedded_manager *manager);

/* Loads an entry that has no content, without releasing the lock. */
bool cache_load_now(embedded_manager *manager, queue_entry *entry, weir_error *error);

/* Loads the entry and reads ahead, or waits for whoever is doing so. The lock is released
 * meanwhile, so the caller must search again. */
bool cache_load(queue_handle *handle, queue_entry *entry, weir_error *error);

/* A damaged message is logged and leaves its queue. Its rows stay, for someone to examine. */
void entry_set_aside(embedded_manager *manager, queue_entry *entry);

#endif
