/* A Lua state with its limits, and the run that it is in: what every C function that scripts call
 * needs. A function that takes a lua_State reports failure by raising a Lua error, so it must own
 * nothing that would need freeing; the machine's scratch buffer is for that. */
#ifndef WEIR_SCRIPTING_MACHINE_H
#define WEIR_SCRIPTING_MACHINE_H

#include "compiler/program.h"
#include "machine/blocks.h"
#include "machine/watchdog.h"

#include <lauxlib.h>
#include <weir/host/lua.h>

enum {
    DEEPEST_RUN = 256
};

/* Integer keys in Lua's registry. luaL_ref() would take the same ones, and is never used. */
typedef enum registry_slot {
    SLOT_GLOBALS = LUA_RIDX_LAST + 1,
    SLOT_GLOBALS_METATABLE,
    SLOT_DECIMAL_METATABLE,
    SLOT_PLACE_METATABLE,
    SLOT_RECEIVER_METATABLE,
    SLOT_PROPERTIES_METATABLE,
    SLOT_NULL,
    SLOT_FIELD_ORDERS,
    SLOT_THREADS,
    SLOT_FIRST_CHUNK, /* plus the chunk's number */
} registry_slot;

typedef struct script_run {
    const weir_expression *program;
    const weir_scope *scope;
    uint32_t generation; /* marks this run's nodes */
    int64_t time_limit;
    size_t memory_limit;
    size_t memory_before; /* what Lua held when the run began */
    size_t edits_before;
    bool ended;             /* the machine's failure is final: no more of the script will run */
    bool failed_downstream; /* that failure came from propagate, and is passed on untouched */
} script_run;

typedef struct machine {
    weir_interpreter interface;
    const weir_lua_options *options;
    watch watch;
    lua_State *main; /* sets things up, and runs no script */

    /* Each level of nested runs has a thread, and so its own allowance of C calls. */
    lua_State *threads[DEEPEST_RUN];
    size_t depth;
    uintptr_t stack_base; /* the C frame of the outermost run */
    script_run *run;
    uint32_t generation;

    block_store blocks;
    size_t memory;
    size_t memory_ceiling;
    size_t memory_at_rest; /* after the last full collection between runs */
    bool memory_refused;

    weir_buffer scratch;
    weir_buffer result;
    weir_error failure; /* the last one raised from C in this run, if it has a code */
} machine;

static inline machine *machine_of(lua_State *L) {
    return *(machine **)lua_getextraspace(L);
}

static inline weir_error *script_failure(lua_State *L) {
    return &machine_of(L)->failure;
}

/* For the time or a random value, just made: a replay puts the recorded one in its place. */
static inline void script_draw(lua_State *L, const char *kind, void *value, size_t size) {
    const script_run *run = machine_of(L)->run;
    if (run && run->scope->draw) {
        run->scope->draw(run->scope, kind, value, size);
    }
}

/* Emptied, and good until the next call into Lua code. */
static inline weir_buffer *script_scratch(lua_State *L) {
    weir_buffer_clear(&machine_of(L)->scratch);
    return &machine_of(L)->scratch;
}

#endif
