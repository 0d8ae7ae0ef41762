/* What the Lua half of `weir test` drives: a project, and a sandbox for each run of a test. */
#ifndef WEIR_APP_TESTING_STAGE_H
#define WEIR_APP_TESTING_STAGE_H

#include "loaded_project.h"

#include <lua.h>
#include <pthread.h>
#include <weir/host/sandbox.h>

#define STAGE_OF(pointer, member) ((stage *)((char *)(pointer)-offsetof(stage, member)))

typedef struct stage {
    loaded_project loaded;
    weir_fake_clock clock;
    weir_sandbox *sandbox;

    lua_State *caller; /* that is waiting for the flows, and on which hooks run; or NULL */
    weir_observer observer;
    weir_listener listener;
    lua_Integer attempts;

    weir_log log;
    pthread_mutex_t log_lock; /* the store's thread may write too */
    weir_buffer log_text;

    weir_workspace *workspace; /* for the expressions of tests */
    weir_interpreter *interpreter;
} stage;

static inline stage *stage_of_call(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

/* Raises the error's text, with no place in front. */
static inline int raise_error(lua_State *lua, const weir_error *error) {
    lua_pushstring(lua, error->text);
    return lua_error(lua);
}

/* hooks.c: the options by which a sandbox calls the functions of the table `native.hooks`. */
#define HOOKS_KEY "weir.hooks"
weir_sandbox_options hooks_attach(stage *self);

/* values.c */
void push_span(lua_State *lua, weir_span span);
weir_span check_span(lua_State *lua, int index);
int native_encode(lua_State *lua);
int native_decode(lua_State *lua);
int native_printable(lua_State *lua);
int native_evaluate(lua_State *lua);

/* native.c: pushes the module. */
void push_native(lua_State *lua, stage *self);

#endif
