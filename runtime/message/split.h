/* What the search for a message's parts shares with each domain's scanner. */
#ifndef WEIR_MESSAGE_SPLIT_H
#define WEIR_MESSAGE_SPLIT_H

#include "message/selector.h"
#include "message/text.h"

/* A step of the path, and how it has fared. In Root, the first names the body. */
typedef struct split_step {
    name_selector selector;
    size_t position; /* 0 takes all */
    size_t seen;     /* the namesakes or items so far, under the current parent */
    bool found;      /* it took something, or met an empty list */
    bool passed;     /* there was something that it did not take */
    bool in_array;   /* for JSON's scanner: it is going through the items of a match */
} split_step;

/* Call for each namesake or item in turn. */
static inline bool step_takes_next(split_step *step) {
    bool takes = ++step->seen == step->position || step->position == 0;
    *(takes ? &step->found : &step->passed) = true;
    return takes;
}

typedef struct part_stream {
    text_window window;
    size_t scanned;   /* the offset at which the window's new text starts */
    size_t keep_from; /* the first offset that the scanner still needs */
    split_step *steps;
    size_t step_count;
    weir_buffer parts; /* their text, one after another */
    weir_buffer ends;  /* a size_t for each: where it ends */
    bool needs_tree;   /* the document cannot be streamed */
} part_stream;

/* Call after appending a part's text. */
static inline void stream_end_part(part_stream *stream) {
    weir_buffer_append(&stream->ends, &stream->parts.length, sizeof stream->parts.length);
}

typedef struct part_scanner {
    size_t state_size; /* it starts as zeros */

    /* Optional, for a domain with rules beyond weir_text_encoding(). */
    bool (*choose_encoding)(weir_span bytes, weir_charset label, text_encoding *encoding,
                            weir_error *error);

    /* Goes through the window's new text, and adds the parts that end in it. */
    bool (*scan)(void *state, part_stream *stream, weir_error *error);

    void (*release)(void *state);
} part_scanner;

#endif
