/* Following compiled paths. */
#include "message/path.h"

const char *weir_path_text(const weir_path *path) {
    return path->text;
}

bool weir_path_is_root(const weir_path *path) {
    return path->tree == weir_message_root && !path->steps;
}

const weir_domain *weir_path_domain(const weir_path *path) {
    bool in_body =
        path->tree == weir_message_root && path->steps && path->under_root.kind == ROOT_BODY;
    return in_body ? path->under_root.domain : NULL;
}

static bool is_whole_body(const weir_path *path) {
    return weir_path_domain(path) && !path->steps->next;
}

static bool is_opaque_body(const weir_path *path) {
    return is_whole_body(path) && path->under_root.domain->is_opaque;
}

static bool check_no_final_position(const weir_path *path, weir_error *error) {
    const path_step *last = path->steps;
    while (last->next) {
        last = last->next;
    }
    return last->position == 0 ||
           weir_fail(error, WEIR_ERROR_PATH,
                     "%s cannot end in a position: a new field follows the last of its name",
                     path->text);
}

bool weir_path_check_appendable(const weir_path *path, weir_error *error) {
    const path_step *first = path->steps;
    bool is_inside = first != NULL;
    if (first && path->tree == weir_message_root) {
        is_inside = path->under_root.kind == ROOT_BODY && (first->next || is_opaque_body(path));
    }
    if (!is_inside) {
        return weir_fail(error, WEIR_ERROR_PATH,
                         "a field cannot be added at %s: name one inside a body, Local or "
                         "Environment, such as Root.XML.Order.Data",
                         path->text);
    }
    return check_no_final_position(path, error);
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

/* Gives the last step, or NULL. */
static const path_step *ensure_parent(const weir_path *path, weir_message *message,
                                      weir_field *parent, weir_error *error) {
    *parent = path->tree(message);
    const path_step *step = path->steps;
    for (; step->next; step = step->next) {
        if (!ensure_step(path, step, parent, error)) {
            return NULL;
        }
    }
    return step;
}

bool weir_path_append(const weir_path *path, weir_message *message, weir_field *field,
                      weir_error *error) {
    weir_field parent;
    const path_step *step;
    if (!weir_path_check_appendable(path, error) ||
        !(step = ensure_parent(path, message, &parent, error))) {
        return false;
    }
    /* Root.BLOB stands for Root.BLOB.BLOB. */
    if (is_opaque_body(path) && !ensure_step(path, step, &parent, error)) {
        return false;
    }
    written_name name = {step->name, path->namespaces};
    return weir_field_append_written(parent, name, field, error);
}

bool weir_path_check_assignable(const weir_path *path, weir_error *error) {
    const weir_domain *domain = weir_path_domain(path);
    if (domain && domain->is_opaque) {
        return weir_fail(error, WEIR_ERROR_PATH, "%s holds bytes, and not fields", path->text);
    }
    if (domain && is_whole_body(path) && !domain->has_markup) {
        return check_no_final_position(path, error);
    }
    return weir_path_check_appendable(path, error);
}

static bool append_copy(weir_field parent, written_name name, weir_field source,
                        weir_error *error) {
    weir_field added;
    return weir_field_append_written(parent, name, &added, error) &&
           weir_field_copy(added, source, error);
}

static bool append_namesakes(weir_field parent, written_name name, weir_field source,
                             weir_error *error) {
    if (!weir_field_is_array(source)) {
        return weir_field_value(source).kind == WEIR_VALUE_NULL ||
               append_copy(parent, name, source, error);
    }
    weir_field item;
    bool ok = weir_field_first_child(source, &item, error);
    for (; ok && weir_field_exists(item); item = weir_field_next_sibling(item)) {
        ok = append_copy(parent, name, item, error);
    }
    return ok;
}

/* The new ones follow the old, which go last: so they take their place and their namespace. */
static bool replace_namesakes(weir_field parent, written_name name, weir_field source,
                              weir_error *error) {
    weir_field old;
    size_t count = 0;
    do {
        if (!weir_field_find_written(parent, name, ++count, &old, error)) {
            return false;
        }
    } while (weir_field_exists(old));
    bool ok = append_namesakes(parent, name, source, error);
    while (ok && --count > 0) {
        ok = weir_field_find_written(parent, name, 0, &old, error) && weir_field_remove(old, error);
    }
    return ok;
}

bool weir_path_assign(const weir_path *path, weir_message *message, weir_field source,
                      weir_error *error) {
    weir_field field;
    const path_step *last;
    if (!weir_path_check_assignable(path, error) ||
        !(last = ensure_parent(path, message, &field, error))) {
        return false;
    }
    if (is_whole_body(path)) {
        return weir_field_target(field, last->name, &field, error) &&
               weir_field_copy(field, source, error);
    }
    if (weir_field_list_form(field, last->name) == WEIR_LIST_NAMESAKES) {
        return replace_namesakes(field, (written_name){last->name, path->namespaces}, source,
                                 error);
    }
    return ensure_step(path, last, &field, error) && weir_field_copy(field, source, error);
}
