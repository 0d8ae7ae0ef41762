/* What is known at load about the values that something can hold or give. */
#ifndef WEIR_SCRIPTING_VALUE_SETS_H
#define WEIR_SCRIPTING_VALUE_SETS_H

#include <stddef.h>
#include <stdint.h>

enum {
    KIND_NIL = 1 << 0,
    KIND_NULL = 1 << 1,
    KIND_BOOLEAN = 1 << 2,
    KIND_NUMBER = 1 << 3,
    KIND_DECIMAL = 1 << 4,
    KIND_TEXT = 1 << 5,
    KIND_NODE = 1 << 6,
    KIND_OWN = 1 << 7,     /* a table or function that this source makes */
    KIND_FOREIGN = 1 << 8, /* one of which nothing is known */
    KIND_OBJECT = KIND_OWN | KIND_FOREIGN,
    KIND_ANY = (1 << 9) - 1,
    KIND_FROM_PATH = KIND_ANY & ~KIND_OBJECT & ~KIND_NULL,
};

typedef unsigned kind_set;

/* A bit for each constructor, or each function, in a source. All after the 63rd share the last. */
typedef uint64_t origin_set;

enum {
    MOST_ORIGINS = 64,
    LIST_LENGTH = 6,
};

typedef struct value_set {
    kind_set kinds;
    origin_set tables;
    origin_set functions;
} value_set;

/* Arguments or results. The last stands for all the rest. */
typedef struct value_list {
    value_set at[LIST_LENGTH];
} value_list;

static inline value_set values_of(kind_set kinds) {
    return (value_set){.kinds = kinds};
}

static inline value_set values_join(value_set a, value_set b) {
    return (value_set){a.kinds | b.kinds, a.tables | b.tables, a.functions | b.functions};
}

static inline size_t list_place(size_t position) {
    return position < LIST_LENGTH ? position : LIST_LENGTH - 1;
}

/* Adds one value at a position, from 0. */
void list_add(value_list *list, size_t position, value_set value);

/* Adds values from a position on. */
void list_add_all(value_list *list, size_t position, const value_list *added);

value_list list_of(value_set first, value_set others);

static inline value_list list_of_one(value_set only) {
    return list_of(only, values_of(KIND_NIL));
}

/* Whatever is at a position or after it. */
value_set list_from(const value_list *list, size_t position);

#endif
