#include "queue/embedded/folds.h"

#include "base/binary.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/signposts.h"

#include <endian.h>

enum {
    MOST_FOLDED = 256,
    ID_WORDS = sizeof(weir_id) / sizeof(uint64_t),
};

/* An entry as numbers, most of which equal those of its neighbour or are close to them. */
enum {
    WORD_ORDER,
    WORD_BODY_ID,
    WORD_ARRIVAL,
    WORD_DEADLINE,
    WORD_FLAGS,
    WORD_IDS,
    WORD_COUNT = WORD_IDS + BY_GROUP_ID * ID_WORDS,
    MOST_PACKED_SIZE = (1 + WORD_COUNT) * WEIR_LONGEST_NUMBER,
};

enum {
    FLAG_PERSISTENT = 1,
    FLAG_SHARES_BODY = 2,
    FLAG_BITS = 2, /* the backout count is above them */
};

typedef struct entry_words {
    uint64_t at[WORD_COUNT];
} entry_words;

typedef struct fold {
    queue_entry entry; /* has the first arrival and deadline, and is persistent if they all are */
    size_t count;
    entry_words last;
    weir_buffer packed; /* for each entry, a bit for each word that changes, and the differences */
} fold;

static entry_words words_of(const queue_entry *entry) {
    entry_words words = {{
        [WORD_ORDER] = (uint64_t)entry->order,
        [WORD_BODY_ID] = (uint64_t)entry->body_id,
        [WORD_ARRIVAL] = (uint64_t)entry->arrival,
        [WORD_DEADLINE] = (uint64_t)entry->deadline,
        [WORD_FLAGS] = (uint64_t)entry->backouts << FLAG_BITS |
                       (entry->persistent ? FLAG_PERSISTENT : 0U) |
                       (entry->shares_body ? FLAG_SHARES_BODY : 0U),
    }};
    for (size_t i = 0; i < WORD_COUNT - WORD_IDS; i++) {
        uint64_t word;
        memcpy(&word, entry->by[i / ID_WORDS].id.bytes + i % ID_WORDS * sizeof word, sizeof word);
        words.at[WORD_IDS + i] = be64toh(word); /* generated ids count in their last bytes */
    }
    return words;
}

static void restore(queue_entry *entry, const entry_words *words) {
    entry->state = ENTRY_AVAILABLE;
    entry->order = (int64_t)words->at[WORD_ORDER];
    entry->body_id = (int64_t)words->at[WORD_BODY_ID];
    entry->arrival = (int64_t)words->at[WORD_ARRIVAL];
    entry->deadline = (int64_t)words->at[WORD_DEADLINE];
    entry->backouts = (int32_t)(words->at[WORD_FLAGS] >> FLAG_BITS);
    entry->persistent = words->at[WORD_FLAGS] & FLAG_PERSISTENT;
    entry->shares_body = words->at[WORD_FLAGS] & FLAG_SHARES_BODY;
    for (size_t i = 0; i < WORD_COUNT - WORD_IDS; i++) {
        uint64_t word = htobe64(words->at[WORD_IDS + i]);
        memcpy(entry->by[i / ID_WORDS].id.bytes + i % ID_WORDS * sizeof word, &word, sizeof word);
    }
}

static void pack(fold *self, const entry_words *words) {
    int64_t changed = 0;
    for (int i = 0; i < WORD_COUNT; i++) {
        changed |= (int64_t)(words->at[i] != self->last.at[i]) << i;
    }
    weir_write_number(&self->packed, changed);
    for (int i = 0; i < WORD_COUNT; i++) {
        if (changed >> i & 1) {
            weir_write_number(&self->packed, (int64_t)(words->at[i] - self->last.at[i]));
        }
    }
    self->last = *words;
    self->count++;
}

/* `words` has the entry before, or zeros. */
static void unpack(weir_reader *reader, entry_words *words) {
    int64_t changed = weir_read_number(reader);
    for (int i = 0; i < WORD_COUNT; i++) {
        words->at[i] += changed >> i & 1 ? (uint64_t)weir_read_number(reader) : 0;
    }
}

static bool is_marked_by(const queue_handle *handle, const queue_entry *entry) {
    bool is_marked = handle->browsed == entry || handle->under_cursor == entry;
    for (frontier_kind kind = 0; kind < FRONTIER_KINDS; kind++) {
        is_marked |= handle->frontiers[kind].last == entry;
    }
    return is_marked;
}

static bool is_marked(const queue_entry *entry) {
    const queue_handle *handle = entry->queue->readers;
    while (handle && !is_marked_by(handle, entry)) {
        handle = handle->next_reader;
    }
    return handle != NULL;
}

/* One that reports its expiry stays, as sending the report trims the cache and so folds. */
static bool is_unused(const queue_entry *entry) {
    return entry->state == ENTRY_AVAILABLE && entry->hiding == NOT_HIDDEN && !entry->content &&
           !entry->member && entry->pins == 0 && !entry->locked && !entry->reports_expiry &&
           !is_marked(entry);
}

static bool is_open(const queue_entry *entry) {
    return entry->state == ENTRY_FOLD && ((const fold *)entry)->count < MOST_FOLDED &&
           !is_marked(entry);
}

static bool reserve(fold *self, size_t entries) {
    bool ok = weir_buffer_reserve(&self->packed, entries * MOST_PACKED_SIZE) != NULL;
    self->packed.failed = false;
    return ok;
}

static void release_spare_room(weir_buffer *packed) {
    char *data = realloc(packed->data, packed->length + 1);
    if (data) {
        packed->data = data;
        packed->capacity = packed->length + 1;
    }
}

/* Takes in the entry that follows it, for which it has room. */
static void absorb(embedded_manager *manager, fold *self) {
    queue_entry *next = self->entry.next;
    entry_words words = words_of(next);
    pack(self, &words);
    if (self->count == MOST_FOLDED) {
        release_spare_room(&self->packed);
    }
    expiry_remove(manager, next);
    if (next->deadline < self->entry.deadline) {
        expiry_remove(manager, &self->entry);
        self->entry.deadline = next->deadline;
        expiry_add(manager, &self->entry);
    }
    signposts_remove(next);
    queue_cut_out(next);
    self->entry.order = next->order;
    self->entry.persistent &= next->persistent;
    free(next);
}

static fold *begin_fold(embedded_manager *manager, queue_entry *first) {
    fold *self = calloc(1, sizeof *self);
    if (!self || !reserve(self, 2)) {
        free(self);
        return NULL;
    }
    self->entry = (queue_entry){
        .queue = first->queue,
        .order = first->order,
        .arrival = first->arrival,
        .deadline = WEIR_FOREVER,
        .state = ENTRY_FOLD,
        .persistent = true,
        .stored = true,
    };
    queue_splice_in(first->prev, &self->entry);
    absorb(manager, self);
    return self;
}

/* Without memory for it, entries only stay as they are. */
void fold_if_unused(embedded_manager *manager, queue_entry *entry) {
    queue_entry *before = entry->prev;
    if (queue_is_searched_by_id(entry->queue) || !before ||
        entry_rank(before) != entry_rank(entry) || !is_unused(entry)) {
        return;
    }
    fold *self = NULL;
    if (is_open(before)) {
        self = reserve((fold *)before, 1) ? (fold *)before : NULL;
    } else if (is_unused(before)) {
        self = begin_fold(manager, before);
    }
    if (self) {
        absorb(manager, self);
    }
}

/* Puts blank entries before the fold, for all but its last message. */
static bool splice_blanks(fold *self, weir_error *error) {
    queue_entry *blanks = NULL;
    size_t made = 1;
    for (queue_entry *blank; made < self->count && (blank = malloc(sizeof *blank)); made++) {
        *blank = (queue_entry){.queue = self->entry.queue, .stored = true, .next = blanks};
        blanks = blank;
    }
    bool ok = made == self->count;
    for (queue_entry *blank; (blank = blanks);) {
        blanks = blank->next;
        if (ok) {
            queue_splice_in(self->entry.prev, blank);
        } else {
            free(blank);
        }
    }
    return ok || weir_fail_memory(error);
}

bool unfold(embedded_manager *manager, queue_entry **entry, weir_error *error) {
    if (!*entry || (*entry)->state != ENTRY_FOLD) {
        return true;
    }
    fold *self = (fold *)*entry;
    if (!splice_blanks(self, error)) {
        return false;
    }
    for (size_t i = 1; i < self->count; i++) {
        *entry = (*entry)->prev;
    }
    expiry_remove(manager, &self->entry);

    weir_reader reader = {.rest = weir_buffer_span(&self->packed)};
    entry_words words = {{0}};
    queue_entry *each = *entry;
    for (size_t i = 0; i < self->count; i++, each = each->next) {
        unpack(&reader, &words);
        restore(each, &words);
        expiry_add(manager, each);
    }
    weir_buffer_free(&self->packed);
    return true;
}

bool unfold_all(embedded_manager *manager, const local_queue *queue, weir_error *error) {
    for (queue_entry *entry = queue->first; entry; entry = entry->next) {
        if (!unfold(manager, &entry, error)) {
            return false;
        }
    }
    return true;
}

bool unfold_or_fail(embedded_manager *manager, queue_entry **entry) {
    weir_error error;
    bool ok = unfold(manager, entry, &error);
    if (!ok) {
        manager_fail_memory(manager);
    }
    return ok;
}

void free_entry_or_fold(queue_entry *entry) {
    if (entry->state == ENTRY_FOLD) {
        weir_buffer_free(&((fold *)entry)->packed);
    }
    free(entry);
}
