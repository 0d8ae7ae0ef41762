/* Lua's table library, with decimals, Weir's order, and loops that heed the time limit: a table
 * with a few keys can have a length in the trillions. */
#include "library/libraries.h"

#include "machine/budget.h"
#include "numbers/comparison.h"

#include <lualib.h>

enum {
    QUICK_SORT_LENGTH = 10000 /* numbers that Lua sorts in a few milliseconds */
};

static lua_Integer check_list(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    return luaL_len(L, 1);
}

/* Copies from the table that is the first argument. */
static void move_items(lua_State *L, lua_Integer from, lua_Integer count, int target,
                       lua_Integer to) {
    bool backwards = to > from && to <= from + (count - 1) && lua_rawequal(L, 1, target);
    for (lua_Integer done = 0; done < count; done++) {
        lua_Integer offset = backwards ? count - 1 - done : done;
        lua_geti(L, 1, from + offset);
        lua_seti(L, target, to + offset);
        budget_check_time(L);
    }
}

static int insert(lua_State *L) {
    lua_Integer length = check_list(L);
    luaL_argcheck(L, length >= 0 && length < LUA_MAXINTEGER, 1, "invalid length");
    lua_Integer position = length + 1;
    if (lua_gettop(L) == 3) {
        position = library_check_integer(L, 2);
        luaL_argcheck(L, position >= 1 && position - 1 <= length, 2, "position out of bounds");
        if (position <= length) {
            move_items(L, position, length - position + 1, 1, position + 1);
        }
    } else if (lua_gettop(L) != 2) {
        return luaL_error(L, "wrong number of arguments to 'insert'");
    }
    lua_seti(L, 1, position);
    return 0;
}

static int remove_item(lua_State *L) {
    lua_Integer length = check_list(L);
    lua_Integer position = library_optional_integer(L, 2, length);
    luaL_argcheck(L, position == length || (position >= 1 && position - 1 <= length), 2,
                  "position out of bounds");
    lua_geti(L, 1, position);
    if (position < length) {
        move_items(L, position + 1, length - position, 1, position);
    }
    lua_pushnil(L);
    lua_seti(L, 1, position < length ? length : position);
    return 1;
}

static int move(lua_State *L) {
    int target = lua_isnoneornil(L, 5) ? 1 : 5;
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, target, LUA_TTABLE);
    lua_Integer first = library_check_integer(L, 2);
    lua_Integer last = library_check_integer(L, 3);
    lua_Integer to = library_check_integer(L, 4);
    if (last >= first) {
        lua_Integer span;
        lua_Integer end;
        luaL_argcheck(L, !__builtin_sub_overflow(last, first, &span) && span < LUA_MAXINTEGER, 3,
                      "too many elements to move");
        luaL_argcheck(L, !__builtin_add_overflow(to, span, &end), 4, "destination wrap around");
        move_items(L, first, span + 1, target, to);
    }
    lua_pushvalue(L, target);
    return 1;
}

static int concatenate(lua_State *L) {
    lua_Integer length = check_list(L);
    weir_span separator = lua_isnoneornil(L, 2) ? WEIR_SPAN("") : script_check_text(L, 2);
    lua_Integer first = library_optional_integer(L, 3, 1);
    lua_Integer last = library_optional_integer(L, 4, length);
    luaL_Buffer joined;
    luaL_buffinit(L, &joined);
    for (lua_Integer i = first; i <= last; i++) {
        lua_geti(L, 1, i);
        if (!lua_isstring(L, -1) && !number_decimal_to_text(L, -1)) {
            script_fail(L, "table.concat cannot join %s, at position %lld",
                        script_describe(L, lua_gettop(L)), i);
        }
        luaL_addvalue(&joined);
        if (i == last) {
            break;
        }
        luaL_addlstring(&joined, separator.data, separator.length);
    }
    luaL_pushresult(&joined);
    return 1;
}

static int unpack(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    return library_call_with_numbers(L);
}

/* ---- Sorting. Lua's own sort calls these, and so comes under the hook. ---- */

static int is_less(lua_State *L) {
    lua_pushboolean(L, comparison_is_less(L, 1, 2));
    return 1;
}

static int is_less_by_bytes(lua_State *L) {
    lua_pushboolean(L, comparison_of_bytes(script_check_text(L, 1), script_check_text(L, 2)) ==
                           DECIMAL_LESS);
    return 1;
}

/* NULL where Lua's own order will do. */
static lua_CFunction choose_order(lua_State *L) {
    lua_Integer length = check_list(L);
    lua_Integer texts = 0;
    lua_Integer numbers = 0;
    bool has_word = false;
    for (lua_Integer i = 1; i <= length && texts + numbers == i - 1; i++) {
        int type = lua_geti(L, 1, i);
        texts += type == LUA_TSTRING;
        numbers += type == LUA_TNUMBER;
        has_word = has_word || (type == LUA_TSTRING && !decimal_is_numeral(script_to_span(L, -1)));
        lua_pop(L, 1);
        budget_check_time(L);
    }
    if (numbers == length && length <= QUICK_SORT_LENGTH) {
        return NULL;
    }
    return texts == length && has_word ? is_less_by_bytes : is_less;
}

static int sort(lua_State *L) {
    lua_CFunction order = lua_isnoneornil(L, 2) ? choose_order(L) : NULL;
    if (order) {
        lua_settop(L, 1);
        lua_pushcfunction(L, order);
    }
    return library_call_original(L);
}

void library_push_table(lua_State *L) {
    static const luaL_Reg replacements[] = {
        {"insert", insert}, {"remove", remove_item}, {"move", move}, {"concat", concatenate},
        {NULL, NULL},
    };
    lua_pushcfunction(L, luaopen_table);
    lua_call(L, 0, 1);
    luaL_setfuncs(L, replacements, 0);
    library_override(L, "unpack", unpack);
    library_override(L, "sort", sort);
}
