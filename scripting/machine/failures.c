#include "machine/failures.h"

#include "machine/budget.h"

#include <ctype.h>
#include <stdlib.h>

bool script_find_line(lua_State *L, lua_Debug *frame) {
    for (int level = 0; lua_getstack(L, level, frame); level++) {
        if (lua_getinfo(L, "Sl", frame) && frame->currentline > 0) {
            return true;
        }
    }
    return false;
}

static void locate_here(lua_State *L, weir_error *error) {
    lua_Debug frame;
    if (script_find_line(L, &frame)) {
        weir_error_locate(error, frame.source + 1, frame.currentline);
    }
}

void script_raise(lua_State *L) {
    if (weir_error_is(script_failure(L), WEIR_ERROR_SYSTEM)) {
        script_end(L);
    }
    lua_Debug frame;
    if (script_find_line(L, &frame)) {
        lua_pushfstring(L, "%s:%d: %s", frame.short_src, frame.currentline,
                        script_failure(L)->text);
    } else {
        lua_pushstring(L, script_failure(L)->text);
    }
    lua_error(L);
    __builtin_unreachable();
}

void script_fail(lua_State *L, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weir_error_set_list(script_failure(L), WEIR_ERROR_SCRIPT, format, arguments);
    va_end(arguments);
    script_raise(L);
}

void script_end(lua_State *L) {
    machine *self = machine_of(L);
    if (!self->run->ended) {
        self->run->ended = true;
        if (!self->run->failed_downstream) {
            locate_here(L, &self->failure);
        }
        watch_stop(&self->watch);
        lua_sethook(L, budget_hook, WATCH_HOOK_MASK, 1);
    }
    lua_pushnil(L);
    lua_error(L);
    __builtin_unreachable();
}

/* Takes "file:line: " off the text, if the file is one of the program's. Lua cuts long names. */
static const chunk *take_position(const weir_expression *program, const char **text, int *line) {
    for (const chunk *each = program->chunks; each; each = each->next) {
        size_t length = strnlen(each->file, LUA_IDSIZE - 1);
        if (strncmp(*text, each->file, length) != 0 || (*text)[length] != ':' ||
            !isdigit((unsigned char)(*text)[length + 1])) {
            continue;
        }
        char *end;
        long number = strtol(*text + length + 1, &end, 10);
        if (end[0] == ':' && end[1] == ' ') {
            *line = (int)number;
            *text = end + 2;
            return each;
        }
    }
    return NULL;
}

/* An error that was caught and raised again has two positions, of which the second is its own. */
static void take_text(machine *self, const char *text) {
    const chunk *origin = NULL;
    int line = 0;
    for (const chunk *next; (next = take_position(self->run->program, &text, &line)) != NULL;) {
        origin = next;
    }
    if (self->failure.code[0] == '\0' || strcmp(text, self->failure.text) != 0) {
        bool is_limit = strncmp(text, "stack overflow", strlen("stack overflow")) == 0 ||
                        strcmp(text, "C stack overflow") == 0;
        weir_error_set(&self->failure, is_limit ? WEIR_ERROR_LIMIT : WEIR_ERROR_SCRIPT, "%s", text);
    }
    if (origin) {
        weir_error_locate(&self->failure, origin->file, line);
    }
}

static const char *text_field(lua_State *L, const char *name) {
    lua_pushstring(L, name);
    return lua_rawget(L, 1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
}

/* A table shaped like Error gives the code too. */
static bool take_table(lua_State *L) {
    const char *code = text_field(L, "Code");
    const char *text = text_field(L, "Text");
    if (!code && !text) {
        return false;
    }
    weir_error_set(script_failure(L), code && code[0] ? code : WEIR_ERROR_SCRIPT, "%s",
                   text ? text : code);
    lua_pushliteral(L, "Reason");
    lua_rawget(L, 1);
    script_failure(L)->reason = (int)lua_tointeger(L, -1);
    return true;
}

static const char *describe_error_value(lua_State *L) {
    if (lua_isstring(L, 1) || luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL) {
        return luaL_tolstring(L, 1, NULL);
    }
    return lua_pushfstring(L, "error() was given %s, not a text", luaL_typename(L, 1));
}

int script_handle_error(lua_State *L) {
    machine *self = machine_of(L);
    if (!self->run->ended) {
        if (!lua_istable(L, 1) || !take_table(L)) {
            const char *text = describe_error_value(L);
            take_text(self, text);
        }
        locate_here(L, &self->failure);
    }
    lua_settop(L, 1);
    return 1;
}
