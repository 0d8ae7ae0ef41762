/* The parts of Root that arrive as bytes: the body and Properties. Each is parsed when it is first
 * touched, into the heap of the version that loaded it, so that every fork shares the one parse. */
#ifndef WEIR_MESSAGE_PART_H
#define WEIR_MESSAGE_PART_H

#include "message/domain.h"

/* How a document's text really is encoded, which it may say itself. */
typedef struct text_encoding {
    weir_charset charset;
    char name[32]; /* iconv's name, which overrides `charset`; or empty */
    bool has_mark; /* it starts with a byte order mark */
} text_encoding;

typedef struct message_part {
    const weir_domain *domain;
    message_heap *heap;
    weir_blob *bytes;
    weir_charset charset; /* as the bytes were labelled */
    text_encoding encoding;
    const void *layout; /* how the domain found the document laid out; see part_layout() */
    node_id top;        /* 0 until parsed. It has a source for as long as it stands for `bytes`. */
    const weir_error *failure;
} message_part;

/* A version's body or Properties. */
typedef struct part_slot {
    message_part *part;       /* NULL if there is no body */
    struct part_slot *keeper; /* the slot of the version that changed the part last */
    weir_blob *written;       /* in the keeper: the part as it was last saved */
    weir_charset written_charset;
} part_slot;

/* NULL unless the top still has the content that it was parsed with, edited or not. */
static inline const void *part_layout(const tree_node *top) {
    return top->flags & NODE_ENCODED ? top->part->layout : NULL;
}

bool weir_same_charset(weir_charset a, weir_charset b);

/* A part that is not yet parsed. It takes its own reference to the bytes. */
message_part *weir_part_new(message_heap *heap, const weir_domain *domain, weir_blob *bytes,
                            weir_charset charset, weir_error *error);

/* A part with a new top that has nothing in it. */
message_part *weir_part_new_empty(message_heap *heap, const weir_domain *domain, uint8_t top_flags,
                                  weir_error *error);

/* Gives the part its top, unless it has one. A failure is remembered. */
bool weir_part_parse(message_part *part, uint8_t top_flags, weir_error *error);

/* Whether the part's bytes still are what the version sees. */
bool weir_part_is_unedited(const weir_message *message, const message_part *part);

/* Sets the slot's part, or notes that it was edited. */
void weir_slot_assign(part_slot *slot, message_part *part);

/* The top of the slot's part, which is parsed if need be. */
bool weir_slot_open(weir_message *message, part_slot *slot, weir_field *top, weir_error *error);

/* The part's bytes in the message's character set, as a reference that the caller releases. */
bool weir_slot_save(weir_message *message, part_slot *slot, weir_blob **bytes, weir_error *error);

#endif
