#include "rewriter/edits.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct edit {
    weir_span replaced; /* part of the source; empty for an insertion */
    int64_t rank;       /* among the edits at one place */
    size_t text_start;
    size_t text_length;
} edit;

static edit *first_edit(const edit_list *list) {
    return (edit *)(void *)list->edits.data;
}

static size_t edit_count(const edit_list *list) {
    return list->edits.length / sizeof(edit);
}

static void add(edit_list *list, weir_span replaced, int64_t rank, const char *text) {
    edit added = {.replaced = replaced, .rank = rank, .text_start = list->texts.length};
    weir_buffer_append(&list->edits, &added, sizeof added);
    edits_extend(list, weir_span_of(text));
}

void edits_before(edit_list *list, const token *place, const char *text) {
    add(list, (weir_span){place->text.data, 0}, (int64_t)edit_count(list), text);
}

void edits_after(edit_list *list, const token *place, const char *text) {
    add(list, weir_span_after(place->text, place->text.length), -1 - (int64_t)edit_count(list),
        text);
}

void edits_replace(edit_list *list, const token *place, const char *text) {
    add(list, place->text, INT64_MAX, text);
}

void edits_extend(edit_list *list, weir_span text) {
    weir_buffer_append_span(&list->texts, text);
    if (!list->edits.failed) {
        first_edit(list)[edit_count(list) - 1].text_length += text.length;
    }
}

void edits_extend_escaped(edit_list *list, weir_span bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte < ' ') {
            char escape[] = {'\\', '0', (char)('0' + byte / 10), (char)('0' + byte % 10)};
            edits_extend(list, (weir_span){escape, sizeof escape});
            continue;
        }
        if (byte == '"' || byte == '\\') {
            edits_extend(list, WEIR_SPAN("\\"));
        }
        edits_extend(list, (weir_span){bytes.data + i, 1});
    }
}

static int compare_edits(const void *first, const void *second) {
    const edit *a = first;
    const edit *b = second;
    if (a->replaced.data != b->replaced.data) {
        return a->replaced.data < b->replaced.data ? -1 : 1;
    }
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

/* Keeps the text from running into a word or number that ends just before it. */
static void append_apart(weir_buffer *result, weir_span text) {
    if (result->length > 0 && text.length > 0 && is_word_character(text.data[0]) &&
        is_word_character(result->data[result->length - 1])) {
        weir_buffer_append_byte(result, ' ');
    }
    weir_buffer_append_span(result, text);
}

bool edits_apply(edit_list *list, weir_span source, weir_buffer *result, weir_error *error) {
    bool ok = weir_buffer_check(&list->edits, error) && weir_buffer_check(&list->texts, error);
    size_t count = ok ? edit_count(list) : 0;
    if (count > 0) {
        qsort(first_edit(list), count, sizeof(edit), compare_edits);
    }
    for (size_t i = 0; i < count; i++) {
        const edit *each = &first_edit(list)[i];
        size_t kept = (size_t)(each->replaced.data - source.data);
        append_apart(result, (weir_span){source.data, kept});
        append_apart(result, (weir_span){list->texts.data + each->text_start, each->text_length});
        source = weir_span_after(source, kept + each->replaced.length);
    }
    append_apart(result, source);
    weir_buffer_free(&list->edits);
    weir_buffer_free(&list->texts);
    return ok && weir_buffer_check(result, error);
}
