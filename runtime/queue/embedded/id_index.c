/* The entries themselves are the chains, since many may have one id and any may be removed. The
 * priority is part of the key, so adding to the end of a chain keeps it in order of delivery. */
#include "queue/embedded/id_index.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    FEWEST_BUCKETS = 64
};

const weir_id *id_of_kind(const queue_entry *entry, id_kind kind) {
    static const weir_id none;
    if (kind != BY_GROUP_ID) {
        return &entry->by[kind].id;
    }
    return entry->member ? &entry->member->group->id : &none;
}

/* The first entry's `prev` is the last of its chain. */
static index_links *links_of(queue_entry *entry, id_kind kind) {
    return kind == BY_GROUP_ID ? &entry->member->links : &entry->by[kind].links;
}

static queue_entry **bucket_of(const id_index *index, const weir_id *id, int rank) {
    uint64_t hash = XXH3_64bits_withSeed(id, sizeof *id, (uint64_t)rank);
    return &index->buckets[hash & (index->bucket_count - 1)];
}

/* NULL if the entry does not belong in the index: no get can ask for an id of zeros. */
static queue_entry **bucket_of_entry(const queue_entry *entry, id_kind kind) {
    const id_index *index = &entry->queue->indexes[kind];
    bool may_belong = index->buckets && entry->state != ENTRY_CANCELLED;
    const weir_id *id = may_belong ? id_of_kind(entry, kind) : NULL;
    return id && !weir_id_is_zero(id) ? bucket_of(index, id, entry_rank(entry)) : NULL;
}

static void add(queue_entry *entry, id_kind kind) {
    queue_entry **bucket = bucket_of_entry(entry, kind);
    if (!bucket) {
        return;
    }
    queue_entry *last = *bucket ? links_of(*bucket, kind)->prev : NULL;
    *links_of(entry, kind) = (index_links){.prev = last};
    *(last ? &links_of(last, kind)->next : bucket) = entry;
    links_of(*bucket, kind)->prev = entry;
}

static void take_out(queue_entry *entry, id_kind kind) {
    queue_entry **bucket = bucket_of_entry(entry, kind);
    if (!bucket) {
        return;
    }
    index_links links = *links_of(entry, kind);
    links_of(links.next ? links.next : *bucket, kind)->prev = links.prev;
    *(entry == *bucket ? bucket : &links_of(links.prev, kind)->next) = links.next;
}

static bool rebuild(local_queue *queue, id_kind kind) {
    size_t bucket_count = FEWEST_BUCKETS;
    while (bucket_count < (size_t)queue->count * 2) {
        bucket_count *= 2;
    }
    queue_entry **buckets = calloc(bucket_count, sizeof(queue_entry *));
    if (!buckets) {
        return false;
    }
    free(queue->indexes[kind].buckets);
    queue->indexes[kind] = (id_index){.buckets = buckets, .bucket_count = bucket_count};
    for (queue_entry *entry = queue->first; entry; entry = entry->next) {
        add(entry, kind);
    }
    return true;
}

bool id_index_build(local_queue *queue, id_kind kind, weir_error *error) {
    return rebuild(queue, kind) || weir_fail_memory(error);
}

void id_indexes_add(queue_entry *entry) {
    local_queue *queue = entry->queue;
    for (id_kind kind = 0; kind < ID_KINDS; kind++) {
        const id_index *index = &queue->indexes[kind];
        bool outgrown = index->buckets && (size_t)queue->count > index->bucket_count;
        if (!outgrown || !rebuild(queue, kind)) {
            add(entry, kind);
        }
    }
}

void id_indexes_remove(queue_entry *entry) {
    for (id_kind kind = 0; kind < ID_KINDS; kind++) {
        take_out(entry, kind);
    }
}

static queue_entry *find_in_chain(queue_entry *entry, id_kind kind, const weir_id *id, int rank) {
    while (entry && !(entry_rank(entry) == rank && weir_id_equal(id_of_kind(entry, kind), id))) {
        entry = links_of(entry, kind)->next;
    }
    return entry;
}

static queue_entry *find_from_rank(const local_queue *queue, id_kind kind, const weir_id *id,
                                   int rank) {
    queue_entry *found = NULL;
    for (; !found && rank <= HIGHEST_PRIORITY; rank++) {
        if (queue->last_of_rank[rank]) {
            found = find_in_chain(*bucket_of(&queue->indexes[kind], id, rank), kind, id, rank);
        }
    }
    return found;
}

queue_entry *id_index_first(const local_queue *queue, id_kind kind, const weir_id *id) {
    return find_from_rank(queue, kind, id, 0);
}

queue_entry *id_index_next(queue_entry *entry, id_kind kind) {
    const weir_id *id = id_of_kind(entry, kind);
    int rank = entry_rank(entry);
    queue_entry *found = find_in_chain(links_of(entry, kind)->next, kind, id, rank);
    return found ? found : find_from_rank(entry->queue, kind, id, rank + 1);
}

void id_indexes_free(local_queue *queue) {
    for (id_kind kind = 0; kind < ID_KINDS; kind++) {
        free(queue->indexes[kind].buckets);
    }
}
