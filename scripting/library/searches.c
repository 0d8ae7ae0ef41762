/* string.find, match, gmatch and gsub, as Lua's manual has them, on Weir's matcher. */
#include "library/libraries.h"
#include "library/pattern.h"

/* The first upvalue of gmatch's iterator. The others keep its texts alive. */
typedef struct match_cursor {
    weir_span subject;
    weir_span pattern;
    size_t offset;
    bool has_matched;
} match_cursor;

enum {
    REPLACEMENT_ARGUMENT = 3
};

static void start_matcher(matcher *self, lua_State *L, weir_span subject, weir_span pattern) {
    self->L = L;
    self->subject = subject;
    self->pattern = pattern;
}

/* The offset of the position that the third argument gives, which may be past the end. */
static size_t start_offset(lua_State *L, size_t length) {
    lua_Integer position = library_optional_integer(L, 3, 1);
    if (position > 0) {
        return (size_t)position - 1;
    }
    return position == 0 || position < -(lua_Integer)length ? 0 : length - (size_t)-position;
}

/* The first match from an offset on; no data if there is none. It cannot be an empty one right
 * where the previous match ended. */
static weir_span search(matcher *self, size_t offset, bool is_anchored, bool follows_match) {
    for (size_t at = offset; at <= self->subject.length; at++) {
        const char *start = self->subject.data + at;
        const char *end = pattern_match(self, start);
        if (end && !(follows_match && end == self->subject.data + offset)) {
            return (weir_span){start, (size_t)(end - start)};
        }
        if (is_anchored) {
            break;
        }
    }
    return (weir_span){0};
}

static size_t offset_after(const matcher *self, weir_span match) {
    return (size_t)(match.data - self->subject.data) + match.length;
}

/* A pattern with no captures has the whole match as its first. */
static void push_capture(const matcher *self, int index, weir_span match) {
    if (index >= self->capture_count) {
        if (index > 0) {
            script_fail(self->L, "invalid capture index %%%d in replacement string", index + 1);
        }
        script_push_span(self->L, match);
        return;
    }
    const capture *wanted = &self->captures[index];
    if (!wanted->end) {
        script_fail(self->L, "unfinished capture");
    }
    if (wanted->is_position) {
        lua_pushinteger(self->L, wanted->start - self->subject.data + 1);
    } else {
        lua_pushlstring(self->L, wanted->start, (size_t)(wanted->end - wanted->start));
    }
}

static int push_captures(const matcher *self, weir_span match, int fewest) {
    int count = self->capture_count > fewest ? self->capture_count : fewest;
    luaL_checkstack(self->L, count, "too many captures");
    for (int i = 0; i < count; i++) {
        push_capture(self, i, match);
    }
    return count;
}

/* ---- find, match and gmatch ---- */

static bool is_plain(weir_span pattern) {
    for (size_t at = 0; at < pattern.length; at += strlen(pattern.data + at) + 1) {
        if (strpbrk(pattern.data + at, "^$*+?.([%-")) {
            return false;
        }
    }
    return true;
}

static weir_span search_once(matcher *self, lua_State *L, bool may_be_plain) {
    weir_span subject = script_check_text(L, 1);
    weir_span pattern = script_check_text(L, 2);
    size_t offset = start_offset(L, subject.length);
    bool literally = may_be_plain && (lua_toboolean(L, 4) || is_plain(pattern));
    bool is_anchored = !literally && weir_span_skip(&pattern, "^");
    start_matcher(self, L, subject, pattern);
    if (!literally || offset > subject.length) {
        return search(self, offset, is_anchored, false);
    }
    self->capture_count = 0;
    weir_span rest = weir_span_after(subject, offset);
    return (weir_span){memmem(rest.data, rest.length, pattern.data, pattern.length),
                       pattern.length};
}

static int find(lua_State *L) {
    matcher self;
    weir_span found = search_once(&self, L, true);
    if (!found.data) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, found.data - self.subject.data + 1);
    lua_pushinteger(L, (lua_Integer)offset_after(&self, found));
    return 2 + push_captures(&self, found, 0);
}

static int match(lua_State *L) {
    matcher self;
    weir_span found = search_once(&self, L, false);
    if (!found.data) {
        lua_pushnil(L);
        return 1;
    }
    return push_captures(&self, found, 1);
}

static int next_match(lua_State *L) {
    match_cursor *at = lua_touserdata(L, lua_upvalueindex(1));
    matcher self;
    start_matcher(&self, L, at->subject, at->pattern);
    weir_span found = search(&self, at->offset, false, at->has_matched);
    if (!found.data) {
        return 0;
    }
    at->offset = offset_after(&self, found);
    at->has_matched = true;
    return push_captures(&self, found, 1);
}

static int match_all(lua_State *L) {
    match_cursor start = {.subject = script_check_text(L, 1)};
    start.offset = start_offset(L, start.subject.length);
    start.pattern = script_check_text(L, 2);
    *(match_cursor *)lua_newuserdatauv(L, sizeof start, 0) = start;
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, next_match, 3);
    return 1;
}

/* ---- gsub ---- */

static void add_expansion(const matcher *self, weir_span found, luaL_Buffer *result) {
    weir_span rest = script_to_span(self->L, REPLACEMENT_ARGUMENT);
    weir_span literal;
    while (weir_span_split(rest, '%', &literal, &rest)) {
        luaL_addlstring(result, literal.data, literal.length);
        int escaped = rest.length > 0 ? rest.data[0] : 0;
        if (escaped == '%') {
            luaL_addchar(result, '%');
        } else if (escaped == '0') {
            luaL_addlstring(result, found.data, found.length);
        } else if (escaped >= '1' && escaped <= '9') {
            push_capture(self, escaped - '1', found);
            luaL_addvalue(result);
        } else {
            script_fail(self->L, "invalid use of '%%' in replacement string");
        }
        rest = weir_span_after(rest, 1);
    }
    luaL_addlstring(result, literal.data, literal.length);
}

static void add_replacement(const matcher *self, weir_span found, luaL_Buffer *result) {
    lua_State *L = self->L;
    if (lua_isfunction(L, REPLACEMENT_ARGUMENT)) {
        lua_pushvalue(L, REPLACEMENT_ARGUMENT);
        lua_call(L, push_captures(self, found, 1), 1);
    } else if (lua_istable(L, REPLACEMENT_ARGUMENT)) {
        push_capture(self, 0, found);
        lua_gettable(L, REPLACEMENT_ARGUMENT);
    } else {
        add_expansion(self, found, result);
        return;
    }
    number_decimal_to_text(L, -1);
    if (!lua_toboolean(L, -1)) {
        lua_pop(L, 1);
        luaL_addlstring(result, found.data, found.length);
    } else if (lua_isstring(L, -1)) {
        luaL_addvalue(result);
    } else {
        script_fail(L, "invalid replacement value (%s)", script_describe(L, lua_gettop(L)));
    }
}

static int substitute(lua_State *L) {
    weir_span subject = script_check_text(L, 1);
    weir_span pattern = script_check_text(L, 2);
    number_decimal_to_text(L, REPLACEMENT_ARGUMENT);
    luaL_argexpected(L,
                     lua_isstring(L, REPLACEMENT_ARGUMENT) ||
                         lua_isfunction(L, REPLACEMENT_ARGUMENT) ||
                         lua_istable(L, REPLACEMENT_ARGUMENT),
                     REPLACEMENT_ARGUMENT, "string/function/table");
    lua_Integer most = library_optional_integer(L, 4, LUA_MAXINTEGER);
    bool is_anchored = weir_span_skip(&pattern, "^");
    most = is_anchored && most > 1 ? 1 : most;

    matcher self;
    start_matcher(&self, L, subject, pattern);
    luaL_Buffer result;
    luaL_buffinit(L, &result);
    size_t offset = 0;
    lua_Integer count = 0;
    for (weir_span found;
         count < most && (found = search(&self, offset, is_anchored, count > 0)).data; count++) {
        luaL_addlstring(&result, subject.data + offset,
                        (size_t)(found.data - subject.data) - offset);
        add_replacement(&self, found, &result);
        offset = offset_after(&self, found);
    }
    luaL_addlstring(&result, subject.data + offset, subject.length - offset);
    luaL_pushresult(&result);
    lua_pushinteger(L, count);
    return 2;
}

void library_add_searches(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"find", find}, {"match", match}, {"gmatch", match_all}, {"gsub", substitute}, {NULL, NULL},
    };
    pattern_prepare();
    luaL_setfuncs(L, functions, 0);
}
