/* Paths in flow files. The input is the path.
 *
 * A refusal names its cause. What is accepted finds the same field when every name is put in
 * quotes. What is assigned to it is then found there, what is appended is the last of its name,
 * and neither is seen in the message that was forked. */
#include "support/messages.h"

#include "message/path.h"

static const weir_namespace prefixes = {.prefix = "p", .uri = "urn:p"};

static const weir_path *compile(weir_span text) {
    return weir_path_compile(text, &prefixes, &scratch, &error);
}

static weir_message *message_for(const weir_path *path) {
    static const char *const bodies[][2] = {
        {"XML", "<a xmlns:q='urn:p' id='1'><b>1</b><q:b q:id='2'>2</q:b><c><b/></c></a>"},
        {"JSON", "{\"a\":{\"b\":[1,[2,3],{\"c\":null}],\"c\":\"x\",\"c\":\"y\",\"d.e\":true}}"},
        {"CSV", "a,b,c d\r\n1,2,3\r\n4,5,6\r\n"},
    };
    const weir_domain *domain = weir_path_domain(path);
    for (size_t i = 0; domain && i < WEIR_COUNT(bodies); i++) {
        if (strcmp(weir_domain_name(domain), bodies[i][0]) == 0) {
            return new_message(bodies[i][0], weir_span_of(bodies[i][1]), 0);
        }
    }
    return new_message("BLOB", WEIR_SPAN("bytes"), 0);
}

static weir_span spell_in_quotes(const weir_path *path) {
    weir_buffer text = {0};
    weir_buffer_append(&text, path->text, strcspn(path->text, ".["));
    for (const path_step *step = path->steps; step; step = step->next) {
        weir_buffer_append_text(&text, step->name.data ? "['" : "");
        for (size_t i = 0; step->name.data && i < step->name.length; i++) {
            weir_buffer_append_byte(&text, '\\');
            weir_buffer_append_byte(&text, step->name.data[i]);
        }
        weir_buffer_append_text(&text, step->name.data ? "']" : "");
        if (step->position > 0) {
            weir_buffer_format(&text, "[%zu]", step->position);
        }
    }
    return keep(&text);
}

static void check_spelling(const weir_path *path, weir_message *message) {
    weir_span spelled = spell_in_quotes(path);
    const weir_path *quoted = compile(spelled);
    require(quoted);
    require_same(spell_in_quotes(quoted), spelled);

    weir_field found;
    weir_field again;
    if (weir_path_find(path, message, &found, &error)) {
        require(weir_path_find(quoted, message, &again, &error));
        require(again.message == found.message && (!found.message || again.id == found.id));
    } else {
        require_cause();
    }
}

static bool try_assign(const weir_path *path, weir_message *fork) {
    weir_field source;
    weir_field found;
    require(weir_message_loose_field(fork, WEIR_SPAN("Source"), &source, &error));
    require(weir_field_ensure(source, WEIR_SPAN("Value"), &source, &error));
    require(weir_field_set(source, weir_text_value(WEIR_SPAN("new")), &error));
    if (!weir_path_assign(path, fork, source, &error)) {
        return false;
    }
    require(weir_path_find(path, fork, &found, &error));
    /* A CSV body or row takes it as its one cell. */
    while (weir_field_value(found).kind == WEIR_VALUE_NONE) {
        require(weir_field_first_child(found, &found, &error) && weir_field_exists(found));
    }
    require(weir_field_value(found).kind == WEIR_VALUE_TEXT);
    require_same(weir_field_value(found).span, WEIR_SPAN("new"));
    return true;
}

static bool try_append(const weir_path *path, weir_message *fork) {
    weir_field added;
    weir_field found;
    if (!weir_path_append(path, fork, &added, &error)) {
        return false;
    }
    require(weir_path_find(path, fork, &found, &error) && weir_field_exists(found));
    const path_step *last = path->steps;
    while (last->next) {
        last = last->next;
    }
    require(!weir_field_exists(weir_field_next_named(added, last->name)));
    return true;
}

static void check_edit(const weir_path *path, weir_message *message,
                       bool (*edit)(const weir_path *, weir_message *)) {
    weir_span root = outline(weir_message_root(message));
    weir_span local = outline(weir_message_local(message));
    weir_message *fork = weir_message_fork_with(message, &prefixes, &error);
    weir_span body;
    require(fork);
    if (!edit(path, fork) || !save_body(fork, &body)) {
        require_cause();
    }
    weir_message_free(fork);
    require_same(outline(weir_message_root(message)), root);
    require_same(outline(weir_message_local(message)), local);
}

void fuzz(weir_span input) {
    const weir_path *path = compile(input);
    if (!path) {
        require_cause();
        return;
    }
    weir_message *message = message_for(path);
    check_spelling(path, message);
    check_edit(path, message, try_assign);
    check_edit(path, message, try_append);
    weir_message_free(message);
}
