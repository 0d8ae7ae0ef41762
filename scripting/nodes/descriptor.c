/* Reading the table that a *.node.lua file returns. Each step takes its table from the top of the
 * stack, and leaves the stack as it was. */
#include "nodes/lua_node.h"

#include "tree/field_order.h"
#include "tree/values.h"

#include <weir/text.h>

typedef struct reading {
    lua_State *L;
    weir_arena *arena;
    lua_node_type *node;
    const char *place; /* what is being read, for errors */
} reading;

static const struct {
    const char *name;
    weir_property_type type;
} property_types[] = {
    {"text", WEIR_PROPERTY_TEXT},
    {"number", WEIR_PROPERTY_TEXT},
    {"integer", WEIR_PROPERTY_INTEGER},
    {"boolean", WEIR_PROPERTY_BOOLEAN},
    {"duration", WEIR_PROPERTY_DURATION},
    {"size", WEIR_PROPERTY_SIZE},
    {"choice", WEIR_PROPERTY_CHOICE},
    {"template", WEIR_PROPERTY_TEMPLATE},
    {"expression", WEIR_PROPERTY_EXPRESSION},
    {"test", WEIR_PROPERTY_TEST},
};

/* ---- Fields ---- */

static void *allocated(const reading *self, void *block) {
    script_check(self->L, weir_allocated(block, script_failure(self->L)) != NULL);
    return block;
}

/* Pops a text or a number. */
static const char *pop_text(const reading *self) {
    luaL_tolstring(self->L, -1, NULL);
    const char *copy = allocated(self, weir_arena_copy(self->arena, script_to_span(self->L, -1)));
    lua_pop(self->L, 2);
    return copy;
}

static void expect(const reading *self, bool holds, const char *what, const char *wanted) {
    if (!holds) {
        script_fail(self->L, "%s: %s must be %s, not %s", self->place, what, wanted,
                    script_describe(self->L, lua_gettop(self->L)));
    }
}

/* Pushes the field, unless it is nil. */
static bool push_field(const reading *self, const char *name) {
    bool is_there = lua_getfield(self->L, -1, name) != LUA_TNIL;
    lua_pop(self->L, is_there ? 0 : 1);
    return is_there;
}

static const char *text_field(const reading *self, const char *name) {
    if (!push_field(self, name)) {
        return NULL;
    }
    expect(self, lua_type(self->L, -1) == LUA_TSTRING, name, "text");
    return pop_text(self);
}

static bool boolean_field(const reading *self, const char *name) {
    if (!push_field(self, name)) {
        return false;
    }
    expect(self, lua_isboolean(self->L, -1), name, "true or false");
    bool value = lua_toboolean(self->L, -1);
    lua_pop(self->L, 1);
    return value;
}

static int64_t integer_field(const reading *self, const char *name, int64_t fallback) {
    if (!push_field(self, name)) {
        return fallback;
    }
    expect(self, lua_isinteger(self->L, -1), name, "an integer");
    int64_t value = lua_tointeger(self->L, -1);
    lua_pop(self->L, 1);
    return value;
}

static void check_field_names(const reading *self, const char *const *known) {
    lua_State *L = self->L;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
        weir_suggestion nearest = {.wanted = weir_span_of(luaL_tolstring(L, -2, NULL))};
        const char *const *each = known;
        for (; *each && !weir_span_is(nearest.wanted, *each); each++) {
            weir_suggest(&nearest, *each);
        }
        if (!*each) {
            script_fail(L, "%s: there is no field '%s'%s", self->place, nearest.wanted.data,
                        nearest.hint);
        }
    }
}

typedef void entry_reader(const reading *self, const char *name, size_t index);

/* Reads a field such as `terminals`, with each entry on top of the stack. Gives their count. */
static size_t read_entries(const reading *self, const char *field, size_t most,
                           entry_reader *read) {
    lua_State *L = self->L;
    if (!push_field(self, field)) {
        return 0;
    }
    expect(self, lua_istable(L, -1), field, "a table");
    if (lua_rawlen(L, -1) > 0) {
        script_fail(L, "%s are given by name, as in %s = {first = {help = \"...\"}}, not as a list",
                    field, field);
    }
    int table = lua_gettop(L);
    field_order_push_names(L, table);
    size_t count = lua_rawlen(L, -1);
    if (count > most) {
        script_fail(L, "a node can have at most %zu %s", most, field);
    }
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, table + 1, (lua_Integer)i + 1);
        const char *name = pop_text(self);
        reading entry = *self;
        entry.place = lua_pushfstring(L, "%s.%s", field, name);
        lua_getfield(L, table, name);
        read(&entry, name, i);
        lua_settop(L, table + 1);
    }
    lua_settop(L, table - 1);
    return count;
}

/* ---- Terminals and properties ---- */

static void read_terminal(const reading *self, const char *name, size_t index) {
    static const char *const fields[] = {"help", "mayBeUnwired", NULL};
    weir_terminal *terminal = &self->node->terminals[index];
    terminal->name = name;
    if (lua_type(self->L, -1) == LUA_TSTRING) {
        terminal->help = pop_text(self);
        return;
    }
    expect(self, lua_istable(self->L, -1), "it", "its help text or a table");
    check_field_names(self, fields);
    terminal->help = text_field(self, "help");
    terminal->may_be_unwired = boolean_field(self, "mayBeUnwired");
}

static const char *const *read_choices(const reading *self) {
    lua_State *L = self->L;
    if (!push_field(self, "choices")) {
        return NULL;
    }
    expect(self, lua_istable(L, -1), "choices", "a list");
    size_t count = lua_rawlen(L, -1);
    const char **choices =
        allocated(self, weir_arena_allocate_zeroed(self->arena, (count + 1) * sizeof *choices));
    for (size_t i = 0; i < count; i++) {
        expect(self, lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TSTRING, "a choice", "text");
        choices[i] = pop_text(self);
    }
    lua_pop(L, 1);
    return choices;
}

static weir_property_type find_type(const reading *self, const char *name) {
    weir_suggestion nearest = {.wanted = weir_span_of(name)};
    for (size_t i = 0; i < WEIR_COUNT(property_types); i++) {
        if (strcmp(property_types[i].name, name) == 0) {
            return property_types[i].type;
        }
        weir_suggest(&nearest, property_types[i].name);
    }
    script_fail(self->L, "%s: there is no type '%s'%s", self->place, name, nearest.hint);
}

static const char *read_default(const reading *self) {
    if (!push_field(self, "default")) {
        return NULL;
    }
    char digits[DECIMAL_TEXT_SIZE];
    weir_value value;
    expect(self, value_from_lua(self->L, -1, digits, &value), "default", "a plain value");
    return pop_text(self);
}

static size_t offset_of_setting(size_t index) {
    return offsetof(lua_node_config, settings) + index * sizeof(lua_setting);
}

static void read_property(const reading *self, const char *name, size_t index) {
    static const char *const fields[] = {"type",    "help",    "default", "required",
                                         "choices", "minimum", "maximum", NULL};
    expect(self, lua_istable(self->L, -1), "it", "a table");
    check_field_names(self, fields);
    weir_property *property = &self->node->properties[index];
    property->name = name;
    property->offset = offset_of_setting(index);
    property->help = text_field(self, "help");
    property->fallback = read_default(self);
    property->required = boolean_field(self, "required");
    property->choices = read_choices(self);

    const char *type = text_field(self, "type");
    type = type ? type : property->choices ? "choice" : "text";
    property->type = find_type(self, type);
    self->node->is_number[index] = strcmp(type, "number") == 0;
    if (property->type == WEIR_PROPERTY_INTEGER || property->type == WEIR_PROPERTY_SIZE) {
        int64_t least = property->type == WEIR_PROPERTY_SIZE ? 0 : INT64_MIN;
        property->minimum = integer_field(self, "minimum", least);
        property->maximum = integer_field(self, "maximum", INT64_MAX);
    } else if (push_field(self, "minimum") || push_field(self, "maximum")) {
        script_fail(self->L, "%s: only an integer or a size has a minimum or maximum", self->place);
    }
    if (property->choices && property->type != WEIR_PROPERTY_CHOICE) {
        script_fail(self->L, "%s: only a choice has choices", self->place);
    }
}

/* ---- The whole ---- */

static bool has_function(const reading *self, const char *name) {
    if (!push_field(self, name)) {
        return false;
    }
    expect(self, lua_isfunction(self->L, -1), name, "a function");
    lua_pop(self->L, 1);
    return true;
}

static void describe_input(const reading *self, size_t terminal_count) {
    lua_node_type *node = self->node;
    if (terminal_count > 1 || strcmp(node->terminals[0].name, "out") != 0) {
        script_fail(self->L, "an input has the one terminal 'out'");
    }
    node->properties[node->property_count] = (weir_property){
        .name = POLL_PROPERTY,
        .help = "How long to wait, when there was no message, before looking again.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offset_of_setting(node->property_count),
        .fallback = "1s",
    };
    node->property_count++;
    lua_node_make_input(&node->type);
}

void lua_node_describe(lua_State *L, lua_node_type *described, weir_arena *arena) {
    static const char *const fields[] = {"name",    "help",    "terminals", "properties",
                                         "process", "receive", NULL};
    const reading *self = &(reading){L, arena, described, "the node"};
    check_field_names(self, fields);
    bool is_input = has_function(self, "receive");
    if (is_input == has_function(self, "process")) {
        script_fail(L, "a node has one function: either process or receive");
    }
    weir_node_type *type = &described->type;
    type->abi = WEIR_NODE_ABI;
    type->name = text_field(self, "name");
    type->help = text_field(self, "help");
    type->terminals = described->terminals;
    type->properties = described->properties;

    described->terminals[0] = (weir_terminal){.name = "out", .help = "The message."};
    size_t terminal_count = read_entries(self, "terminals", MOST_TERMINALS, read_terminal);
    described->property_count =
        read_entries(self, "properties", MOST_PROPERTIES - is_input, read_property);
    if (is_input) {
        describe_input(self, terminal_count);
    } else {
        type->configure = lua_node_configure;
        type->process = lua_node_process;
    }
    type->config_size = offset_of_setting(described->property_count);
}
