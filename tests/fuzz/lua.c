/* The Lua rewriter. The input is the kind of source, and its text.
 *
 * Weir refuses the syntax that stock Lua refuses, and rewrites the rest as valid Lua on the same
 * lines. A script that stock Lua runs to its end, and that meets none of the rules that Weir
 * changes, passes the same values to note() in both. */
#include "support/fuzz.h"

#include "rewriter/tokens.h"

#include <lauxlib.h>
#include <lualib.h>
#include <weir/host/lua.h>
#include <weir/host/workspace.h>

enum {
    MOST_INSTRUCTIONS = 5000
};

/* A script goes between these, to make an expression that gives what it noted. */
static const char opening[] =
    "(function(script) local trace = 'noted' script(function(...) "
    "for i = 1, select('#', ...) do local v = select(i, ...) "
    "local is_opaque = type(v) == 'table' or type(v) == 'function' "
    "trace = trace .. ' ' .. (is_opaque and type(v) or v ~= v and 'nan' or tostring(v)) end "
    "return ... end, nil, 1, 2) return trace end)(function(note, tostring, ...) ";
static const char closing[] = "\nend)";

/* Makes an error of arithmetic on text, of a field of a string, and of all but a few globals. */
static const char restrictions[] =
    "local strings = getmetatable('') for key in pairs(strings) do strings[key] = nil end "
    "return setmetatable({select = select, type = type, tostring = tostring, ipairs = ipairs, "
    "setmetatable = setmetatable}, {__index = error})";

static weir_span join(const char *before, weir_span text, const char *after) {
    weir_buffer joined = {0};
    weir_buffer_append_text(&joined, before);
    weir_buffer_append_span(&joined, text);
    weir_buffer_append_text(&joined, after);
    return keep(&joined);
}

/* Pushes the function, or the complaint. */
static bool load(lua_State *L, weir_source_kind kind, weir_span text) {
    text = join(kind == WEIR_SOURCE_SCRIPT ? " " : "return ", text, "");
    return luaL_loadbufferx(L, text.data, text.length, "=stock", "t") == LUA_OK;
}

/* What can follow `return` may also be no expression, or several. */
static bool is_lua(lua_State *L, const weir_source *source) {
    return load(L, source->kind, source->text) &&
           (source->kind == WEIR_SOURCE_SCRIPT ||
            load(L, source->kind, join("(", source->text, "\n)")));
}

static int count_lines(weir_span text) {
    int lines = 1;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\n' || text.data[i] == '\r') {
            lines++;
            i += i + 1 < text.length && text.data[i + 1] == (text.data[i] == '\n' ? '\r' : '\n');
        }
    }
    return lines;
}

/* False if the source is not Lua. */
static bool check_rewriting(lua_State *L, const weir_source *source) {
    weir_buffer shown = {0};
    bool is_accepted = weir_lua_show(source, &shown, &error);
    weir_span rewritten = keep(&shown);
    require(is_accepted == is_lua(L, source));
    if (!is_accepted) {
        require(error.line >= 1 && error.line <= count_lines(source->text));
        require_cause();
        return false;
    }
    if (!load(L, source->kind, rewritten)) {
        require_same(rewritten, weir_span_of(lua_tostring(L, -1)));
    }
    require(count_lines(rewritten) == count_lines(source->text));
    return true;
}

/* Whether a token could lead to text that spells a number or a boolean, or to what Weir withholds.
 */
static bool meets_changed_rule(const token *each) {
    const char *text = weir_arena_copy(&scratch, each->text);
    return token_is(each, "..") || strstr(text, "_ENV") || strstr(text, "__gc") ||
           strstr(text, "__mode") ||
           (each->type == TOKEN_STRING &&
            (strpbrk(text, "0123456789") || strstr(text, "true") || strstr(text, "false")));
}

static bool is_ordinary(weir_span script) {
    weir_buffer tokens = {0};
    tokens_scan(script, 1, &tokens);
    const token *each = (const token *)tokens.data;
    while (each->type != TOKEN_END && !meets_changed_rule(each)) {
        each++;
    }
    bool reached_end = each->type == TOKEN_END;
    weir_buffer_free(&tokens);
    return reached_end;
}

static void stop_script(lua_State *L, lua_Debug *place) {
    (void)place;
    luaL_error(L, "too many instructions");
}

static bool run_in_stock(lua_State *L, weir_span expression, weir_span *trace) {
    luaL_requiref(L, LUA_GNAME, luaopen_base, true);
    luaL_requiref(L, LUA_STRLIBNAME, luaopen_string, false);
    if (!load(L, WEIR_SOURCE_VALUE, expression)) {
        return false; /* the script was nested almost too deeply by itself */
    }
    require(luaL_dostring(L, restrictions) == LUA_OK);
    lua_setupvalue(L, -2, 1);
    lua_sethook(L, stop_script, LUA_MASKCOUNT, MOST_INSTRUCTIONS);
    if (lua_pcall(L, 0, 1, 0) != LUA_OK) {
        return false;
    }
    trace->data = lua_tolstring(L, -1, &trace->length);
    return true;
}

/* Since the syntax is right, only a name can be wrong. */
static void check_report(weir_reporter *reporter, const weir_error *reported) {
    (void)reporter;
    error = *reported;
    require(!strstr(error.text, " near "));
    require_cause();
}

static const weir_expression *compile(weir_language *language, const weir_source *source) {
    return language->compile(language, source, &(weir_reporter){.report = check_report});
}

static void check_run(weir_language *language, weir_span text, weir_span expected) {
    const weir_expression *expression =
        compile(language, &(weir_source){.kind = WEIR_SOURCE_VALUE, .text = text});
    require(expression);
    weir_workspace *workspace = weir_workspace_new(weir_system_clock(), &error);
    weir_interpreter *interpreter = language->new_interpreter(language, &error);
    require(workspace && interpreter);
    weir_scope scope = {
        .message = weir_message_new(workspace, &error),
        .time_limit = WEIR_DEFAULT_SCRIPT_TIME,
        .memory_limit = WEIR_DEFAULT_SCRIPT_MEMORY,
    };
    weir_value trace;
    require(interpreter->run(interpreter, expression, &scope, &trace, &error));
    require_same(trace.span, expected);
    interpreter->free(interpreter);
    weir_message_free(scope.message);
    weir_workspace_free(workspace);
}

static void check_compiling(lua_State *L, const weir_source *source) {
    weir_language *language = weir_lua_new(&(weir_lua_options){0}, &error);
    require(language);
    bool is_script = source->kind == WEIR_SOURCE_SCRIPT;
    weir_source declared = *source;
    declared.text = join(is_script ? "local note; " : "", source->text, "");
    weir_span expression = join(opening, source->text, closing);
    weir_span trace;
    if (compile(language, &declared) && is_script && is_ordinary(source->text) &&
        run_in_stock(L, expression, &trace)) {
        check_run(language, expression, trace);
    }
    language->free(language);
}

void fuzz(weir_span input) {
    static const weir_source_kind kinds[] = {WEIR_SOURCE_SCRIPT, WEIR_SOURCE_VALUE,
                                             WEIR_SOURCE_TEST};
    weir_source source = {.kind = take_one_of(&input, kinds), .file = "flow.xml", .line = 1};
    source.text = input;
    lua_State *L = luaL_newstate();
    require(L);
    if (check_rewriting(L, &source)) {
        check_compiling(L, &source);
    }
    lua_close(L);
}
