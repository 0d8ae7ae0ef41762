/* A language, an interpreter and a message for each test to run Lua on. */
#ifndef WEIR_SCRIPTING_FIXTURE_H
#define WEIR_SCRIPTING_FIXTURE_H

#include "support/test.h"

#include <weir/host/lua.h>
#include <weir/host/workspace.h>

#define ORDER                                                                                  \
    "<Order xmlns=\"urn:o\" id=\"7\"><Qty>5</Qty><Zip>00120</Zip><Amt Ccy=\"EUR\">19.99</Amt>" \
    "<Rush>false</Rush><E/><Tag>a</Tag><Tag>b</Tag><Line><Sku>X</Sku></Line>"                  \
    "<count>9</count></Order>"

/* Puts O in scope, on the script's first line. */
#define WITH_ORDER "local O = Root.XML.Order; "

typedef struct fixture {
    char directory[64]; /* the project's, which starts empty */
    weir_language *language;
    weir_interpreter *interpreter;
    weir_workspace *workspace;
    weir_message *input;
    weir_scope scope; /* its message is a fork of the input, in which prefix o is urn:o */
    weir_buffer log;
    weir_buffer reports; /* one line for each error of the last compilation */
} fixture;

extern fixture world;

/* The message starts as ORDER. */
void use_fixture(TCase *tests);
void load_body(const char *domain, const char *text);
void load_xml(const char *xml);
void write_project_file(const char *name, const char *text);

/* As line 10 of flow.xml. NULL leaves the last report in `error`. */
const weir_expression *compile(weir_source_kind kind, const char *text);

/* The result as text, with "nil" for none; or NULL, with `error` set. */
const char *run_compiled(const weir_expression *expression);
const char *run(weir_source_kind kind, const char *text);

/* The body as it would leave now. */
const char *body(void);

/* `expected` is a result, or ! and part of an error. */
typedef struct example {
    const char *lua;
    const char *expected;
} example;

void assert_outcome(const char *lua, const char *outcome, const char *expected);

/* Each checks an expression, or statements that return one, with O in scope. The first tries it
 * both with O known to be a node and with O as an argument, whose kind the rewriter cannot see. */
void assert_value(example checked);
void assert_script(example checked);

/* Checks what statements return or, if they do not, the body that they leave. */
void assert_edit(const char *before, example checked);

#define add_examples(tests, test, examples) \
    tcase_add_loop_test(tests, test, 0, WEIR_COUNT(examples))

#endif
