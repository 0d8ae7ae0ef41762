/* Very wide and very deep trees. Each loop is long enough that a search from the start at every
 * step would not finish within the suite's timeout. */
#include "message/field.h"
#include "message/fixture.h"

#include <stdio.h>

enum {
    WIDTH = 200000
};

/* Check records each assertion that passes, which is too slow for these loops. */
#define require(condition) ((condition) ? (void)0 : ck_abort_msg("%s: %s", #condition, error.text))

static weir_field nth(weir_field parent, const char *name, size_t position) {
    weir_field child;
    require(weir_field_child_at(parent, weir_span_of(name), position, &child, &error));
    return child;
}

static void add(weir_field parent, const char *name, int64_t number) {
    weir_field child;
    require(weir_field_append(parent, weir_span_of(name), &child, &error));
    require(weir_field_set(child, weir_integer_value(number), &error));
}

static int64_t number_at(weir_field parent, const char *name, size_t position) {
    weir_value value = weir_field_value(nth(parent, name, position));
    return value.kind == WEIR_VALUE_INTEGER ? value.integer : -1;
}

static weir_field two_long_runs(void) {
    weir_field list = target("Local.List");
    for (int64_t i = 1; i <= WIDTH; i++) {
        add(list, "a", i);
        add(list, "b", -i);
    }
    return list;
}

START_TEST(positions_in_either_order_are_cheap) {
    weir_field list = two_long_runs();
    for (int64_t i = 1; i <= WIDTH; i++) {
        require(number_at(list, "a", i) == i);
        require(number_at(list, "a", 1) == 1);
        require(number_at(list, "b", WIDTH + 1 - i) == i - WIDTH - 1);
        require(!weir_field_exists(nth(list, "absent", 1)));
    }
    require(!weir_field_exists(nth(list, "a", WIDTH + 1)));
}
END_TEST

START_TEST(removal_in_order_is_cheap_and_leaves_the_input) {
    weir_field before = two_long_runs();
    enter_fork();
    weir_field list = at("Local.List");
    for (int64_t i = 1; i <= WIDTH; i++) {
        require(number_at(list, "b", 1) == -i);
        require(weir_field_remove_child(list, WEIR_SPAN("b"), &error));
        require(number_at(before, "b", i) == -i);
    }
    for (int64_t i = 1; i <= WIDTH / 2; i++) {
        require(weir_field_remove(nth(list, "a", i), &error));
        require(number_at(list, "a", i) == 2 * i);
    }
    require(!weir_field_exists(nth(list, "b", 1)));
}
END_TEST

START_TEST(white_space_does_not_pile_up_in_front) {
    load_xml(formatted("<r>%s</r>", repeated("\n<a/>", WIDTH)));
    weir_field root = at("Root.XML.r");
    for (size_t i = 0; i < WIDTH; i++) {
        require(weir_field_remove_child(root, WEIR_SPAN("a"), &error));
    }
    require(weir_span_is(saved_body(), formatted("<r>%s</r>", repeated("\n", WIDTH))));
}
END_TEST

START_TEST(a_free_tree_serves_as_a_map) {
    weir_field map = target("Environment.Seen");
    char key[32];
    for (int i = 0; i < WIDTH; i++) {
        snprintf(key, sizeof key, "key%d", i);
        add(map, key, i);
    }
    for (int i = 0; i < WIDTH; i++) {
        snprintf(key, sizeof key, "key%d", i);
        require(number_at(map, key, 1) == i);
    }
}
END_TEST

START_TEST(a_fork_of_a_large_tree_copies_little) {
    weir_field list = two_long_runs();
    for (int64_t i = 1; i <= WIDTH; i++) {
        weir_message *fork = weir_message_fork(message, &error);
        weir_field own = {fork, list.id};
        require(weir_field_set(nth(own, "a", i), weir_integer_value(0), &error));
        add(own, "a", 0);
        add(own, "c", 0);
        require(weir_message_edited_size(fork) < 2000);
        weir_message_free(fork);
        require(number_at(list, "a", i) == i);
    }
    require(!weir_field_exists(nth(list, "c", 1)));
    require(!weir_field_exists(nth(list, "a", WIDTH + 1)));
}
END_TEST

START_TEST(positions_in_no_order_are_cheap_and_follow_edits) {
    weir_field before = two_long_runs();
    enter_fork();
    weir_field list = at("Local.List");
    for (int64_t removed = 0; removed < 2; removed++) {
        for (int64_t i = 0; i < WIDTH / 4; i++) {
            int64_t position = i * 7919 % (WIDTH - removed) + 1;
            require(number_at(list, "a", position) == position + removed);
            require(number_at(before, "b", position) == -position);
        }
        require(!weir_field_exists(nth(list, "a", WIDTH + 1 - removed)));
        require(weir_field_remove_child(list, WEIR_SPAN("a"), &error));
    }
    leave_fork();
    require(number_at(before, "a", WIDTH) == WIDTH);
}
END_TEST

START_TEST(listed_positions_keep_namespaces_apart) {
    load_xml(formatted("<r xmlns:o='urn:o' xmlns:p='urn:p'>%s</r>",
                       repeated("<o:a>o</o:a><p:a>p</p:a>", 200)));
    const char *const names[] = {"a", "o:a", "p:a", "a"};
    for (size_t name = 0; name < WEIR_COUNT(names); name++) {
        for (size_t i = 0; i < 100; i++) {
            size_t position = i * 79 % 200 + 1;
            int expected = names[name][0] != 'a' ? names[name][0] : position % 2 ? 'o' : 'p';
            ck_assert_int_eq(text_of(nth(at("Root.XML.r"), names[name], position))[0], expected);
        }
    }
}
END_TEST

static size_t count_of(weir_field parent, const char *name) {
    return weir_field_count_named(nth(parent, name, 1), weir_span_of(name));
}

START_TEST(counts_are_cheap_and_follow_edits) {
    load_xml("<r xmlns='urn:o'><a/><b/></r>");
    enter_fork();
    weir_field list = at("Root.XML.r");
    for (size_t i = 1; i <= WIDTH; i++) {
        require(count_of(list, "a") == i && count_of(list, "o:a") == i);
        add(list, "a", 0);
    }
    add(list, "p:a", 0);
    drop("Root.XML.r.a");
    ck_assert_uint_eq(count_of(list, "a"), WIDTH + 1);
    ck_assert_uint_eq(count_of(list, "o:a"), WIDTH);
    ck_assert_uint_eq(count_of(list, "p:a"), 1);
    ck_assert_uint_eq(count_of(list, "b"), 1);
    ck_assert_uint_eq(count_of(list, "absent"), 0);
    leave_fork();
    ck_assert_uint_eq(count_of(at("Root.XML.r"), "a"), 1);
}
END_TEST

START_TEST(names_that_alternate_become_arrays_cheaply) {
    enum {
        NAMES = WIDTH / 4
    };
    weir_field list = target("Local.List");
    for (int64_t i = 0; i < WIDTH; i++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", (int)(i % NAMES));
        weir_field child;
        require(weir_field_add_last(list, weir_span_of(name), &child, &error));
        require(weir_field_set(child, weir_integer_value(i), &error));
    }
    copy("Root.JSON", list);
    ck_assert_str_eq(serialized(at("Root.JSON.n7")),
                     formatted("[7,%d,%d,%d]", NAMES + 7, 2 * NAMES + 7, 3 * NAMES + 7));
}
END_TEST

START_TEST(many_wide_parents_are_cheap_in_turn) {
    enum {
        PARENTS = 20,
        LENGTH = WIDTH / 10
    };
    weir_field columns[PARENTS];
    for (size_t column = 0; column < PARENTS; column++) {
        columns[column] = append("Local.Column");
        for (int64_t i = 1; i <= LENGTH; i++) {
            add(columns[column], "a", i);
        }
    }
    for (int64_t i = 1; i <= LENGTH; i++) {
        for (size_t column = 0; column < PARENTS; column++) {
            require(number_at(columns[column], "a", i) == i);
        }
    }
}
END_TEST

START_TEST(indexes_of_ended_forks_do_not_pile_up) {
    enum {
        LENGTH = 200
    };
    for (int round = 0; round < 1000; round++) {
        enter_fork();
        weir_field list = target("Local.List");
        for (int64_t i = 1; i <= LENGTH; i++) {
            add(list, "a", i);
        }
        require(number_at(list, "a", LENGTH) == LENGTH);
        leave_fork();
    }
    ck_assert_uint_gt(workspace->indexed_count, 0);
    ck_assert_uint_le(workspace->indexed_count, 10 * LENGTH);
}
END_TEST

static weir_field attribute(weir_field element, int number) {
    char name[16];
    snprintf(name, sizeof name, "@a%d", number);
    return nth(element, name, 1);
}

static void load_attributes(int count) {
    weir_buffer text = {0};
    for (int i = 0; i < count; i++) {
        weir_buffer_format(&text, " a%d='%d'", i, i);
    }
    load_xml(formatted("<r><e xmlns:o='urn:o' xmlns:p='urn:p'%s o:k='o' p:k='p'/><f%s k='f'/></r>",
                       weir_buffer_text(&text), weir_buffer_text(&text)));
    weir_buffer_free(&text);
}

START_TEST(many_attributes_are_found_through_an_index) {
    enum {
        COUNT = 1000
    };
    load_attributes(COUNT);
    weir_field element = at("Root.XML.r.e");
    for (int i = 0; i < 2 * COUNT; i++) {
        require(weir_field_exists(attribute(element, i)) == (i < COUNT));
    }
    ck_assert_uint_ge(workspace->indexed_count, COUNT);
}
END_TEST

START_TEST(many_attributes_follow_edits_and_versions) {
    load_attributes(300);
    assert_text("Root.XML.r.e.@k", "o");
    assert_text("Root.XML.r.f.@k", "f");
    assert_text("Root.XML.r.e.@p:k", "p");
    ck_assert_str_eq(text_of(nth(at("Root.XML.r.e"), "@k", 2)), "p");
    enter_fork();
    drop("Root.XML.r.e.@k");
    drop("Root.XML.r.e.@a299");
    set("Root.XML.r.e.@new", "1");
    set("Root.XML.r.e.k", "child");
    assert_text("Root.XML.r.e.@k", "p");
    assert_missing("Root.XML.r.e.@a299");
    assert_text("Root.XML.r.e.@new", "1");
    assert_text("Root.XML.r.e.k", "child");
    drop("Root.XML.r.e.@k");
    assert_missing("Root.XML.r.e.@k");
    set("Root.XML.r.e.@k", "again");
    assert_text("Root.XML.r.e.@k", "again");
    leave_fork();
    assert_text("Root.XML.r.e.@k", "o");
    assert_text("Root.XML.r.e.@a299", "299");
    assert_missing("Root.XML.r.e.@new");
    copy("Root.XML.r.e", at("Root.XML.r.f"));
    assert_text("Root.XML.r.e.@k", "f");
}
END_TEST

START_TEST(edits_deep_in_a_tree_are_cheap) {
    enum {
        DEPTH = 9000,
        EDITS = 3 * WIDTH
    };
    load_xml(formatted("%s<b/><c/>%s", repeated("<a>", DEPTH), repeated("</a>", DEPTH)));
    weir_field bottom = at("Root.XML");
    for (int i = 0; i < DEPTH; i++) {
        bottom = nth(bottom, "a", 1);
    }
    weir_field local = target("Local.Count");
    for (int64_t i = 1; i <= EDITS; i++) {
        require(weir_field_set(nth(bottom, i % 2 ? "b" : "c", 1), weir_integer_value(i), &error));
        require(weir_field_set(local, weir_integer_value(i), &error));
    }
    assert_body(formatted("%s<b>%d</b><c>%d</c>%s", repeated("<a>", DEPTH), EDITS - 1, EDITS,
                          repeated("</a>", DEPTH)));
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, positions_in_either_order_are_cheap);
    tcase_add_test(tests, removal_in_order_is_cheap_and_leaves_the_input);
    tcase_add_test(tests, white_space_does_not_pile_up_in_front);
    tcase_add_test(tests, a_free_tree_serves_as_a_map);
    tcase_add_test(tests, a_fork_of_a_large_tree_copies_little);
    tcase_add_test(tests, positions_in_no_order_are_cheap_and_follow_edits);
    tcase_add_test(tests, listed_positions_keep_namespaces_apart);
    tcase_add_test(tests, counts_are_cheap_and_follow_edits);
    tcase_add_test(tests, names_that_alternate_become_arrays_cheaply);
    tcase_add_test(tests, many_wide_parents_are_cheap_in_turn);
    tcase_add_test(tests, indexes_of_ended_forks_do_not_pile_up);
    tcase_add_test(tests, many_attributes_are_found_through_an_index);
    tcase_add_test(tests, many_attributes_follow_edits_and_versions);
    tcase_add_test(tests, edits_deep_in_a_tree_are_cheap);
}
