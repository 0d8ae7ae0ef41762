/* What copying one field onto another means, for each kind of source and target. */
#include "message/clone.h"
#include "message/csv/csv.h"
#include "message/mqmd.h"
#include "message/root.h"

static bool is_opaque(weir_field field) {
    return field_is_node(field) && node_domain(field_node(field))->is_opaque;
}

static bool is_top(weir_field field) {
    return field_is_node(field) && field_node(field)->kind == NODE_TOP;
}

/* Whether a field can hold a value and nothing else. */
static bool is_scalar(weir_field field) {
    if (!field_is_node(field)) {
        return !field.message || field.id >= FIELD_IN_MQMD;
    }
    const tree_node *node = field_node(field);
    return node->kind == NODE_ATTRIBUTE || is_opaque(field) || csv_is_cell(node) ||
           (node->kind == NODE_ELEMENT && node->domain == DOMAIN_PROPERTIES);
}

static bool has_children(weir_field field) {
    if (!field_is_node(field)) {
        return !is_scalar(field);
    }
    const tree_node *node = field_node(field);
    bool is_object = node->domain == DOMAIN_JSON && node->value_kind == WEIR_VALUE_NONE;
    return node_is_array(node) || is_object ||
           (node->first && !(is_top(field) && is_opaque(field)));
}

static bool is_text_document(weir_field field) {
    return is_top(field) && node_domain(field_node(field))->is_text;
}

bool weir_field_sole_value(weir_field target, weir_field source, weir_value *value,
                           weir_error *error) {
    if (has_children(source)) {
        return weir_fail_at(target, error, WEIR_ERROR_PATH,
                            "this holds one value, and '%.*s' has children",
                            WEIR_SPAN_ARGS(weir_field_name(source)));
    }
    *value = weir_field_value(source);
    return !source.message || !source.message->exhausted || weir_fail_memory(error);
}

static bool copy_value(weir_field target, weir_field source, weir_error *error) {
    bool is_property = field_is_node(source) && !field_node(source)->source && !is_top(source);
    int32_t property_type = is_property ? field_node(source)->property_type : 0;
    weir_value value;
    if (!weir_field_sole_value(target, source, &value, error) ||
        !weir_field_set(target, value, error)) {
        return false;
    }
    if (!field_is_node(target)) {
        return true;
    }
    tree_editor editor;
    tree_node *node = weir_editor_open(&editor, target.message, (node_id)target.id, error)
                          ? weir_tree_touch(&editor, (node_id)target.id)
                          : NULL;
    if (node) {
        node->attributes = 0;
        node->property_type = property_type;
    }
    return node != NULL;
}

/* A structure becomes bytes in its own domain's format and the message's character set. */
static bool copy_serialized(weir_field target, weir_field source, weir_error *error) {
    weir_buffer bytes = {0};
    bool is_document = is_text_document(source);
    weir_charset charset = weir_descriptor_charset(target.message->descriptor);
    bool ok = is_document ? node_domain(field_node(source))->write(source, &charset, &bytes, error)
                          : weir_field_serialize(source, NULL, &bytes, error);
    weir_value value = {.kind = is_document ? WEIR_VALUE_BYTES : WEIR_VALUE_TEXT,
                        .span = weir_buffer_span(&bytes)};
    ok = ok && weir_field_set(target, value, error);
    weir_buffer_free(&bytes);
    return ok;
}

/* Opaque bytes are never converted, so the message takes their character set. */
static bool take_charset(weir_message *message, weir_field source, weir_error *error) {
    weir_charset charset = weir_root_slot_of(source)
                               ? weir_descriptor_charset(source.message->descriptor)
                               : field_node(source)->part->charset;
    if (weir_same_charset(charset, weir_descriptor_charset(message->descriptor))) {
        return true;
    }
    weir_descriptor descriptor = *message->descriptor;
    descriptor.coded_char_set_id = charset.ccsid;
    descriptor.encoding = charset.encoding;
    return weir_version_keep_descriptor(message, &descriptor, error);
}

/* Between documents of one domain, the encoding goes along, and so do unedited bytes. */
static bool copy_document(weir_field target, weir_field source, weir_error *error) {
    const message_part *from = field_node(source)->part;
    weir_span unedited = node_source(field_node(source));
    uint8_t encoded = field_node(source)->flags & NODE_ENCODED;
    tree_editor editor;
    if (!weir_editor_open(&editor, target.message, (node_id)target.id, error)) {
        return false;
    }
    message_part *part =
        weir_part_new(editor.heap, from->domain, from->bytes, from->charset, error);
    tree_node *top = part && weir_clone_content(target, source, error)
                         ? weir_tree_touch(&editor, (node_id)target.id)
                         : NULL;
    if (!top) {
        return false;
    }
    part->encoding = from->encoding;
    part->layout = weir_version_descends(target.message, source.message) ? from->layout : NULL;
    part->top = (node_id)target.id;
    top->part = part;
    top->flags |= encoded;
    weir_tree_restore_source(target.message, top, unedited);
    part_slot *slot = weir_root_slot_of(target);
    if (!slot) {
        return true;
    }
    weir_slot_assign(slot, part);
    bool is_labelled = weir_root_slot_of(source) || from->bytes;
    return !is_opaque(target) || !is_labelled || take_charset(target.message, source, error);
}

static bool are_documents_alike(weir_field a, weir_field b) {
    return is_top(a) && is_top(b) && field_node(a)->domain == field_node(b)->domain &&
           field_node(a)->part;
}

/* Root's children are gathered under a top of their own first, since they are not all nodes. */
static bool copy_from_root(weir_field target, weir_field root, weir_error *error) {
    node_id top = weir_tree_add_top(&target.message->heap, weir_field_name(root), 0, error);
    weir_field gathered = field_beside(target, top);
    weir_field child;
    if (!weir_field_exists(gathered) || !weir_field_first_child(root, &child, error)) {
        return false;
    }
    for (; weir_field_exists(child); child = weir_field_next_sibling(child)) {
        weir_field copy;
        if (!weir_field_append(gathered, weir_field_name(child), &copy, error) ||
            !weir_field_copy(copy, child, error)) {
            return false;
        }
    }
    return weir_field_copy(target, gathered, error);
}

bool weir_field_copy(weir_field target, weir_field source, weir_error *error) {
    if (!weir_field_check_present(target, error)) {
        return false;
    }
    if (target.id == FIELD_ROOT) {
        return weir_root_copy(target.message, source, error);
    }
    if (target.id == FIELD_MQMD) {
        return weir_mqmd_copy(target.message, source, error);
    }
    if (are_documents_alike(target, source)) {
        return copy_document(target, source, error) || weir_field_blame(target, error);
    }
    if (is_opaque(target) && (has_children(source) || is_text_document(source))) {
        return copy_serialized(target, source, error);
    }
    if (is_scalar(target) || (is_scalar(source) && !has_children(source))) {
        return copy_value(target, source, error);
    }
    if (source.id == FIELD_ROOT) {
        return copy_from_root(target, source, error);
    }
    if (source.id == FIELD_MQMD) {
        weir_descriptor descriptor;
        weir_message_descriptor(source.message, &descriptor);
        return weir_field_set_descriptor(target, &descriptor, error);
    }
    if (csv_is_row(field_node(target)) && node_is_list(field_node(source))) {
        return weir_csv_insert_rows(weir_field_parent(target), (node_id)target.id, source, error) &&
               weir_field_remove(target, error);
    }
    return weir_clone_content(target, source, error) || weir_field_blame(target, error);
}

bool weir_field_set_descriptor(weir_field field, const weir_descriptor *descriptor,
                               weir_error *error) {
    if (!weir_field_check_present(field, error)) {
        return false;
    }
    if (field.id == FIELD_MQMD) {
        return weir_message_set_descriptor(field.message, descriptor, error);
    }
    if (field.id == FIELD_ROOT || is_scalar(field)) {
        return weir_fail_at(field, error, WEIR_ERROR_PATH, "this cannot hold a descriptor");
    }
    return weir_clone_descriptor(field, descriptor, error) || weir_field_blame(field, error);
}
