#include "rewriter/origins.h"

/* Takes the first from a set that is not empty, and gives its number. */
static int take_origin(origin_set *set) {
    int first = __builtin_ctzll(*set);
    *set &= *set - 1;
    return first;
}

void origins_widen(origins *self, value_set *values, value_set more) {
    value_set wider = values_join(*values, more);
    self->changed |= wider.kinds != values->kinds || wider.tables != values->tables ||
                     wider.functions != values->functions;
    *values = wider;
}

void origins_widen_list(origins *self, value_list *list, const value_list *more) {
    for (size_t i = 0; i < LIST_LENGTH; i++) {
        origins_widen(self, &list->at[i], more->at[i]);
    }
}

void origins_lose(origins *self, value_set values) {
    origins_widen(self, &self->lost, values);
    origins_widen(self, &self->unknown, values_of(values.kinds & KIND_NODE));
}

bool origins_is_foreign(const origins *self, value_set value) {
    return (value.kinds & KIND_FOREIGN) || (value.tables & self->lost.tables);
}

/* ---- Tables ---- */

static const table_key any_key = {.value = {.kinds = KIND_ANY}};

static value_set read_own(const table_origin *table, table_key key) {
    value_set found = key.value.kinds & ~(kind_set)KIND_TEXT ? table->items : values_of(0);
    if (!(key.value.kinds & KIND_TEXT)) {
        return found;
    }
    for (size_t i = 0; i < table->name_count; i++) {
        if (!key.name.data || weir_span_equal(key.name, table->names[i])) {
            found = values_join(found, table->named[i]);
        }
    }
    return values_join(found, table->under_other_texts);
}

static value_set read_all_own(const origins *self, origin_set tables, table_key key) {
    value_set found = values_of(tables ? KIND_NIL : 0);
    while (tables) {
        found = values_join(found, read_own(&self->tables[take_origin(&tables)], key));
    }
    return found;
}

static origin_set with_fallbacks(const origins *self, origin_set tables) {
    for (origin_set rest = tables; rest;) {
        tables |= self->tables[take_origin(&rest)].fallbacks.tables;
    }
    return tables;
}

value_set origins_read(origins *self, value_set container, table_key key) {
    value_set found = read_all_own(self, with_fallbacks(self, container.tables), key);
    if (container.kinds & KIND_NODE) {
        found.kinds |= KIND_FROM_PATH;
    } else if (container.kinds & KIND_TEXT) {
        found.kinds |= KIND_OBJECT; /* one of the string's methods */
    }
    if (origins_is_foreign(self, container)) {
        origins_lose(self, key.value);
        found = values_join(found, self->unknown);
    }
    return found;
}

static value_set *text_field(table_origin *table, weir_span name) {
    if (!name.data) {
        return &table->under_other_texts;
    }
    size_t i = 0;
    while (i < table->name_count && !weir_span_equal(name, table->names[i])) {
        i++;
    }
    if (i == MOST_NAMED_FIELDS) {
        return &table->under_other_texts;
    }
    if (i == table->name_count) {
        table->names[table->name_count++] = name;
    }
    return &table->named[i];
}

static bool may_name_metamethod(weir_span name) {
    return !name.data || (weir_span_skip(&name, "__") && !weir_span_is(name, "index") &&
                          !weir_span_is(name, "tostring"));
}

static void write_own(origins *self, table_origin *table, table_key key, value_set value) {
    if (key.value.kinds & ~(kind_set)KIND_TEXT) {
        origins_widen(self, &table->items, value);
    }
    if (key.value.kinds & KIND_TEXT) {
        origins_widen(self, text_field(table, key.name), value);
        table->has_metamethods |= may_name_metamethod(key.name);
    }
    key.value.kinds |= key.value.kinds & KIND_DECIMAL ? KIND_NUMBER : 0;
    origins_widen(self, &table->keys, key.value);
}

void origins_write(origins *self, value_set container, table_key key, value_set value) {
    for (origin_set rest = container.tables; rest;) {
        write_own(self, &self->tables[take_origin(&rest)], key, value);
    }
    if (container.kinds & KIND_NODE) {
        origins_write_to_tree(self, value);
    }
    if (origins_is_foreign(self, container)) {
        origins_lose(self, values_join(key.value, value));
    }
}

/* A node is only copied. */
void origins_write_to_tree(origins *self, value_set value) {
    self->writes_tables |= (value.kinds & KIND_OBJECT) != 0;
    origins_lose(self, (value_set){.tables = value.tables});
}

void origins_set_metatable(origins *self, value_set table, value_set metatable) {
    for (origin_set rest = table.tables; rest;) {
        origins_widen(self, &self->tables[take_origin(&rest)].metatable, metatable);
    }
    if (origins_is_foreign(self, table)) {
        origins_lose(self, metatable);
    }
}

value_list origins_entry(origins *self, value_set table) {
    value_set others = origins_is_foreign(self, table) ? self->unknown : values_of(KIND_NIL);
    value_list entry = list_of(others, others);
    for (origin_set rest = table.tables; rest;) {
        list_add(&entry, 0, self->tables[take_origin(&rest)].keys);
    }
    /* The table library can move what a table only inherits into it. */
    list_add(&entry, 1, read_all_own(self, with_fallbacks(self, table.tables), any_key));
    return entry;
}

/* ---- Functions ---- */

value_list origins_call(origins *self, value_set callee, const value_list *arguments) {
    value_set others = values_of(callee.functions ? KIND_NIL : 0);
    /* What looks like a path may be a string's method. */
    if (origins_is_foreign(self, callee) || callee.kinds & KIND_NODE) {
        origins_lose(self, list_from(arguments, 0));
        others = self->unknown;
    }
    value_list results = list_of(others, others);
    for (origin_set rest = callee.functions; rest;) {
        function_origin *function = &self->functions[take_origin(&rest)];
        origins_widen_list(self, &function->arguments, arguments);
        list_add_all(&results, 0, &function->results);
    }
    return results;
}

/* ---- Consequences ---- */

static value_set metamethod(const origins *self, const table_origin *table, const char *name) {
    table_key key = {values_of(KIND_TEXT), weir_span_of(name)};
    return read_all_own(self, table->metatable.tables, key);
}

/* A metatable is followed only if all it has is __tostring, and an __index that is a table. */
static void settle_metatable(origins *self, int number) {
    table_origin *table = &self->tables[number];
    value_set itself = {.kinds = KIND_OWN, .tables = (origin_set)1 << number};
    value_list shown = list_of_one(itself);
    origins_call(self, metamethod(self, table, "__tostring"), &shown);

    value_set fallback = metamethod(self, table, "__index");
    bool is_followed = !origins_is_foreign(self, table->metatable) &&
                       !origins_is_foreign(self, fallback) && !fallback.functions &&
                       !(fallback.kinds & (KIND_NODE | KIND_TEXT));
    for (origin_set rest = table->metatable.tables; rest;) {
        is_followed &= !self->tables[take_origin(&rest)].has_metamethods;
    }
    fallback.tables = with_fallbacks(self, fallback.tables);
    origins_widen(self, &table->fallbacks, fallback);
    if (!is_followed) {
        origins_lose(self, itself);
    }
}

void origins_settle(origins *self) {
    for (int number = 0; number < MOST_ORIGINS; number++) {
        if (self->tables[number].metatable.kinds != 0) {
            settle_metatable(self, number);
        }
    }
    for (origin_set rest = self->lost.tables; rest;) {
        const table_origin *table = &self->tables[take_origin(&rest)];
        origins_lose(self, read_own(table, any_key));
        origins_lose(self, values_join(table->keys, table->metatable));
    }
    value_list anything = list_of(self->unknown, self->unknown);
    for (origin_set rest = self->lost.functions; rest;) {
        function_origin *function = &self->functions[take_origin(&rest)];
        origins_widen_list(self, &function->arguments, &anything);
        origins_lose(self, list_from(&function->results, 0));
    }
}
