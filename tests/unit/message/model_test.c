/* Seeded random edits, across forks, compared with a plain model of the document. */
#include "message/fixture.h"

enum {
    SEEDS = 60,
    STEPS = 300,
    MOST_FORKS = 6,
};

#define require(condition) ((condition) ? (void)0 : ck_abort_msg("%s: %s", #condition, error.text))

/* An element, or with no name a run of other content. */
typedef struct model {
    const char *name;
    const char *namespace;
    const char *text;
    const char *attribute;
    struct model *children;
    struct model *next;
} model;

static uint64_t state;

static size_t pick(size_t count) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % count;
}

static const char *const names[] = {"a", "b", "c"};
static const char *const namespaces[] = {"", "o", "p"};
static const struct {
    const char *spelling;
    const char *text;
} texts[] = {
    {"x", "x"},
    {"\r\n  ", "\n  "},
    {"&lt;&#233;&amp;", "<é&"},
    {"<![CDATA[<]]>", "<"},
    {"<!-- c -->", ""},
    {"<?p i?>", ""},
    {"]]", "]]"},
    {"&#13;\t\"", "\r\t\""},
};

static model *new_model(model content) {
    model *made = weir_arena_allocate(&scratch, sizeof *made);
    *made = content;
    return made;
}

static model *clone(const model *list) {
    model *first = NULL;
    for (model **link = &first; list; list = list->next, link = &(*link)->next) {
        *link = new_model(*list);
        (*link)->children = clone(list->children);
    }
    return first;
}

static model *generate(weir_buffer *xml, size_t width, size_t depth) {
    model *element = new_model((model){.name = names[pick(3)], .namespace = namespaces[pick(3)]});
    /* The prefix z means different things in different places. */
    const char *prefix = element->namespace[0] && pick(2) ? "z:" : "";
    weir_buffer_format(xml, "<%s%s xmlns%s='%s%s'", prefix, element->name, prefix[0] ? ":z" : "",
                       element->namespace[0] ? "urn:" : "", element->namespace);
    element->attribute = pick(3) ? NULL : "v";
    weir_buffer_append_text(xml, element->attribute ? " k='v'>" : ">");
    model **link = &element->children;
    for (size_t i = 0; i < width; i++, link = &(*link)->next) {
        if (depth == 0 || pick(3) == 0) {
            size_t choice = pick(WEIR_COUNT(texts));
            weir_buffer_append_text(xml, texts[choice].spelling);
            *link = new_model((model){.text = texts[choice].text});
        } else {
            *link = generate(xml, pick(4), depth - 1);
        }
    }
    weir_buffer_format(xml, "</%s%s>", prefix, element->name);
    return element;
}

static weir_field child_at(weir_field parent, const char *name, size_t position) {
    weir_field child;
    require(weir_field_child_at(parent, weir_span_of(name), position, &child, &error));
    return child;
}

static bool matches(const model *element, const char *namespace, const char *name) {
    return element->name && strcmp(element->name, name) == 0 &&
           (!namespace[0] || strcmp(element->namespace, namespace) == 0);
}

static const char *written(const char *namespace, const char *name) {
    static char text[] = "o:a";
    text[0] = namespace[0];
    text[2] = name[0];
    return namespace[0] ? text : name;
}

static size_t position_of(const model *parent, const model *child, const char *namespace) {
    size_t position = 1;
    for (const model *before = parent->children; before != child; before = before->next) {
        position += matches(before, namespace, child->name);
    }
    return position;
}

/* It also checks how many have that name. */
static weir_field field_of(weir_field parent_field, const model *parent, const model *child,
                           const char *namespace) {
    size_t count = 0;
    for (const model *each = parent->children; each; each = each->next) {
        count += matches(each, namespace, child->name);
    }
    const char *name = written(namespace, child->name);
    require(weir_field_count_named(child_at(parent_field, name, 1), weir_span_of(name)) == count);
    return child_at(parent_field, name, position_of(parent, child, namespace));
}

static void compare(weir_field field, const model *element) {
    weir_field attribute = child_at(field, "@k", 1);
    require(weir_field_exists(attribute) == (element->attribute != NULL));
    require(!element->attribute || strcmp(text_of(attribute), element->attribute) == 0);
    weir_buffer text = {0};
    bool is_leaf = true;
    weir_field child;
    require(weir_field_first_child(field, &child, &error));
    for (const model *expected = element->children; expected; expected = expected->next) {
        if (!expected->name) {
            weir_buffer_append_text(&text, expected->text);
            continue;
        }
        is_leaf = false;
        require(weir_span_is(weir_field_name(child), expected->name));
        require(field_of(field, element, expected, expected->namespace).id == child.id);
        compare(child, expected);
        child = weir_field_next_sibling(child);
    }
    require(!weir_field_exists(child));
    bool has_value = is_leaf && (text.length > 0 || !element->attribute);
    require(strcmp(text_of(field), has_value ? weir_buffer_text(&text) : "(none)") == 0);
    weir_buffer_free(&text);
}

typedef struct place {
    weir_field field;
    model *element;
    model **link; /* NULL for the root */
} place;

static weir_field root_of(weir_field document) {
    weir_field root;
    require(weir_field_first_child(document, &root, &error));
    return root;
}

static place wander(model *root, size_t steps) {
    place here = {root_of(at("Root.XML")), root, NULL};
    for (; steps > 0; steps--) {
        model **chosen = NULL;
        size_t seen = 0;
        for (model **link = &here.element->children; *link; link = &(*link)->next) {
            chosen = (*link)->name && pick(++seen) == 0 ? link : chosen;
        }
        if (!chosen) {
            break;
        }
        const char *namespace = pick(2) ? (*chosen)->namespace : "";
        here = (place){field_of(here.field, here.element, *chosen, namespace), *chosen, chosen};
    }
    return here;
}

static place add_child(place parent, const char *namespace, const char *name) {
    model *added = new_model((model){.name = name, .namespace = parent.element->namespace});
    model **link = &parent.element->children;
    model **after_namesake = NULL;
    for (; *link; link = &(*link)->next) {
        if (matches(*link, namespace, name)) {
            after_namesake = &(*link)->next;
            added->namespace = (*link)->namespace;
        }
    }
    added->namespace = namespace[0] ? namespace : added->namespace;
    link = after_namesake ? after_namesake : link;
    added->next = *link;
    *link = added;
    weir_field field;
    require(
        weir_field_append(parent.field, weir_span_of(written(namespace, name)), &field, &error));
    return (place){field, added, link};
}

static void edit(model *root) {
    place here = wander(root, pick(4));
    const char *text = texts[pick(WEIR_COUNT(texts))].text;
    size_t choice = pick(6);
    if (choice == 0 && here.link) {
        require(weir_field_set(here.field, weir_text_value(weir_span_of(text)), &error));
        here.element->children = new_model((model){.text = text});
    } else if (choice <= 2 && here.link) {
        require(weir_field_remove(here.field, &error));
        *here.link = here.element->next;
    } else if (choice == 3) {
        weir_field attribute;
        require(weir_field_ensure(here.field, WEIR_SPAN("@k"), &attribute, &error));
        require(weir_field_set(attribute, weir_text_value(weir_span_of(text)), &error));
        here.element->attribute = text;
    } else if (choice == 4) {
        place source = wander(root, 2);
        place added = add_child(here, namespaces[1 + pick(2)], names[pick(3)]);
        require(weir_field_copy(added.field, source.field, &error));
        added.element->children = clone(source.element->children);
        added.element->attribute = source.element->attribute;
    } else {
        add_child(here, namespaces[pick(3)], names[pick(3)]);
    }
}

static void compare_with_what_is_saved(const model *root) {
    weir_blob *body = saved().body;
    enter_fork();
    weir_field document;
    require(weir_message_parse(message, domain("XML"), body, (weir_charset){0}, &document, &error));
    compare(root_of(document), root);
    leave_fork();
}

START_TEST(every_version_agrees_with_its_model) {
    state = (uint64_t)_i;
    weir_buffer xml = {0};
    model *models[MOST_FORKS] = {generate(&xml, _i % 4 == 0 ? 300 : 8, 3)};
    load_xml(weir_buffer_text(&xml));
    weir_buffer_free(&xml);
    size_t top = 0;
    for (size_t step = 0; step < STEPS; step++) {
        size_t choice = pick(30);
        if (choice < 2 && top + 1 < MOST_FORKS) {
            enter_fork();
            models[top + 1] = clone(models[top]);
            top++;
        } else if (choice < 4 && top > 0) {
            compare(root_of(input("Root.XML")), models[top - 1]);
            compare_with_what_is_saved(models[top]);
            leave_fork();
            top--;
            compare(root_of(at("Root.XML")), models[top]);
        } else {
            edit(models[top]);
        }
    }
    compare(root_of(at("Root.XML")), models[top]);
    compare_with_what_is_saved(models[top]);
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, every_version_agrees_with_its_model, 0, SEEDS);
}
