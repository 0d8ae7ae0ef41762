/* The JSON domain, and the edits that it refuses. */
#include "message/json/json.h"

#include <stdlib.h>

static bool admit_child(weir_field parent, const tree_node *child, weir_error *error) {
    if (field_node(parent)->value_kind > WEIR_VALUE_NULL) {
        return weir_fail(
            error, WEIR_ERROR_PATH,
            "this is a string, number or boolean, so it cannot have '%.*s%s' inside it",
            WEIR_EXCERPT_ARGS(node_name(child)));
    }
    return weir_is_utf8(node_name(child)) ||
           weir_fail(error, WEIR_ERROR_INVALID, "a name in JSON must be UTF-8");
}

static bool admit_value(weir_message *message, weir_value *value, weir_error *error) {
    (void)message;
    if (value->kind == WEIR_VALUE_NUMBER && !weir_is_numeral(value->span)) {
        return weir_fail(error, WEIR_ERROR_INVALID, "JSON cannot hold the number '%.*s%s'",
                         WEIR_EXCERPT_ARGS(value->span));
    }
    return weir_check_utf8(*value, error);
}

/* The state is the arena that YAJL works in. */
static void free_state(void *state) {
    weir_arena_free(state);
    free(state);
}

const weir_domain weir_json_domain = {
    .id = DOMAIN_JSON,
    .name = "JSON",
    .largest = WEIR_MAX_BODY_SIZE,
    .has_arrays = true,
    .is_text = true,
    .parse = weir_json_parse,
    .write = weir_json_write,
    .write_part = weir_json_write_part,
    .scanner = &weir_json_scanner,
    .convert = weir_json_convert,
    .admit_child = admit_child,
    .admit_value = admit_value,
    .free_state = free_state,
};
