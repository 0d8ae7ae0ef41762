/* A workspace and a message for each test, and ways to reach fields by path. A path may use the
 * prefixes o (urn:o) and p (urn:p). What these functions return lasts until the test ends. */
#ifndef WEIR_MESSAGE_FIXTURE_H
#define WEIR_MESSAGE_FIXTURE_H

#include "support/fake_clock.h"
#include "support/test.h"
#include <weir/host/workspace.h>

extern weir_workspace *workspace;
extern weir_message *message; /* the version that the functions below work on */
extern const weir_namespace *const prefixes;
extern weir_arena scratch;

void use_message_fixture(TCase *tests);

/* Makes `message` a new fork, and its parent again. */
void enter_fork(void);
void leave_fork(void);

const weir_domain *domain(const char *name);
weir_blob *blob(weir_span bytes);
void load_bytes(const char *domain_name, weir_span bytes, int32_t ccsid);
void load_xml(const char *text);
weir_field parse_xml(const char *text);

/* The same field in the parent of `message`. */
weir_field input(const char *path);
weir_field at(const char *path);
bool try_find(const char *path);

/* The field that an assignment to a dotted path writes to. */
bool try_target(const char *path, weir_field *field);
weir_field target(const char *path);

bool try_set(const char *path, const char *text);
void set(const char *path, const char *text);
void copy(const char *to, weir_field from);
weir_field append(const char *path);
void drop(const char *path);

/* The value as text, or "(none)". */
const char *text_of(weir_field field);
const char *described(weir_field field);
const char *serialized(weir_field field);
const char *child_names(weir_field parent);

weir_envelope saved(void);
weir_span saved_body(void);

/* `count` times the text. */
const char *repeated(const char *text, size_t count);
const char *formatted(const char *format, ...) WEIR_PRINTF(1, 2);

#define assert_text(path, expected) ck_assert_str_eq(text_of(at(path)), (expected))
#define assert_missing(path) ck_assert(!weir_field_exists(at(path)))
#define assert_body(expected) assert_span(saved_body(), (expected))
#define assert_bytes(actual, literal) ck_assert(weir_span_equal((actual), WEIR_SPAN(literal)))

#endif
