#include "machine/interpreter.h"

#include "library/globals.h"
#include "machine/budget.h"
#include "machine/failures.h"
#include "machine/helpers.h"
#include "tree/nodes.h"
#include "tree/values.h"

#include <stdlib.h>

enum {
    HANDLER_INDEX = 1,                    /* stays at the bottom of each thread's stack */
    NESTING_STACK_SIZE = 4 * 1024 * 1024, /* well inside any thread's C stack */
};

/* Runs a step that can fail only for want of memory. */
static bool set_up(machine *self, lua_CFunction step, const void *argument, weir_error *error) {
    lua_pushcfunction(self->main, step);
    lua_pushlightuserdata(self->main, (void *)argument);
    bool ok = lua_pcall(self->main, 1, 0, 0) == LUA_OK;
    lua_settop(self->main, 0);
    return ok || weir_fail_memory(error);
}

static int open_machine(lua_State *L) {
    for (int slot = SLOT_GLOBALS; slot < SLOT_FIRST_CHUNK; slot++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, LUA_REGISTRYINDEX, slot);
    }
    lua_newtable(L);
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_THREADS);
    globals_open(L);
    return 0;
}

static int add_thread(lua_State *L) {
    machine *self = machine_of(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_THREADS);
    lua_State *thread = lua_newthread(L);
    lua_rawseti(L, -2, (lua_Integer)self->depth + 1);
    lua_pushcfunction(thread, script_handle_error);
    self->threads[self->depth] = thread;
    return 0;
}

static void load_chunk(lua_State *L, const chunk *code) {
    if (luaL_loadbufferx(L, code->bytecode.data, code->bytecode.length, code->file, "b") !=
        LUA_OK) {
        lua_error(L);
    }
    int count = 0;
    for (; script_helpers[count].name; count++) {
        luaL_checkstack(L, 1, NULL);
        lua_pushcfunction(L, script_helpers[count].func);
    }
    lua_call(L, count, 1);
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_FIRST_CHUNK + code->number);
}

/* The program's own chunk comes last, since its presence stands for all. */
static int load_program(lua_State *L) {
    const weir_expression *program = lua_touserdata(L, 1);
    for (const chunk *module = program->chunks->next; module; module = module->next) {
        load_chunk(L, module);
    }
    load_chunk(L, program->chunks);
    return 0;
}

static bool check_nesting(machine *self, weir_error *error) {
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (self->depth == 0) {
        self->stack_base = frame;
    }
    return (self->depth < DEEPEST_RUN && self->stack_base - frame < NESTING_STACK_SIZE) ||
           weir_fail(error, WEIR_ERROR_LIMIT,
                     "scripts are nested too deeply: %zu are waiting in propagate", self->depth);
}

/* Returns the thread for a run, with the program's function on its stack. */
static lua_State *prepare(machine *self, const weir_expression *program, weir_error *error) {
    if (!check_nesting(self, error) ||
        (!self->threads[self->depth] && !set_up(self, add_thread, NULL, error))) {
        return NULL;
    }
    lua_State *L = self->threads[self->depth];
    while (lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_FIRST_CHUNK + program->chunks->number) ==
           LUA_TNIL) {
        lua_pop(L, 1);
        if (!set_up(self, load_program, program, error)) {
            return NULL;
        }
    }
    return L;
}

/* For a run with steps in C that can fail, and so belong inside the protected call. */
static int call_in_steps(lua_State *L) {
    const weir_expression *program = machine_of(L)->run->program;
    if (program->needs_own_globals) {
        globals_push_own(L);
    } else {
        lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_GLOBALS);
    }
    lua_call(L, 1, 1);
    return program->sequel ? program->sequel->run(L, program->sequel) : 1;
}

static int call_program(lua_State *L, const weir_expression *program) {
    if (program->needs_own_globals || program->sequel) {
        lua_pushcfunction(L, call_in_steps);
        lua_insert(L, -2);
    } else {
        lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_GLOBALS);
    }
    return lua_pcall(L, 1, 1, HANDLER_INDEX);
}

static int refuse_test_result(lua_State *L) {
    script_fail(
        L, "a test must give true, false or nil, but this gives %s; compare it, or use :exists()",
        script_describe(L, 1));
}

static int keep_value(lua_State *L) {
    machine *self = machine_of(L);
    weir_value *result = lua_touserdata(L, 2);
    char digits[DECIMAL_TEXT_SIZE];
    weir_buffer_clear(&self->result);
    if (lua_islightuserdata(L, 1)) {
        weir_field field = node_at(L, 1).field;
        *result = weir_field_value(field);
        if (result->kind == WEIR_VALUE_NONE) {
            script_check(L, weir_field_serialize(field, NULL, &self->result, &self->failure));
            *result = weir_text_value(WEIR_SPAN(""));
        }
    } else if (!value_from_lua(L, 1, digits, result)) {
        script_fail(L, "the expression gives %s, which is not a value", script_describe(L, 1));
    }
    if (value_has_span(*result)) {
        weir_buffer_append_span(&self->result, result->span);
        script_check(L, weir_buffer_check(&self->result, &self->failure));
        result->span = weir_buffer_span(&self->result);
    }
    return 0;
}

/* Takes what the program returned. Gives a status of Lua's. */
static int take_result(lua_State *L, weir_source_kind kind, weir_value *result) {
    int type = lua_type(L, -1);
    if (type == LUA_TBOOLEAN) {
        *result = weir_boolean_value(lua_toboolean(L, -1));
        return LUA_OK;
    }
    if (kind == WEIR_SOURCE_SCRIPT || (kind == WEIR_SOURCE_TEST && type == LUA_TNIL)) {
        *result = weir_boolean_value(kind == WEIR_SOURCE_SCRIPT);
        return LUA_OK;
    }
    lua_pushcfunction(L, kind == WEIR_SOURCE_TEST ? refuse_test_result : keep_value);
    lua_insert(L, -2);
    lua_pushlightuserdata(L, result);
    return lua_pcall(L, 2, 0, HANDLER_INDEX);
}

/* Lua calls no handler when it runs out of memory, or of C stack while handling an error. */
static void explain(machine *self, int status, weir_error *error) {
    if (!self->run->ended && status == LUA_ERRMEM) {
        budget_explain_memory(self);
    } else if (!self->run->ended && status == LUA_ERRERR) {
        weir_error_set(&self->failure, WEIR_ERROR_LIMIT, "stack overflow");
    }
    *error = self->failure;
}

static bool execute(machine *self, lua_State *L, weir_value *result, weir_error *error) {
    const weir_expression *program = self->run->program;
    self->failure.code[0] = '\0';
    budget_open(self, L);
    int status = call_program(L, program);
    if (status == LUA_OK) {
        status = take_result(L, program->kind, result);
    }
    budget_close(self, L);
    lua_settop(L, HANDLER_INDEX);
    if (status != LUA_OK || self->run->ended) {
        explain(self, status, error);
        weir_buffer_clear(&self->scratch);
        return false;
    }
    return true;
}

static bool run_program(weir_interpreter *interpreter, const weir_expression *program,
                        const weir_scope *scope, weir_value *result, weir_error *error) {
    machine *self = (machine *)interpreter;
    lua_State *L = prepare(self, program, error);
    script_run run = {.program = program, .scope = scope, .generation = node_next_generation(self)};
    script_run *outer = self->run;
    self->run = &run;
    self->depth++;
    bool ok = L && execute(self, L, result, error);
    self->depth--;
    self->run = outer;
    if (!ok && !run.failed_downstream) {
        weir_error_locate(error, program->chunks->file, program->chunks->line);
    }
    if (!outer) {
        budget_tidy(self);
    }
    return ok;
}

static void free_machine(weir_interpreter *interpreter) {
    machine *self = (machine *)interpreter;
    if (self->main) {
        lua_close(self->main);
    }
    blocks_free_spares(&self->blocks);
    if (self->watch.owner) {
        watchdog_remove(&self->watch);
    }
    weir_buffer_free(&self->scratch);
    weir_buffer_free(&self->result);
    free(self);
}

weir_interpreter *interpreter_new(const weir_lua_options *options, watchdog *timer,
                                  weir_error *error) {
    machine *self = weir_allocated(calloc(1, sizeof *self), error);
    if (!self) {
        return NULL;
    }
    self->interface = (weir_interpreter){.run = run_program, .free = free_machine};
    self->options = options;
    self->memory_ceiling = SIZE_MAX;
    self->main = weir_allocated(lua_newstate(budget_allocate, self), error);
    if (self->main) {
        *(machine **)lua_getextraspace(self->main) = self;
    }
    if (!self->main || !set_up(self, open_machine, NULL, error) ||
        !watchdog_add(timer, &self->watch, error)) {
        free_machine(&self->interface);
        return NULL;
    }
    return &self->interface;
}
