/* Seeded programs that touch no numeral text must give the same result here as in stock Lua. The
 * generators are Lua, in generators.lua, and run in stock Lua too. */
#include "fixture.h"

#include <lauxlib.h>
#include <lualib.h>

static const struct {
    const char *generator;
    int programs;
} families[] = {{"program", 400}, {"patterns", 150}, {"tables", 100}};

static int count_lines(const char *text) {
    int count = 0;
    for (; (text = strchr(text, '\n')) != NULL; text++) {
        count++;
    }
    return count;
}

static void assert_lines_kept(const char *program) {
    weir_source source = {.kind = WEIR_SOURCE_VALUE, .text = weir_span_of(program)};
    weir_buffer shown = {0};
    assert_ok(weir_lua_show(&source, &shown, &error));
    ck_assert_int_eq(count_lines(weir_buffer_text(&shown)), count_lines(program));
    weir_buffer_free(&shown);
}

static void compare_with_stock(lua_State *L, const char *generator, int seed) {
    lua_getfield(L, 1, generator);
    lua_pushinteger(L, seed);
    ck_assert_msg(lua_pcall(L, 1, 1, 0) == LUA_OK, "%s", lua_tostring(L, -1));
    const char *program = lua_tostring(L, -1);
    ck_assert_msg(luaL_dostring(L, lua_pushfstring(L, "return %s", program)) == LUA_OK, "%s %d: %s",
                  generator, seed, lua_tostring(L, -1));
    const char *expected = lua_tostring(L, -1);
    const char *outcome = run(WEIR_SOURCE_VALUE, program);
    ck_assert_msg(outcome, "%s %d: line %d: %s", generator, seed, error.line, error.text);
    size_t same = 0;
    while (outcome[same] != '\0' && outcome[same] == expected[same]) {
        same++;
    }
    ck_assert_msg(outcome[same] == expected[same], "%s %d: at byte %zu, '%.80s' is not '%.80s'",
                  generator, seed, same, outcome + same, expected + same);
    assert_lines_kept(program);
    lua_settop(L, 1);
}

START_TEST(ordinary_lua_means_the_same) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    ck_assert_msg(luaL_dofile(L, GENERATORS) == LUA_OK, "%s", lua_tostring(L, -1));
    for (int seed = 1; seed <= families[_i].programs; seed++) {
        compare_with_stock(L, families[_i].generator, seed);
    }
    lua_close(L);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, ordinary_lua_means_the_same, families);
}
