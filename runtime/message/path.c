/* Following compiled paths. */
#include "message/path.h"

const char *weir_path_text(const weir_path *path) {
    return path->text;
}

bool weir_path_is_root(const weir_path *path) {
    return path->tree == weir_message_root && !path->steps;
}

static bool is_opaque_body(const weir_path *path) {
    return path->tree == weir_message_root && path->steps && !path->steps->next &&
           path->under_root.kind == ROOT_BODY && path->under_root.domain->is_opaque;
}

bool weir_path_check_appendable(const weir_path *path, weir_error *error) {
    const path_step *last = path->steps;
    bool is_inside = last != NULL;
    if (last && path->tree == weir_message_root) {
        is_inside = path->under_root.kind == ROOT_BODY && (last->next || is_opaque_body(path));
    }
    if (!is_inside) {
        return weir_fail(error, WEIR_ERROR_PATH,
                         "a field cannot be added at %s: name one inside a body, Local or "
                         "Environment, such as Root.XML.Order.Data",
                         path->text);
    }
    while (last->next) {
        last = last->next;
    }
    return last->position == 0 ||
           weir_fail(error, WEIR_ERROR_PATH,
                     "%s cannot end in a position: a new field follows the last of its name",
                     path->text);
}

bool weir_path_find(const weir_path *path, weir_message *message, weir_field *field,
                    weir_error *error) {
    *field = path->tree(message);
    for (const path_step *step = path->steps; step; step = step->next) {
        written_name name = {step->name, path->namespaces};
        if (!weir_field_find_written(*field, name, step->position, field, error)) {
            return false;
        }
    }
    return true;
}

static bool ensure_step(const weir_path *path, const path_step *step, weir_field *field,
                        weir_error *error) {
    written_name name = {step->name, path->namespaces};
    return weir_field_ensure_written(*field, name, step->position, field, error);
}

bool weir_path_append(const weir_path *path, weir_message *message, weir_field *field,
                      weir_error *error) {
    if (!weir_path_check_appendable(path, error)) {
        return false;
    }
    weir_field parent = path->tree(message);
    const path_step *step = path->steps;
    for (; step->next; step = step->next) {
        if (!ensure_step(path, step, &parent, error)) {
            return false;
        }
    }
    /* Root.BLOB stands for Root.BLOB.BLOB. */
    if (is_opaque_body(path) && !ensure_step(path, step, &parent, error)) {
        return false;
    }
    written_name name = {step->name, path->namespaces};
    return weir_field_append_written(parent, name, field, error);
}
