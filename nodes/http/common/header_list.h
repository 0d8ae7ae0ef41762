/* Headers to send, in a buffer: each name and each value as a terminated string. */
#ifndef WEIR_NODES_HTTP_HEADER_LIST_H
#define WEIR_NODES_HTTP_HEADER_LIST_H

#include <strings.h>
#include <weir/buffer.h>

/* One whose value is empty is left out. */
static inline void header_list_add(weir_buffer *list, const char *name, weir_span value) {
    if (value.length > 0) {
        weir_buffer_append(list, name, strlen(name) + 1);
        weir_buffer_append_span(list, value);
        weir_buffer_append_byte(list, '\0');
    }
}

/* Takes the next header off the front. False at the end. The list's buffer must not have failed. */
static inline bool header_list_next(weir_span *list, const char **name, const char **value) {
    if (list->length == 0) {
        return false;
    }
    *name = list->data;
    *list = weir_span_after(*list, strlen(*name) + 1);
    *value = list->data;
    *list = weir_span_after(*list, strlen(*value) + 1);
    return true;
}

/* In any letter case. */
static inline bool header_list_has(const weir_buffer *list, const char *wanted) {
    weir_span rest = weir_buffer_span(list);
    for (const char *name, *value; !list->failed && header_list_next(&rest, &name, &value);) {
        if (strcasecmp(name, wanted) == 0) {
            return true;
        }
    }
    return false;
}

#endif
