/* Parsing, editing and writing XML, JSON and CSV. The input is the domain, a character set, and
 * four parts: the edits, a name and a text for them to use, and the document.
 *
 * A refusal names its cause. What is written parses as the very tree that was edited, and the
 * message that was forked stays as it came. A body that is converted to another domain parses. */
#include "support/messages.h"

#include "message/csv/layout.h"

enum {
    MOST_EDITS = 6
};

static const char *const domains[] = {"XML", "JSON", "CSV"};
static const int32_t ccsids[] = {0, 819, 1200, 500};

typedef struct trial {
    const char *domain;
    int32_t ccsid;
    weir_span edits; /* each is a choice of edit and of two fields */
    weir_span name;
    weir_value text;
    weir_field body;
    bool reads_back; /* as it was edited */
} trial;

/* The field that is `*steps` further on in document order, or a missing one. */
static weir_field walk(weir_field field, size_t *steps) {
    if ((*steps)-- == 0) {
        return field;
    }
    weir_field found = WEIR_NO_FIELD;
    weir_field inner = weir_field_next_attribute(field, WEIR_NO_FIELD);
    for (; inner.message && !found.message; inner = weir_field_next_attribute(field, inner)) {
        found = walk(inner, steps);
    }
    require(weir_field_first_child(field, &inner, &error));
    for (; inner.message && !found.message; inner = weir_field_next_sibling(inner)) {
        found = walk(inner, steps);
    }
    return found;
}

static weir_field take_field(trial *self) {
    size_t steps = take_choice(&self->edits, 32);
    return walk(self->body, &steps);
}

typedef bool edit(const trial *self, weir_field field, weir_field other);

static bool set_text(const trial *self, weir_field field, weir_field other) {
    (void)other;
    return weir_field_set(field, self->text, &error);
}

static bool add_child(const trial *self, weir_field field, weir_field other) {
    return weir_field_append(field, self->name, &other, &error) &&
           weir_field_set(other, self->text, &error);
}

static bool remove_field(const trial *self, weir_field field, weir_field other) {
    (void)self;
    (void)other;
    return weir_field_remove(field, &error);
}

static bool copy_field(const trial *self, weir_field field, weir_field other) {
    (void)self;
    return weir_field_copy(field, other, &error);
}

static bool copy_through_local(const trial *self, weir_field field, weir_field other) {
    weir_field kept;
    return weir_field_ensure(weir_message_local(field.message), self->name, &kept, &error) &&
           weir_field_copy(kept, other, &error) && weir_field_copy(field, kept, &error);
}

/* CSV reads back as it was edited only if it stays a full table with no formula, and has a header
 * that leaves nothing to guess. docs/messages.md says what becomes of the others. */
static bool keeps_the_table(const trial *self, edit *chosen, weir_field field) {
    const csv_layout *layout = part_layout(field_node(self->body));
    if (layout->preamble.length > 0 || layout->needs_hint || layout->width < 2 ||
        layout->columns[0].is_unnamed) {
        return false;
    }
    weir_field parent = weir_field_parent(field);
    if (parent.id == self->body.id) {
        return chosen == remove_field;
    }
    weir_span text = self->text.span;
    return chosen == set_text && text.length > 0 && !strchr("=@+- \t\r", text.data[0]);
}

/* False if one was refused. */
static bool make_edits(trial *self) {
    static edit *const edits[] = {set_text, add_child, remove_field, copy_field,
                                  copy_through_local};
    for (size_t i = 0; i < MOST_EDITS && self->edits.length > 0; i++) {
        edit *chosen = take_one_of(&self->edits, edits);
        weir_field field = take_field(self);
        weir_field other = take_field(self);
        bool is_body = field.id == self->body.id;
        if (!field.message || !other.message || (is_body && chosen != add_child)) {
            continue;
        }
        if (strcmp(self->domain, "CSV") == 0 && self->reads_back) {
            self->reads_back = keeps_the_table(self, chosen, field);
        }
        if (!chosen(self, field, other)) {
            return false;
        }
    }
    return true;
}

/* Gives the outline of what was written. */
static weir_span parse_again(const char *domain, weir_span written, int32_t ccsid) {
    weir_message *message = new_message(domain, written, ccsid);
    weir_field body;
    if (!reach_body(message, domain, &body)) {
        require_same(written, WEIR_SPAN("(a document that parses)"));
    }
    weir_span result = outline(body);
    weir_message_free(message);
    return result;
}

static void check_edits(trial *self, weir_message *message) {
    static const weir_namespace prefixes = {.prefix = "p", .uri = "urn:p"};
    weir_message *fork = weir_message_fork_with(message, &prefixes, &error);
    require(fork && reach_body(fork, self->domain, &self->body));
    weir_span written;
    if (!make_edits(self) || !save_body(fork, &written)) {
        require_cause();
    } else if (self->reads_back) {
        require_same(parse_again(self->domain, written, self->ccsid), outline(self->body));
    }
    weir_message_free(fork);
}

static void check_conversion(weir_field body, const char *domain) {
    weir_buffer bytes = {0};
    bool ok =
        weir_field_serialize(body, weir_domain_find(weir_span_of(domain), &error), &bytes, &error);
    weir_span written = keep(&bytes);
    if (ok) {
        parse_again(domain, written, 0);
    } else {
        require_cause();
    }
}

void fuzz(weir_span input) {
    trial self = {.domain = take_one_of(&input, domains)};
    self.ccsid = take_one_of(&input, ccsids);
    self.edits = take_part(&input);
    self.name = take_part(&input);
    self.text = weir_text_value(take_part(&input));
    /* A DOCTYPE may put back an attribute that was removed. */
    self.reads_back = !memmem(input.data, input.length, "ATTLIST", strlen("ATTLIST"));

    weir_message *message = new_message(self.domain, input, self.ccsid);
    weir_field body;
    if (reach_body(message, self.domain, &body)) {
        weir_span before = outline(body);
        check_edits(&self, message);
        require_same(outline(body), before);
        check_conversion(body, "XML");
        check_conversion(body, "JSON");
    } else {
        require(!weir_error_is(&error, WEIR_ERROR_PATH));
        require_cause();
    }
    weir_span unedited;
    require(save_body(message, &unedited));
    require_same(unedited, input);
    weir_message_free(message);
}
