#include "message/fixture.h"

#include <stdio.h>

weir_workspace *workspace;
weir_message *message;
weir_arena scratch;

static const weir_namespace second_prefix = {"p", "urn:p", NULL};
static const weir_namespace first_prefix = {"o", "urn:o", &second_prefix};
const weir_namespace *const prefixes = &first_prefix;

static weir_buffer blobs; /* the references to release at the end */

static void set_up(void) {
    assert_ok(workspace = weir_workspace_new(&fake_clock, &error));
    assert_ok(message = weir_message_new(workspace, &error));
    enter_fork();
}

static void tear_down(void) {
    while (weir_message_input(message) != message) {
        leave_fork();
    }
    weir_message_free(message);
    weir_workspace_free(workspace);
    for (size_t at = 0; at < blobs.length; at += sizeof(void *)) {
        void *held;
        memcpy(&held, blobs.data + at, sizeof held);
        weir_blob_release(held);
    }
    weir_buffer_free(&blobs);
    weir_arena_free(&scratch);
}

void use_message_fixture(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

void enter_fork(void) {
    assert_ok(message = weir_message_fork_with(message, prefixes, &error));
}

void leave_fork(void) {
    weir_message *parent = weir_message_input(message);
    weir_message_free(message);
    message = parent;
}

const weir_domain *domain(const char *name) {
    const weir_domain *found = weir_domain_find(weir_span_of(name), &error);
    assert_ok(found);
    return found;
}

static void release_later(void *held) {
    weir_buffer_append(&blobs, &held, sizeof held);
}

weir_blob *blob(weir_span bytes) {
    weir_blob *made = weir_blob_copy(bytes, &error);
    assert_ok(made);
    release_later(made);
    return made;
}

void load_bytes(const char *domain_name, weir_span bytes, int32_t ccsid) {
    weir_envelope envelope = {.descriptor = weir_default_descriptor, .body = blob(bytes)};
    envelope.descriptor.coded_char_set_id = ccsid;
    assert_ok(weir_message_load(message, &envelope, domain(domain_name), &error));
}

void load_xml(const char *text) {
    load_bytes("XML", weir_span_of(text), 0);
}

weir_field parse_xml(const char *text) {
    weir_field document;
    assert_ok(weir_message_parse(message, domain("XML"), blob(weir_span_of(text)),
                                 (weir_charset){0}, &document, &error));
    return document;
}

static const weir_path *compiled(const char *text) {
    const weir_path *path = weir_path_compile(weir_span_of(text), prefixes, &scratch, &error);
    assert_ok(path);
    return path;
}

static weir_field find_in(weir_message *version, const char *path) {
    weir_field field;
    assert_ok(weir_path_find(compiled(path), version, &field, &error));
    return field;
}

weir_field input(const char *path) {
    return find_in(weir_message_input(message), path);
}

weir_field at(const char *path) {
    return find_in(message, path);
}

bool try_find(const char *path) {
    weir_field field;
    return weir_path_find(compiled(path), message, &field, &error);
}

bool try_target(const char *path, weir_field *field) {
    weir_span name;
    weir_span rest;
    bool more = weir_span_split(weir_span_of(path), '.', &name, &rest);
    *field = at(weir_arena_copy(&scratch, name));
    while (more) {
        more = weir_span_split(rest, '.', &name, &rest);
        if (!(more ? weir_field_ensure : weir_field_target)(*field, name, field, &error)) {
            return false;
        }
    }
    return true;
}

weir_field target(const char *path) {
    weir_field field;
    assert_ok(try_target(path, &field));
    return field;
}

bool try_set(const char *path, const char *text) {
    weir_field field;
    return try_target(path, &field) &&
           weir_field_set(field, weir_text_value(weir_span_of(text)), &error);
}

void set(const char *path, const char *text) {
    assert_ok(try_set(path, text));
}

void copy(const char *to, weir_field from) {
    assert_ok(weir_field_copy(target(to), from, &error));
}

weir_field append(const char *path) {
    weir_field field;
    assert_ok(weir_path_append(compiled(path), message, &field, &error));
    return field;
}

void drop(const char *path) {
    assert_ok(weir_field_remove(at(path), &error));
}

static const char *keep(weir_buffer *buffer) {
    const char *text = weir_arena_copy(&scratch, weir_buffer_span(buffer));
    weir_buffer_free(buffer);
    return text;
}

const char *text_of(weir_field field) {
    weir_value value = weir_field_value(field);
    weir_buffer text = {0};
    weir_value_format(&text,
                      value.kind == WEIR_VALUE_NONE ? weir_text_value(WEIR_SPAN("(none)")) : value);
    return keep(&text);
}

const char *described(weir_field field) {
    weir_buffer path = {0};
    weir_field_describe(field, &path);
    return keep(&path);
}

const char *serialized(weir_field field) {
    weir_buffer bytes = {0};
    assert_ok(weir_field_serialize(field, NULL, &bytes, &error));
    return keep(&bytes);
}

const char *child_names(weir_field parent) {
    weir_buffer names = {0};
    weir_field child;
    assert_ok(weir_field_first_child(parent, &child, &error));
    for (; weir_field_exists(child); child = weir_field_next_sibling(child)) {
        weir_buffer_append_text(&names, names.length > 0 ? " " : "");
        weir_buffer_append_span(&names, weir_field_name(child));
    }
    return keep(&names);
}

weir_envelope saved(void) {
    weir_envelope envelope;
    assert_ok(weir_message_save(message, &envelope, &error));
    release_later(envelope.properties);
    release_later(envelope.body);
    return envelope;
}

weir_span saved_body(void) {
    return weir_blob_span(saved().body);
}

const char *repeated(const char *text, size_t count) {
    weir_buffer all = {0};
    for (size_t i = 0; i < count; i++) {
        weir_buffer_append_text(&all, text);
    }
    return keep(&all);
}

const char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weir_buffer text = {0};
    int length = vasprintf(&text.data, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    text.length = (size_t)length;
    return keep(&text);
}
