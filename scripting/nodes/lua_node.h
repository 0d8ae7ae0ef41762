/* A node type that a *.node.lua file defines. docs/custom-nodes.md describes the file.
 *
 * The file is compiled twice. Whole, it runs once, at load, and gives the descriptor. With the
 * descriptor cut down to its function, it runs for each message, so that nothing is carried from
 * one to the next and no message pays for building the descriptor. */
#ifndef WEIR_SCRIPTING_LUA_NODE_H
#define WEIR_SCRIPTING_LUA_NODE_H

#include "compiler/program.h"

#include <weir/node.h>

enum {
    MOST_PROPERTIES = 64,
    MOST_TERMINALS = 64,
};

/* What Weir adds to an input's properties, as the last. */
#define POLL_PROPERTY "poll"

typedef struct lua_node_type {
    weir_node_type type;
    weir_terminal terminals[MOST_TERMINALS + 1];
    weir_property properties[MOST_PROPERTIES + 1];
    bool is_number[MOST_PROPERTIES]; /* bound as text, and read as a decimal */
    size_t property_count;
    const weir_expression *program; /* gives the function, and has its line */
} lua_node_type;

typedef struct lua_setting {
    union {
        bool boolean;
        int choice;
        int64_t integer;
        const char *text;
        const weir_template *pattern;
        const weir_expression *expression;
    } bound;
    bool has_value;
} lua_setting;

typedef struct lua_node_config {
    const lua_node_type *of;
    lua_setting settings[]; /* one for each property */
} lua_node_config;

/* For an error about what the function returned. */
static inline void lua_node_locate(const lua_node_type *type, weir_error *error) {
    weir_error_locate(error, type->program->chunks->file, type->program->chunks->line);
}

/* load.c: NULL after reporting why. The type lives as long as the compiler's arena. */
const weir_node_type *lua_node_load(weir_language *language, compiler *owner, const char *file,
                                    weir_reporter *reporter);

/* descriptor.c: reads the table on top of the stack into the type. Raises a Lua error. */
void lua_node_describe(struct lua_State *L, lua_node_type *described, weir_arena *arena);

/* call.c */
bool lua_node_configure(weir_setup *setup, void *config, weir_error *error);

/* Calls the node's function with its properties and the argument, which may be NULL. The result
 * lasts as weir_evaluate()'s does. */
bool lua_node_call(weir_context *context, const lua_node_config *config, weir_message *message,
                   const weir_value *argument, weir_value *result, weir_error *error);

bool lua_node_process(weir_context *context, const void *config, weir_message *message,
                      weir_error *error);

/* input.c: gives the type the functions and state of an input. */
void lua_node_make_input(weir_node_type *type);

#endif
