/* For the layers that read JSON of their own with YAJL. */
#ifndef WEIR_HOST_JSON_H
#define WEIR_HOST_JSON_H

#include <setjmp.h>
#include <weir/arena.h>
#include <weir/error.h>
#include <weir/span.h>
#include <yajl/yajl_common.h>

/* YAJL checks none of its allocations, so one that fails must jump out of it. */
typedef struct weir_json_memory {
    weir_arena *arena; /* holds the parser, which ends with it */
    jmp_buf *exhausted;
} weir_json_memory;

WEIR_API yajl_alloc_funcs weir_json_allocator(weir_json_memory *memory);

/* Refuses what YAJL would accept and garble: bytes that are not UTF-8, and a \u escape that is half
 * of a surrogate pair. */
WEIR_API bool weir_json_check_characters(weir_span text, weir_error *error);

#endif
