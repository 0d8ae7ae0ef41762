/* Values and items between Weir and the tests' Lua, and the flows' expressions on them. */
#include "testing/stage.h"

#include <lauxlib.h>
#include <weir/text.h>

void push_span(lua_State *lua, weir_span span) {
    lua_pushlstring(lua, span.data, span.length);
}

weir_span check_span(lua_State *lua, int index) {
    weir_span span;
    span.data = luaL_checklstring(lua, index, &span.length);
    return span;
}

/* What is not an integer stays its numeral, so that nothing is rounded. */
static void push_numeral(lua_State *lua, weir_span numeral) {
    int64_t integer = 0;
    weir_error ignored;
    if (weir_parse_integer(numeral, &integer, &ignored)) {
        lua_pushinteger(lua, integer);
    } else {
        push_span(lua, numeral);
    }
}

/* Null is a null pointer. */
static void push_value(lua_State *lua, weir_value value) {
    switch (value.kind) {
    case WEIR_VALUE_NONE:
        lua_pushnil(lua);
        break;
    case WEIR_VALUE_NULL:
        lua_pushlightuserdata(lua, NULL);
        break;
    case WEIR_VALUE_BOOLEAN:
        lua_pushboolean(lua, value.boolean);
        break;
    case WEIR_VALUE_INTEGER:
        lua_pushinteger(lua, value.integer);
        break;
    case WEIR_VALUE_NUMBER:
        push_numeral(lua, value.span);
        break;
    default:
        push_span(lua, value.span);
    }
}

/* Its text lasts while the value stays on the stack. */
static weir_value top_value(lua_State *lua) {
    if (lua_isinteger(lua, -1)) {
        return weir_integer_value(lua_tointeger(lua, -1));
    }
    switch (lua_type(lua, -1)) {
    case LUA_TBOOLEAN:
        return weir_boolean_value(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return (weir_value){.kind = WEIR_VALUE_NUMBER, .span = check_span(lua, -1)};
    case LUA_TSTRING:
        return weir_text_or_bytes(check_span(lua, -1));
    default:
        return (weir_value){.kind = WEIR_VALUE_NULL};
    }
}

static int return_buffer(lua_State *lua, weir_buffer *bytes) {
    bool failed = bytes->failed;
    push_span(lua, weir_buffer_span(bytes));
    weir_buffer_free(bytes);
    return failed ? luaL_error(lua, "out of memory") : 1;
}

/* encode(name, value): one item. */
int native_encode(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    lua_settop(lua, 2);
    weir_buffer item = {0};
    weir_item_add(&item, name, top_value(lua));
    return return_buffer(lua, &item);
}

/* decode(items): a list of names and values in turn. */
int native_decode(lua_State *lua) {
    weir_span items = check_span(lua, 1);
    lua_Integer count = 0;
    lua_newtable(lua);
    for (weir_message_property item; weir_properties_next(&items, &item);) {
        push_span(lua, item.name);
        lua_rawseti(lua, -2, ++count);
        push_value(lua, item.value);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

int native_printable(lua_State *lua) {
    weir_buffer text = {0};
    weir_append_printable(&text, check_span(lua, 1));
    return return_buffer(lua, &text);
}

/* ---- Expressions ---- */

typedef struct error_keeper {
    weir_reporter reporter;
    weir_error *error;
} error_keeper;

static void keep_error(weir_reporter *reporter, const weir_error *error) {
    *((error_keeper *)reporter)->error = *error;
}

/* The language keeps all that it compiles, so each text is compiled once. */
static const weir_expression *compile(lua_State *lua, weir_span text, weir_error *error) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "weir.expressions");
    lua_getfield(lua, -1, text.data);
    const weir_expression *expression = lua_touserdata(lua, -1);
    if (!expression) {
        weir_language *language = stage_of_call(lua)->loaded.language;
        weir_source source = {WEIR_SOURCE_VALUE, text, "expression", 1};
        error_keeper keeper = {{keep_error}, error};
        expression = language->compile(language, &source, &keeper.reporter);
        lua_pushlightuserdata(lua, (void *)expression);
        lua_setfield(lua, -3, text.data);
    }
    return expression;
}

static bool run_and_push(lua_State *lua, const weir_expression *expression, weir_message *loaded,
                         weir_error *error) {
    weir_interpreter *interpreter = stage_of_call(lua)->interpreter;
    weir_scope scope = {
        .message = weir_message_fork(loaded, error),
        .time_limit = WEIR_DEFAULT_SCRIPT_TIME,
        .memory_limit = WEIR_DEFAULT_SCRIPT_MEMORY,
    };
    weir_value result;
    bool ok = scope.message && interpreter->run(interpreter, expression, &scope, &result, error);
    if (ok) {
        push_value(lua, result);
    }
    weir_message_free(scope.message);
    return ok;
}

/* evaluate(expression, envelope's items, domain) */
int native_evaluate(lua_State *lua) {
    weir_span text = check_span(lua, 1);
    weir_span items = check_span(lua, 2);
    weir_error error;
    const weir_domain *domain = weir_domain_find(check_span(lua, 3), &error);
    const weir_expression *expression = domain ? compile(lua, text, &error) : NULL;
    weir_envelope envelope = {0};
    weir_message *message = NULL;
    bool ok = expression && weir_items_read_envelope(items, &envelope, &error) &&
              (message = weir_message_new(stage_of_call(lua)->workspace, &error)) &&
              weir_message_load(message, &envelope, domain, &error) &&
              run_and_push(lua, expression, message, &error);
    weir_message_free(message);
    weir_envelope_release(&envelope);
    return ok ? 1 : raise_error(lua, &error);
}
