/* Paths into CSV. */
#include "fixture.h"

#define HEAD "Prices;;\r\nSku;\"Price\";Note\r\n"
#define ONE "\"A\";1,50;=old\r\n"
#define TWO ";;\r\nB;2;\r\n"
#define WITH_ROWS "local C = Root.CSV; "

/* What each makes of HEAD ONE TWO. */
static const example examples[] = {
    {"return C.Row[2].Price * 2 .. C.Row.Sku .. C.Row:count() .. C.Row[2].Note", "4A2"},
    {"return C.Row.PRICE", "1,50"},
    {"return C.Price", "!it holds only rows"},
    {"return tostring(C.Row[2])", "Sku;\"Price\";Note\r\nB;2;\r\n"},
    {"C.Row.price = '2,50'", HEAD "\"A\";2,50;=old\r\n" TWO},
    {"C.Row[1] = nil", HEAD TWO},
    {"C.Row.Sku = nil", HEAD ";1,50;=old\r\n" TWO},
    {"C.Row = {}", HEAD},
    {"C.Row:append({Note = 'a;\"b\"\\n', Sku = 7})", HEAD ONE TWO "7;;\"a;\"\"b\"\"\n\"\r\n"},
    {"C.Row:append()", HEAD ONE TWO "\"\";;\r\n"},
    {"C.Row:append(C.Row[1])", HEAD ONE TWO "A;1,50;'=old\r\n"},
    {"C.Row[2]['N,ew'] = true",
     "Prices;;\r\nSku;\"Price\";Note;\"N,ew\"\r\n\"A\";1,50;=old;\r\n;;\r\nB;2;;true\r\n"},
    {"for row in C.Row:each() do row.Price = nil end",
     "Prices;;\r\nSku;Note\r\n\"A\";=old\r\n;;\r\nB;\r\n"},
    {"C.Row.Sku.x = 1", "!a cell holds one value"},
    {"C.Row[1] = 'x'", "!this holds fields"},
    {"Root.CSV = {{id = 1, ID = 2}, {['=b'] = null}}", "id,ID,'=b\r\n1,2,\r\n\"\",,\r\n"},
    {"Root.CSV = {Row = {{a = 'x;y'}, {a = ''}}}", "a\r\n\"x;y\"\r\n\"\"\r\n"},
    {"Root.CSV = C.Row[2]", "Sku,Price,Note\r\nB,2,\r\n"},
    {"C.Row = nil Root.CSV = InputRoot.CSV C.Row = nil Root.CSV.Row[2] = nil", HEAD ONE},
    {"for i = 3, 100000 do C.Row:append({Sku = i}) end local sum = 0 "
     "for i = 3, C.Row:count() do sum = sum + C.Row[i].Sku end return sum",
     "5000049997"},
};

START_TEST(a_path_reads_and_edits_rows) {
    load_body("CSV", HEAD ONE TWO);
    assert_edit(WITH_ROWS, examples[_i]);
}
END_TEST

#define NAMESAKES "a,b,a,c,a\r\n1,2,3,4,5\r\n"

/* Of columns with one name, a cell takes the next after its neighbour's, or else the first free. */
static const example orders[] = {
    {"row.c = 6 row.b = 7", NAMESAKES ",7,,6,\r\n"},
    {"row.b = 6 row.a = 7", NAMESAKES ",6,7,,\r\n"},
    {"row.c = 6 row.b = 7 row.a = 8", NAMESAKES ",7,8,6,\r\n"},
    {"row.a = 6 row.a[2] = 7", NAMESAKES "6,,7,,\r\n"},
    {"row.c = 6 row.a = 7 row.a[2] = 8 row.a[3] = 9", NAMESAKES "8,,9,6,7\r\n"},
};

START_TEST(cells_find_their_columns_in_any_order) {
    load_body("CSV", NAMESAKES);
    assert_edit(WITH_ROWS "local row = C.Row:append() ", orders[_i]);
}
END_TEST

#define CELL(value, written) \
    { "Root.CSV = {{k = 1, v = " value "}}", "k,v\r\n1," written "\r\n" }

static const example cells[] = {
    CELL("'=1+1'", "'=1+1"),
    CELL("'@SUM(A1)'", "'@SUM(A1)"),
    CELL("'+44 20'", "'+44 20"),
    CELL("'-2+3'", "'-2+3"),
    CELL("'-A1'", "'-A1"),
    CELL("'-e1'", "'-e1"),
    CELL("' =1'", "' =1"),
    CELL("'\\t1'", "'\t1"),
    CELL("'\\r1'", "\"'\r1\""),
    CELL("-5", "-5"),
    CELL("'-19.99'", "-19.99"),
    CELL("'-1,5'", "\"-1,5\""),
    CELL("'-1e-3'", "-1e-3"),
    CELL("'+5%'", "+5%"),
    CELL("'-'", "-"),
    CELL("'a=b'", "a=b"),
    CELL("'\\255'", "ff"),
};

START_TEST(text_does_not_become_a_formula) {
    assert_edit("", cells[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, a_path_reads_and_edits_rows, examples);
    add_examples(tests, cells_find_their_columns_in_any_order, orders);
    add_examples(tests, text_does_not_become_a_formula, cells);
}
