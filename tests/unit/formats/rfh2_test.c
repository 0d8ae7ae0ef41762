/* Properties out of an MQRFH2, and into one. */
#include "formats/fixture.h"
#include "formats/rfh2.h"

static const weir_charset utf8 = {1208, LITTLE};

static void load_folder(const char *folder) {
    add_header((header_plan){utf8, utf8, "MQSTR", 1208, {folder}});
    load_made(utf8);
}

static void set(const char *name, weir_value value) {
    assert_ok(weir_envelope_set_property(&envelope, weir_span_of(name), value, &error));
}

static const struct {
    weir_charset own;
    int32_t folder_ccsid;
} layouts[] = {
    {{1208, LITTLE}, 1208}, {{819, BIG}, 1208}, {{500, 785}, 1208},
    {{1208, LITTLE}, 1200}, {{37, BIG}, 13488}, {{1047, LITTLE}, 17584},
};

START_TEST(a_jms_message_gives_its_properties_and_body) {
    add_header((header_plan){
        layouts[_i].own,
        {819, BIG},
        "MQSTR",
        layouts[_i].folder_ccsid,
        {"<mcd><Msd>jms_text</Msd></mcd>", "<jms><Dst>queue:///Q</Dst></jms>",
         "<usr><é>ü</é><n dt='i4'>-7</n></usr>"},
    });
    add_text("body", utf8);
    load_made(layouts[_i].own);
    assert_ok(weir_rfh2_absorb(&envelope, &error));
    ck_assert_str_eq(properties(), "mcd.Msd=jms_text jms.Dst=queue:///Q é=ü n=-7/64");
    assert_body(WEIR_SPAN("body"));
    assert_label("MQSTR", 819, BIG);
}
END_TEST

START_TEST(headers_chain_and_inherit_and_yield_to_the_envelope) {
    weir_charset ebcdic = {500, BIG};
    add_header((header_plan){utf8, ebcdic, "MQHRF2", 0, {"<usr><a>1</a><b>2</b></usr>"}});
    add_header((header_plan){ebcdic, {-2, 785}, "", 0, {"<usr><c>3</c></usr>"}});
    load_made(utf8);
    set("b", weir_text_value(WEIR_SPAN("own")));
    assert_ok(weir_rfh2_absorb(&envelope, &error));
    ck_assert_str_eq(properties(), "b=own a=1 c=3");
    assert_body(WEIR_SPAN(""));
    assert_label("", 500, 785);
}
END_TEST

static const char *const folders[][2] = {
    {"<usr><a dt='boolean'>1</a><b dt=\"boolean\">false</b></usr>", "a=true/4 b=false/4"},
    {"<usr><a dt='i1'>-128</a><b dt='i2'> +5 </b><c dt='int'>6</c></usr>",
     "a=-128/16 b=5/32 c=6/128"},
    {"<usr><a dt='r4'>1.0E10</a><b dt='r8'>-.5</b><c dt='r8'>+007.</c></usr>",
     "a=1.0E10/256 b=-0.5/512 c=7/512"},
    {"<usr><a dt='r8'>NaN</a><b dt='bin.hex'>00fF</b></usr>", "a=NaN b=00ff/8"},
    {"<usr><a xsi:nil='true'></a><b/><c dt='i4' xsi:nil='true'/></usr>", "a=/2 b= c=/2"},
    {"<usr><a> &lt;&amp;\r\n</a><b><![CDATA[<'>]]></b></usr>", "a= <&\r\n b=<'>"},
    {"<x content='properties'>\r\n <g> <a>1</a> <h><b>2</b></h> </g></x>", "x.g.a=1 x.g.h.b=2"},
    {"<psc><Topic>a</Topic><Topic>b</Topic></psc>", "psc.Topic=a psc.Topic=b"},
    {"<usr><a unit='kg' copy='all'>1</a></usr>", "a.@unit=kg a=1"},
    {"<usr></usr>", ""},
    {"    ", ""},
};

START_TEST(folders_are_read) {
    load_folder(folders[_i][0]);
    assert_ok(weir_rfh2_absorb(&envelope, &error));
    ck_assert_str_eq(properties(), folders[_i][1]);
}
END_TEST

static void assert_malformed(const char *text) {
    weir_blob *body = envelope.body;
    assert_fails(weir_rfh2_absorb(&envelope, &error), text);
    ck_assert_int_eq(error.reason, WEIR_MQRC_RFH_ERROR);
    ck_assert(envelope.body == body && !envelope.properties);
    assert_label("MQHRF2", 1208, LITTLE);
}

static const char *const bad_folders[][2] = {
    {"<usr><a>1</a><b></usr>", "not well formed"},
    {"<usr><a>1</a>", "not well formed"},
    {"<usr/><jms/>", "not well formed"},
    {"text", "not well formed"},
    {"<usr><a>&e;</a></usr>", "not well formed"},
    {"<!DOCTYPE usr [<!ENTITY e 'x'>]><usr><a>&e;</a></usr>", "DOCTYPE"},
    {"<usr><a dt='i1'>128</a></usr>", "'a' is of type i1, which cannot be '128'"},
    {"<usr><a dt='r8'>1e</a></usr>", "type r8"},
    {"<usr><a dt='bin.hex'>0</a></usr>", "type bin.hex"},
    {"<usr><a dt='date'>0</a></usr>", "unknown type 'date'"},
    {"<usr><a>loose<b/></a></usr>", "'loose' is not the value"},
    {"<usr>loose</usr>", "'loose' is not the value"},
};

START_TEST(bad_folders_are_refused) {
    load_folder(bad_folders[_i][0]);
    assert_malformed(bad_folders[_i][1]);
}
END_TEST

static const struct {
    size_t offset;
    char byte;
    const char *text;
} damage[] = {
    {0, 'X', "does not start with 'RFH '"},
    {4, 1, "Version 1"},
    {8, 20, "StrucLength 20"},
    {11, 1, "StrucLength"},
    {32, 0, "NameValueCCSID 1024"},
    {36, 100, "NameValueLength"},
    {39, -1, "NameValueLength"},
    {48, -1, "not valid text"},
};

START_TEST(bad_headers_are_refused) {
    add_header((header_plan){utf8, utf8, "MQSTR", 1208, {"<usr><a>1</a></usr>"}});
    made.data[damage[_i].offset] = damage[_i].byte;
    load_made(utf8);
    assert_malformed(damage[_i].text);
}
END_TEST

static void load_repeated(const char *before, const char *after, int count) {
    weir_buffer folder = {0};
    weir_buffer_append_text(&folder, "<usr");
    for (int i = 0; i < count; i++) {
        weir_buffer_format(&folder, "%sa%d%s", before, i, after);
    }
    load_folder(weir_buffer_text(&folder));
    weir_buffer_free(&folder);
}

START_TEST(limits_are_refused_by_name) {
    load_repeated("><", "", 100);
    assert_malformed("nest more than 64");
    load_repeated(" ", "=''", 100000);
    assert_malformed("more than 64 attributes");
    load(WEIR_SPAN("RFH "), "MQHRF2", utf8);
    assert_malformed("too few");
}
END_TEST

START_TEST(a_header_is_written_as_jms_reads_it) {
    weir_charset ebcdic = {500, 785};
    load(WEIR_SPAN("\xC1"), "MQSTR", ebcdic);
    set("weir.cause", weir_text_value(WEIR_SPAN("a < b")));
    set("n", weir_integer_value(5));
    set("jms.Dst", weir_text_value(WEIR_SPAN("Q")));
    set("a b", (weir_value){.kind = WEIR_VALUE_NULL});
    set("t", weir_text_value(WEIR_SPAN("\1")));
    assert_ok(weir_rfh2_emit(&envelope, &error));
    const char *user = "<usr><n dt='i8'>5</n><_hex_612062 xsi:nil='true'></_hex_612062>"
                       "<t dt='bin.hex' weir='string'>01</t></usr>";
    const char *own = "<weir content='properties'><cause>a &lt; b</cause></weir>";
    add_header((header_plan){ebcdic, ebcdic, "MQSTR", 0, {"<jms><Dst>Q</Dst></jms>", user, own}});
    add_text("A", ebcdic);
    assert_body(weir_buffer_span(&made));
    assert_label("MQHRF2", 500, 785);
    ck_assert_ptr_null(envelope.properties);
}
END_TEST

START_TEST(jms_properties_are_told_from_others) {
    static const char *const names[] = {"weir.cause", "jmsx.a", "plain", "jms.Dst", "mqext.x"};
    for (size_t i = 0; i < WEIR_COUNT(names); i++) {
        load(WEIR_SPAN(""), "", utf8);
        set(names[i], weir_integer_value(1));
        ck_assert(weir_rfh2_has_jms_properties(weir_blob_span(envelope.properties)) == (i >= 2));
    }
}
END_TEST

static uint64_t seed;

static size_t pick(size_t choices) {
    seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(seed >> 33) % choices;
}

static weir_span random_text(weir_buffer *text) {
    static const char *const pieces[] = {
        "a",   "b",   ".",     ".",     ".",
        "usr", "jms", "_hex_", "61",    " ",
        "<",   "&",   "]]>",   "'",     ":",
        "é",   "😀",   "\r",    "\n",    "\t",
        "\1",  "@",   "\xFF",  "xmlns", "\xEF\xBF\xBF",
        "",
    };
    text->length = 0;
    for (size_t count = pick(50) == 0 ? 80 : 0; count > 0; count--) {
        weir_buffer_append_text(text, "a.");
    }
    for (size_t count = pick(7); count > 0; count--) {
        const char *piece = pieces[pick(WEIR_COUNT(pieces))];
        weir_buffer_append(text, piece, piece[0] ? strlen(piece) : 1);
    }
    return weir_buffer_span(text);
}

static void add_random_property(weir_buffer *encoded) {
    weir_buffer name = {0};
    weir_buffer text = {0};
    weir_span bytes = random_text(&text);
    const weir_message_property choices[] = {
        {.value = weir_text_value(bytes)},
        {.value = weir_bytes_value(bytes)},
        {.value = weir_boolean_value(pick(2))},
        {.value.kind = WEIR_VALUE_NULL},
        {.value = weir_integer_value(INT64_MIN)},
        {.value = weir_integer_value((int64_t)pick(256) - 128), .type = 0x10 << pick(4)},
        {.value = {WEIR_VALUE_NUMBER, .span = WEIR_SPAN("-0.50e+3")}, .type = 0x100 << pick(2)},
    };
    weir_message_property property = choices[pick(WEIR_COUNT(choices))];
    property.name = random_text(&name);
    weir_properties_append(encoded, &property);
    weir_buffer_free(&name);
    weir_buffer_free(&text);
}

static size_t occurrences(weir_span all, weir_span one) {
    size_t count = 0;
    weir_message_property property;
    for (const char *start = all.data; weir_properties_next(&all, &property); start = all.data) {
        count += weir_span_equal((weir_span){start, (size_t)(all.data - start)}, one);
    }
    return count;
}

/* In any order, as they come back folder by folder. */
static void assert_same_properties(weir_span actual, weir_span expected) {
    weir_span rest = expected;
    weir_message_property property;
    ck_assert_uint_eq(actual.length, expected.length);
    for (const char *start = rest.data; weir_properties_next(&rest, &property); start = rest.data) {
        weir_span one = {start, (size_t)(rest.data - start)};
        ck_assert_uint_eq(occurrences(actual, one), occurrences(expected, one));
    }
}

START_TEST(absorbing_undoes_emitting) {
    static const weir_charset charsets[] = {{0, LITTLE}, {37, 785}, {1200, BIG}, {4242, 0}};
    seed = (uint64_t)_i;
    for (int round = 0; round < 250; round++) {
        weir_charset charset = charsets[pick(WEIR_COUNT(charsets))];
        const char *format = pick(2) ? "MQSTR" : "";
        made.length = 0;
        for (size_t count = 1 + pick(12); count > 0; count--) {
            add_random_property(&made);
        }
        load(WEIR_SPAN("\0body"), format, charset);
        envelope.properties = weir_blob_copy(weir_buffer_span(&made), &error);
        assert_ok(weir_rfh2_emit(&envelope, &error));
        assert_ok(weir_rfh2_absorb(&envelope, &error));
        assert_same_properties(weir_blob_span(envelope.properties), weir_buffer_span(&made));
        assert_body(WEIR_SPAN("\0body"));
        assert_label(format, charset.ccsid, charset.encoding);
    }
}
END_TEST

void add_tests(TCase *tests) {
    use_formats_fixture(tests);
    tcase_add_loop_test(tests, a_jms_message_gives_its_properties_and_body, 0, WEIR_COUNT(layouts));
    tcase_add_test(tests, headers_chain_and_inherit_and_yield_to_the_envelope);
    tcase_add_loop_test(tests, folders_are_read, 0, WEIR_COUNT(folders));
    tcase_add_loop_test(tests, bad_folders_are_refused, 0, WEIR_COUNT(bad_folders));
    tcase_add_loop_test(tests, bad_headers_are_refused, 0, WEIR_COUNT(damage));
    tcase_add_test(tests, limits_are_refused_by_name);
    tcase_add_test(tests, a_header_is_written_as_jms_reads_it);
    tcase_add_test(tests, jms_properties_are_told_from_others);
    tcase_add_loop_test(tests, absorbing_undoes_emitting, 0, 8);
}
