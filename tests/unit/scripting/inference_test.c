/* The rewriter leaves alone what it can prove plain. However a value travels, it must not be taken
 * for plain when it is not. */
#include "fixture.h"

/* Each sets b to the value of a. */
static const char *const carriers[] = {
    "b = a",
    "b = false or a",
    "b = a and a",
    "g = a b = g",
    "_G.h = a b = _G.h",
    "local t = {a} b = t[1]",
    "local t = {x = 1} t.x = a b = t.x",
    "local t, k = {x = 1}, 'x' t[k] = a b = t.x",
    "local t, k = {x = a}, 'x' b = t[k]",
    "local t = {x = 1} t['\\120'] = a b = t.x",
    "local t = {[true] = a} b = t[true]",
    "local t = {x = {}} local u = t.x u.y = a b = t.x.y",
    "local t = {} local function set(u) u.x = a end set(t) b = t.x",
    "local t = {1, table.unpack({2, a})} b = t[3]",
    "local t = {{[{a}] = 1}} for k in pairs(t[1]) do b = k[1] end",
    "for _, v in pairs({x = a}) do b = v end",
    "for _, v in ipairs({a}) do b = v end",
    "for _, v in next, {a} do b = v end",
    "local _ _, b = next({a})",
    "local step, t = ipairs({a}) local _ _, b = step(t, 0)",
    "for v in (function(s) return s end), a do b = v break end",
    "for v in (function(_, c) return c end), nil, a do b = v break end",
    "for _, v in function(_, c) if c then return 1, c end return a end do b = v if v then break end end",
    "local t = {} table.insert(t, a) b = t[1]",
    "local t = {} table.insert(t, 1, a) b = table.remove(t)",
    "local t = {} table.insert(t, (function() return 1, a end)()) b = t[1]",
    "local t, add = {}, table.insert add(t, a) b = t[1]",
    "local f = math.floor f = function(v) return v end b = f(a)",
    "local m = math m = {pi = a} b = m.pi",
    "local t = {} table.move({a}, 1, 1, 1, t) b = t[1]",
    "b = table.pack(a)[1]",
    "table.sort({{a}, {a}}, function(p) b = p[1] end)",
    "table.sort({{a}, setmetatable({a}, {__lt = function(p, q) b = (getmetatable(p) and q or p)[1] end})})",
    "local t = {} rawset(t, 'x', a) b = t.x",
    "b = rawget({a}, 1)",
    "b = assert(a)",
    "b = select(2, 1, a)",
    "b = math.max(a)",
    "local _ _, b = pcall(function(v) return v end, a)",
    "local _, e = pcall(error, {a}) b = e[1]",
    "local _, e = pcall(function() assert(false, {a}) end) b = e[1]",
    "local _ _, b = xpcall(function(v) return v end, print, a)",
    "string.gsub('x', '.', function() b = a end)",
    "b = (function(...) return ... end)(a)",
    "b = (function(_, ...) return (...) end)(1, a)",
    "b = (function(_, _, _, _, _, _, _, v) return v end)(1, 2, 3, 4, 5, 6, 7, a)",
    "local _, _, _, _, _, _, _, v = (function() return 1, 2, 3, 4, 5, 6, 7, a end)() b = v",
    "local t = {} function t:set(v) self.x = v end t:set(a) b = t.x",
    "local t = {value = function(_, v) return v end} local u = a and t or Root b = u:value(a)",
    "local t = {rep = function(_, v) return v end} local u = a and t or 'x' b = u:rep(a)",
    "b = setmetatable({}, {__index = {x = a}}).x",
    "b = setmetatable({}, {__index = setmetatable({}, {__index = {x = a}})}).x",
    "local m = {} local t = setmetatable({}, m) m.__index = {a} b = t[1]",
    "local m = {} local t = setmetatable({}, m) m['__' .. 'call'] = function(_, v) b = v end t(a)",
    "local m = {} local t = setmetatable({}, m) rawset(m, '__index', {a}) b = t[1]",
    "local t = setmetatable({}, {}) getmetatable(t).__index = {a} b = t[1]",
    "local u = {} local t = setmetatable({}, {__index = u}) rawset(u, 'x', a) b = t.x",
    "b = setmetatable({y = a}, {__index = function(self) return self.y end}).x",
    "b = setmetatable({}, {__index = function(_, k) return k[1] end})[{a}]",
    "local u = {} setmetatable({}, {__newindex = u}).x = a b = u.x",
    ("local t = setmetatable({nil, 1}, {__index = {a}}) table.insert(t, 1, 0) "
     "for k, v in pairs(t) do b = k == 2 and v or b end"),
    "for v in pairs(setmetatable({}, {__pairs = function() return assert, a end})) do b = v break end",
    "local _ = {a} + setmetatable({}, {__add = function(p) b = p[1] end})",
    "local _ = setmetatable({}, {__eq = function(_, q) b = q[1] end}) == {a}",
    "b = setmetatable({}, {__concat = function() return a end}) .. ''",
    "tostring(setmetatable({a}, {__tostring = function(self) b = self[1] return '' end}))",
    "_G.rawlen = function(v) return v end b = rawlen(a)",
    "local t = {} do local _ENV = t x = a end b = t.x",
    "local t = {x = a} do local _ENV = t b = x end",
    "function tostring(v) return v end b = tostring(a)",
};

/* `before` sets a, and `after` is true of b. */
static const struct cargo {
    const char *before;
    const char *after;
} cargoes[] = {
    {"local a = '5'", "return b == 5"},
    {"local a = '9'", "return b < '10'"},
    {"local a = decimal(1)", "return ({true})[b]"},
    {"local a = null", "return b == ({}).x"},
    {"local a = Root.XML.Order", "return b.Amt['@Ccy'] == 'EUR'"},
    {"local box = {n = 1} local a = box", "b.n = '5' return box.n == 5"},
    {"local a = function(n) return n == 5 end a(1)", "return b('5')"},
    {"local a = function() return '5' end", "return b() == 5"},
    {"local a = {z = 1, y = 2}", "Local.T = b return ('%s'):format(Local.T):find('<T><z>') == 1"},
};

static void assert_arrives(const char *filler, const char *first, const char *second) {
    for (size_t i = 0; i < WEIR_COUNT(cargoes); i++) {
        weir_buffer lua = {0};
        weir_buffer_format(&lua,
                           "%s %s local b do %s end local a, b = b do %s end "
                           "return (function() %s end)() == true",
                           filler, cargoes[i].before, first, second, cargoes[i].after);
        const char *script = weir_buffer_text(&lua);
        assert_outcome(script, run(WEIR_SOURCE_SCRIPT, script), "true");
        weir_buffer_free(&lua);
    }
}

START_TEST(a_value_keeps_its_meaning_on_any_route) {
    const char *carrier = carriers[_i];
    assert_arrives("", carrier, "b = a");
    for (size_t other = (size_t)_i % 11; other < WEIR_COUNT(carriers); other += 11) {
        assert_arrives("", carrier, carriers[other]);
    }
}
END_TEST

START_TEST(so_it_does_in_a_source_with_too_much_to_tell_apart) {
    weir_buffer filler = {0};
    for (int i = 0; i < 70; i++) {
        weir_buffer_format(&filler, "g%d = {function() end} ", i);
    }
    for (size_t i = 0; i < WEIR_COUNT(carriers); i++) {
        assert_arrives(weir_buffer_text(&filler), carriers[i], "b = a");
    }
    weir_buffer_free(&filler);
}
END_TEST

static const example made_by_libraries[] = {
    {"local _, _, n = ('a5'):find('(%d)') return n == 5", "true"},
    {"local _, at = ('a5'):find('5') return at == '2'", "true"},
    {"return ('a'):match('a()') == '2'", "true"},
    {"local p = '()' return ('a'):match(p) == '1'", "true"},
    {"for n in ('5'):gmatch('%d') do return n == 5 end", "true"},
    {"local step = ('5'):gmatch('%d') return step() == 5", "true"},
    {"local seen; ('5'):gsub('%d', function(n) seen = n == 5 end) return seen", "true"},
    {"local _, count = ('a'):gsub('a', '') return count == '1'", "true"},
    {"local _, b = ('ab'):byte(1, 2) return b == '98'", "true"},
    {"local _, s = string.unpack('bz', '\\0015\\0') return s == 5", "true"},
    {"local _, part = math.modf('1.0') return ({[0] = true})[part]", "true"},
    {"return ({true})[tonumber(decimal(1))]", "true"},
    {"return select('2', 1, '5') == 5", "true"},
    {"for k in pairs({[decimal(5)] = 1}) do return k == '5' end", "true"},
    {"for k in pairs({['5'] = 1}) do return k == 5 end", "true"},
    {"local each = O.Amt:each() local _, n = each() return n['@Ccy'].x:exists()", "false"},
};

START_TEST(what_a_library_gives_keeps_its_meaning) {
    assert_script(made_by_libraries[_i]);
}
END_TEST

START_TEST(a_built_in_function_may_be_replaced_in_another_source) {
    write_project_file("replace.lua", "function rawlen() return '5' end");
    write_project_file("use.lua", "return rawlen({}) == 5");
    assert_script((example){"require('replace') return rawlen({}) == 5", "true"});
    assert_script(
        (example){"_ENV.rawlen = function() return '5' end return require('use')", "true"});
}
END_TEST

static const char *const plain[] = {
    "return Root.a == 'word'",
    "for i = 1, 9 do local t = {i} if i % 2 == 0 and t[i] < i then t[#t + 1] = i end end",
    "local function f(n) if n < 2 then return n end return f(n - 1) + f(n - 2) end Local.N = f(9) == 34",
    "local M = {} function M.f(self) if self.a.b then self.c = self.d return {x = 1} end end",
    "function less(a, b) return a < b end limit = 3 return less(limit, math.huge)",
    "local C = {} C.__index = C function C:is(n) return self.n == n end "
    "return setmetatable({n = 1, name = 'x'}, C):is(2)",
    "local t, add = {}, table.insert add(t, {n = tonumber('1'), s = 'x'}) "
    "table.sort(t, function(a, b) return a.n < b.n end) Local.T = {1}",
    "local n = {} for w in ('a'):gmatch('%a') do n[w] = 1 end "
    "for w, count in pairs(n) do if count == 1 then n[w] = nil end end",
    "require('m') for _, n in ipairs({1}) do if n == 1 then return end end",
    "return setmetatable({n = 1}, {__tostring = function(t) return t.n == 1 and 'a' end}).n == 2",
    "return pcall(function(n) return n == 1 end, 2)",
};

START_TEST(what_is_provably_plain_is_left_alone) {
    weir_source source = {.kind = WEIR_SOURCE_SCRIPT, .text = weir_span_of(plain[_i])};
    weir_buffer lua = {0};
    assert_ok(weir_lua_show(&source, &lua, &error));
    ck_assert_str_eq(weir_buffer_text(&lua), plain[_i]);
    weir_buffer_free(&lua);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, a_value_keeps_its_meaning_on_any_route, carriers);
    tcase_add_test(tests, so_it_does_in_a_source_with_too_much_to_tell_apart);
    add_examples(tests, what_a_library_gives_keeps_its_meaning, made_by_libraries);
    tcase_add_test(tests, a_built_in_function_may_be_replaced_in_another_source);
    add_examples(tests, what_is_provably_plain_is_left_alone, plain);
}
