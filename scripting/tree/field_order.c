#include "tree/field_order.h"

#include "machine/budget.h"
#include "numbers/comparison.h"

#include <stdlib.h>

/* The upvalues of the function that takes a constructor's fields one by one. */
#define BUILT lua_upvalueindex(1)
#define BUILT_ORDER lua_upvalueindex(2)
#define BUILDER lua_upvalueindex(3)

static void push_orders(lua_State *L) {
    if (lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_FIELD_ORDERS) == LUA_TTABLE) {
        return;
    }
    lua_pop(L, 1);
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_FIELD_ORDERS);
}

void field_order_set(lua_State *L, int table) {
    push_orders(L);
    lua_pushvalue(L, table);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

bool field_order_push(lua_State *L, int table) {
    push_orders(L);
    lua_pushvalue(L, table);
    int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    return type != LUA_TNIL;
}

int helper_ordered(lua_State *L) {
    field_order_set(L, 1);
    return 1;
}

static int add_field(lua_State *L) {
    if (lua_gettop(L) == 0) {
        lua_pushvalue(L, BUILT);
        lua_pushvalue(L, BUILT_ORDER);
        return helper_ordered(L);
    }
    lua_settop(L, 2);
    number_decimal_to_native(L, 1);
    if (lua_type(L, 1) == LUA_TSTRING) {
        lua_pushvalue(L, BUILT_ORDER);
        lua_pushvalue(L, 1);
        script_push_span(L, WEIR_SPAN("\0"));
        lua_concat(L, 3);
        lua_replace(L, BUILT_ORDER);
    }
    lua_rawset(L, BUILT);
    lua_pushvalue(L, BUILDER);
    return 1;
}

int helper_fields(lua_State *L) {
    lua_newtable(L);
    lua_pushliteral(L, "");
    lua_pushnil(L);
    lua_pushcclosure(L, add_field, 3);
    lua_pushvalue(L, -1);
    lua_setupvalue(L, -2, 3);
    return 1;
}

/* ---- Listing ---- */

typedef struct ranked_name {
    weir_span name;
    size_t rank; /* its place in the constructor, or SIZE_MAX */
} ranked_name;

static int compare_names(const void *a, const void *b) {
    return comparison_of_bytes(((const ranked_name *)a)->name, ((const ranked_name *)b)->name);
}

static int compare_ranks(const void *first, const void *second) {
    const ranked_name *a = first;
    const ranked_name *b = second;
    if (a->rank == b->rank) {
        return compare_names(a, b);
    }
    return a->rank < b->rank ? -1 : 1;
}

/* Pushes them as a list, which keeps them alive even if the table is weak. */
static size_t push_text_keys(lua_State *L, int table) {
    lua_Integer count = 0;
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) {
            lua_pushvalue(L, -2);
            lua_rawseti(L, -4, ++count);
        }
    }
    return (size_t)count;
}

static void rank_names(weir_span order, ranked_name *names, size_t count) {
    qsort(names, count, sizeof *names, compare_names);
    ranked_name wanted;
    for (size_t rank = 0; weir_span_split(order, '\0', &wanted.name, &order); rank++) {
        ranked_name *found = bsearch(&wanted, names, count, sizeof *names, compare_names);
        if (found && found->rank > rank) {
            found->rank = rank;
        }
    }
    qsort(names, count, sizeof *names, compare_ranks);
}

void field_order_push_names(lua_State *L, int table) {
    size_t count = push_text_keys(L, table);
    int keys = lua_gettop(L);
    ranked_name *names = lua_newuserdatauv(L, count * sizeof *names, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, keys, (lua_Integer)i + 1);
        names[i] = (ranked_name){script_to_span(L, -1), SIZE_MAX};
        lua_pop(L, 1);
    }
    rank_names(field_order_push(L, table) ? script_to_span(L, -1) : WEIR_SPAN(""), names, count);
    budget_check_time(L);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        script_push_span(L, names[i].name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_replace(L, keys);
    lua_settop(L, keys);
}
