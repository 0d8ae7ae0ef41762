/* Follows values through the tables and functions that a source makes. All that one constructor
 * makes count as one table, and all calls of a function as one call. What reaches code that is out
 * of sight is lost: from then on anything may be put in it, passed to it, or done with it. */
#ifndef WEIR_SCRIPTING_ORIGINS_H
#define WEIR_SCRIPTING_ORIGINS_H

#include "rewriter/value_sets.h"

#include <weir/span.h>

enum {
    MOST_NAMED_FIELDS = 24
};

typedef struct table_key {
    value_set value;
    weir_span name; /* no data unless it is a text that is plain to see */
} table_key;

typedef struct table_origin {
    weir_span names[MOST_NAMED_FIELDS];
    value_set named[MOST_NAMED_FIELDS];
    size_t name_count;
    value_set under_other_texts;
    value_set items; /* under keys that are not text */
    value_set keys;
    value_set metatable;
    value_set fallbacks;  /* the tables that __index leads to, however far */
    bool has_metamethods; /* other than __index and __tostring */
} table_origin;

typedef struct function_origin {
    value_list arguments;
    value_list results;
} function_origin;

typedef struct origins {
    table_origin tables[MOST_ORIGINS];
    function_origin functions[MOST_ORIGINS];
    value_set lost;
    value_set unknown;  /* what cannot be traced; has nodes once one is lost */
    bool writes_tables; /* one may be written to a tree */
    bool changed;
} origins;

void origins_widen(origins *self, value_set *values, value_set more);
void origins_widen_list(origins *self, value_list *list, const value_list *more);
void origins_lose(origins *self, value_set values);

/* Whether using the value may run, or show, what is out of sight. */
bool origins_is_foreign(const origins *self, value_set value);

/* What indexing, assigning and calling do, for any kind of value. */
value_set origins_read(origins *self, value_set container, table_key key);
void origins_write(origins *self, value_set container, table_key key, value_set value);
value_list origins_call(origins *self, value_set callee, const value_list *arguments);

void origins_write_to_tree(origins *self, value_set value);
void origins_set_metatable(origins *self, value_set table, value_set metatable);

/* A key and a value, as next() gives them. */
value_list origins_entry(origins *self, value_set table);

/* Draws what follows from metatables, and from what has been lost. */
void origins_settle(origins *self);

#endif
