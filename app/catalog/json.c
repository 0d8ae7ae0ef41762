/* Types as lines of JSON. */
#include "catalog/catalog.h"
#include "catalog/facts.h"
#include "json/writer.h"

static void optional_member(yajl_gen json, const char *name, const char *text) {
    if (text) {
        json_text_member(json, name, text);
    }
}

static void boolean_member(yajl_gen json, const char *name, bool value) {
    json_key(json, name);
    yajl_gen_bool(json, value);
}

static void open_named(yajl_gen json, const char *name, const char *help) {
    yajl_gen_map_open(json);
    json_text_member(json, "name", name);
    json_text_member(json, "help", help_text(help));
}

static void open_list(yajl_gen json, const char *name) {
    json_key(json, name);
    yajl_gen_array_open(json);
}

static void write_property(yajl_gen json, const weir_property *property) {
    open_named(json, property->name, property->help);
    json_text_member(json, "type", property_kind(property));
    boolean_member(json, "required", property->required);
    boolean_member(json, "mayBeText", property->may_be_text);
    optional_member(json, "alternative", property->alternative);
    optional_member(json, "default", property->fallback);
    if (property_has_range(property)) {
        json_integer_member(json, "minimum", property->minimum);
        json_integer_member(json, "maximum", property->maximum);
    }
    if (property_choice_at(property, 0)) {
        open_list(json, "choices");
        for (size_t i = 0; property_choice_at(property, i); i++) {
            json_text(json, weir_span_of(property_choice_at(property, i)));
        }
        yajl_gen_array_close(json);
    }
    yajl_gen_map_close(json);
}

static void write_properties(yajl_gen json, const weir_property *properties) {
    open_list(json, "properties");
    EACH_NAMED(each, properties) {
        write_property(json, each);
    }
    yajl_gen_array_close(json);
}

static void write_terminals(yajl_gen json, const weir_node_type *type) {
    const weir_terminal *each = NULL;
    open_list(json, "inputs");
    for (size_t i = 0; (each = type_input_at(type, i)); i++) {
        open_named(json, each->name, each->help);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    open_list(json, "terminals");
    for (size_t i = 0; (each = type_output_at(type, i)); i++) {
        open_named(json, each->name, each->help);
        boolean_member(json, "mayBeUnwired", each->may_be_unwired);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    boolean_member(json, "addsTerminals", type->adds_terminals);
}

static void write_type(yajl_gen json, const weir_registered *entry) {
    const weir_node_type *type = entry->type;
    open_named(json, type->name, type->help);
    optional_member(json, "file", entry->file);
    write_terminals(json, type);
    write_properties(json, type->properties);
    open_list(json, "children");
    EACH_NAMED(child, type->children) {
        open_named(json, child->name, child->help);
        write_properties(json, child->properties);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    json_end_line(json);
}

void catalog_write_json(catalog types, weir_buffer *output) {
    yajl_gen json = json_writer_new(output);
    if (!json) {
        return;
    }
    for (size_t i = 0; i < types.count; i++) {
        write_type(json, &types.entries[i]);
    }
    yajl_gen_free(json);
}
