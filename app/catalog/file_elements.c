#include "catalog/file_elements.h"

static const weir_property flow_properties[] = {
    {.name = "name", .help = "Unique in the project; by default the file's, up to its first dot."},
    {
        .name = "scriptTimeLimit",
        .help = "For one run of a script or expression.",
        .type = WEIR_PROPERTY_DURATION,
    },
    {
        .name = "scriptMemoryLimit",
        .help = "For one run of a script or expression.",
        .type = WEIR_PROPERTY_SIZE,
        .minimum = 1024 * 1024,
        .maximum = INT64_C(1) << 40,
    },
    {0},
};

static const weir_property subflow_properties[] = {
    {.name = "name", .help = "The element that uses it; by default the file's, to its first dot."},
    {0},
};

const weir_child *const root_elements = (const weir_child[]){
    {.name = "flow", .help = "Nodes, and the wires between them.", .properties = flow_properties},
    {
        .name = "subflow",
        .help = "Nodes and wires that flows use by name, like a node type.",
        .properties = subflow_properties,
    },
    {0},
};

static const weir_property wire_properties[] = {
    {.name = "from", .help = "node.terminal; a node alone means node.out.", .required = true},
    {.name = "to", .help = "node.input; a node alone means node.in.", .required = true},
    {0},
};

static const weir_property property_properties[] = {
    {.name = "name",
     .help = "The attribute that gives it; ${name} is its value.",
     .required = true},
    {.name = "default", .help = "Without this, every use of the subflow must give a value."},
    {.name = "help", .help = "What it is for."},
    {0},
};

static const weir_property input_properties[] = {
    {.name = "name", .help = "The input's name.", .fallback = "in"},
    {0},
};

static const weir_property output_properties[] = {
    {.name = "name", .help = "The terminal's name.", .fallback = "out"},
    {
        .name = "optional",
        .help = "Whether the terminal may be unwired.",
        .type = WEIR_PROPERTY_BOOLEAN,
        .fallback = "false",
    },
    {0},
};

const weir_child *const inner_elements = (const weir_child[]){
    {.name = "wire", .help = "Joins a terminal to an input.", .properties = wire_properties},
    {.name = "property", .help = "A setting of a subflow.", .properties = property_properties},
    {.name = "Input", .help = "Where messages enter a subflow.", .properties = input_properties},
    {.name = "Output", .help = "Where messages leave a subflow.", .properties = output_properties},
    {0},
};
