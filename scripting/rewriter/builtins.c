#include "rewriter/builtins.h"

const builtin builtins[] = {
    {.name = "Root", .kinds = KIND_NODE, .is_fixed = true},
    {.name = "InputRoot", .kinds = KIND_NODE, .is_fixed = true},
    {.name = "Local", .kinds = KIND_NODE, .is_fixed = true},
    {.name = "Environment", .kinds = KIND_NODE, .is_fixed = true},
    {.name = "Error", .kinds = KIND_OBJECT | KIND_NIL, .is_fixed = true, .is_per_run = true},
    {.name = "Config", .kinds = KIND_OBJECT, .is_fixed = true},
    {.name = "MQ", .kinds = KIND_OBJECT, .is_fixed = true},
    {.name = "null", .kinds = KIND_NULL, .is_fixed = true},
    {.name = "weir", .kinds = KIND_OBJECT, .is_fixed = true},
    {.name = "math", .kinds = KIND_OBJECT, .is_fixed = true},
    {.name = "string", .kinds = KIND_OBJECT, .is_fixed = true},
    {.name = "table", .kinds = KIND_OBJECT, .is_fixed = true},
    {.name = "utf8", .kinds = KIND_OBJECT, .is_fixed = true},
    {.name = "require", .is_fixed = true, .is_per_run = true, .is_opaque = true},
    {.name = "_G", .is_fixed = true, .is_per_run = true, .is_opaque = true},
    {.name = "_ENV", .is_fixed = true, .is_per_run = true, .is_opaque = true},
    {.name = "decimal", .result = KIND_DECIMAL},
    {.name = "round", .result = KIND_DECIMAL},
    {.name = "tonumber"},
    {.name = "tostring", .result = KIND_TEXT},
    {.name = "type", .result = KIND_TEXT},
    {.name = "print", .result = KIND_NIL},
    {.name = "propagate", .result = KIND_NIL},
    {.name = "rawequal", .result = KIND_BOOLEAN},
    {.name = "rawlen", .result = KIND_NUMBER},
    {.name = "object"},
    {.name = "sql"},
    {.name = "assert"},
    {.name = "error"},
    {.name = "getmetatable"},
    {.name = "ipairs"},
    {.name = "next"},
    {.name = "pairs"},
    {.name = "pcall"},
    {.name = "rawget"},
    {.name = "rawset"},
    {.name = "select"},
    {.name = "setmetatable"},
    {.name = "xpcall"},
    {.name = "_VERSION"},
    {.name = NULL},
};

const builtin *builtin_find(weir_span name) {
    for (const builtin *each = builtins; each->name; each++) {
        if (weir_span_is(name, each->name)) {
            return each;
        }
    }
    return NULL;
}
