/* Reading the tree: paths, their methods, and paths as conditions. */
#include "fixture.h"

static const example values[] = {
    {"O.Zip", "00120"},
    {"O.Amt", "19.99"},
    {"type(O.Amt)", "string"},
    {"O['@id']", "7"},
    {"O.count", "9"},
    {"O.Amt['@Ccy']", "EUR"},
    {"O.Tag", "a"},
    {"O.Tag[2]", "b"},
    {"O.Tag[3]", "nil"},
    {"O.Tag[O.Qty - 3]", "b"},
    {"O.Tag[0]", "!position from 1, not the number 0"},
    {"O[nil]", "!not nil"},
    {"Root[1]", "!Root has no namesakes"},
    {"O.Line.Sku", "X"},
    {"O.Line[1].Sku", "X"},
    {"O.Line[2].Sku", "nil"},
    {"O[('Line'):rep(1)][tostring('Sku')]", "X"},
    {"O.No[tostring('Such')].Path", "nil"},
    {"O.E", ""},
    {"O.Qty.Deeper", "nil"},
    {"O.Line", "<Line xmlns=\"urn:o\"><Sku>X</Sku></Line>"},
    {"tostring(O.Line)", "<Line xmlns=\"urn:o\"><Sku>X</Sku></Line>"},
    {"O.Line == O.Line[1]", "true"},
    {"O.Line == 'X'", "false"},
    {"O['o:Tag'][2]", "b"},
    {"O['p:Tag']", "!does not declare the prefix"},
    {"Root.XMLNSC.Order.Qty", "5"},
    {"InputRoot.XML.Order.Line.Sku", "X"},
    {"Root.BLOB", "!Root.XML"},
    {"({order = O}).order.Amt['@Ccy']", "EUR"},
    {"({O})[1].No.Such.Path", "nil"},

    {"O.Tag:upper()", "A"},
    {"O.Line.Sku:lower()", "x"},
    {"O.Tag .. '!'", "a!"},
    {"({a = 1})[O.Tag]", "1"},
    {"#O.Zip", "5"},
    {"#O.Line", "!:count()"},
    {"O.Line .. ''", "!cannot join the node Root.XML.Order.Line"},
    {"O.Missing .. ''", "!Missing"},
    {"O.No.Such:upper()", "!Such"},
    {"pairs(O)", "!:children()"},

    {"O.Tag:count()", "2"},
    {"O.Tag[2]:count()", "1"},
    {"O.No:count()", "0"},
    {"O.count:count()", "1"},
    {"O:count()", "1"},
    {"Root:count()", "1"},
    {"O.No:exists()", "false"},
    {"O.No.Such:exists()", "false"},
    {"O.E:exists()", "true"},
    {"O.Amt['@Ccy']:name()", "@Ccy"},
    {"O:name()", "Order"},
    {"O.No:name()", "nil"},
    {"O.No:node()", "nil"},
    {"O.Amt:node()['@Ccy']", "EUR"},
    {"O.Amt:node():value()", "19.99"},
    {"O.Tag:node():count()", "2"},
    {"O.Tag:node()[2]", "b"},

    {"Root.MQMD.MsgType", "8"},
    {"math.type(Root.MQMD.Priority)", "integer"},
    {"Root.MQMD.MsgId == 'id-1' .. ('\\0'):rep(20)", "true"},
    {"Root.MQMD.MsgID", "!MsgId"},

    {"not O.Rush", "!O.Rush is the text 'false'"},
    {"O.Rush and 1", "!O.Rush == true"},
    {"O.Rush or 'default'", "false"},
    {"O.No or 'default'", "default"},
    {"O.Tag and 'yes'", "yes"},
};

START_TEST(a_path_gives_its_value) {
    assert_value(values[_i]);
    ck_assert_str_eq(body(), ORDER);
}
END_TEST

static const example scripts[] = {
    {"local s = '' for v, n in O.Tag:each() do s = s .. v .. n:name() end return s", "aTagbTag"},
    {"for v, n in O.Amt:each() do return v .. n['@Ccy'] end", "19.99EUR"},
    {"for v in O.No:each() do return 'entered' end return 'none'", "none"},
    {"local s = '' for v in O.Tag[1]:each() do s = s .. v end return s", "a"},
    {"for line in O.Line:each() do return line.Sku end", "X"},
    {"local s = '' for _, n in O:children() do s = s .. n:name():sub(1, 1) end return s",
     "QZARETTLc"},
    {"for v in O.No:children() do return 'entered' end return 'none'", "none"},
    {"local step = O.Amt:each() local _, n = step() return n['@Ccy'] .. n.A.B:count()", "EUR0"},
    {"local step = O.Amt:each() step() step() return step()", "nil"},
    {"for i, line in ipairs(O.Line) do return i .. line.Sku end", "1X"},
    {"local a = O.Amt return a['@Ccy']", "!O.Amt:node()"},
    {"local a = O.Amt return O.Qty .. a.X.Y", "!O.Amt:node()"},
    {"local t = O.Tag return t:count()", "!O.Tag:node()"},
    {"return (O.Amt)['@Ccy']", "!:node()"},
    {"local c = O.Customer return c.Address.City", "!index a nil value with 'Address'"},
    {"local function sku(order) return order.Line.No.Sku end return sku(O)", "nil"},
    {"local function get() return 1, O end local _, o = get() return o.Amt['@Ccy']", "EUR"},
    {"local t = {} t.o = O return t.o.Amt['@Ccy']", "EUR"},
    {"held = O return held.Amt['@Ccy']", "EUR"},
    {"local _, o = pcall(function() return O end) return o.Amt['@Ccy']", "EUR"},
    {"local t = {} table.insert(t, O) for _, o in pairs(t) do return o.Amt['@Ccy'] end", "EUR"},
    {"local t = setmetatable({}, {__add = function(_, o) return o.Amt['@Ccy'] end}) return t + O",
     "EUR"},
    {"local _ENV = {o = O} return o.Amt['@Ccy']", "EUR"},
    {"if O.Rush then end", "!O.Rush is the text 'false'"},
    {"if O.No or (O.Rush) then end", "!O.Rush"},
    {"while O.Rush do end", "!O.Rush"},
    {"repeat until O.Rush", "!O.Rush"},
    {"if O.Qty and O.Line and O.E and not O.No then return 'taken' end", "taken"},
    {"local rush = O.Rush if rush then return 'taken' end", "taken"},
    {"local t = {O, flag = 'false'} pairs(t) if t.flag then return 'taken' end", "taken"},
    {"Local.Off = false if Local.Off then return 'on' end return 'off'", "off"},
    {"if Config.DEBUG then end", "!Config.DEBUG == true"},
};

START_TEST(a_script_reads_paths) {
    assert_script(scripts[_i]);
}
END_TEST

static const example tests_of_order[] = {
    {"Root.XML.Order.Qty > 1", "true"},
    {"Root.XML.Order.No", "false"},
    {"nil", "false"},
    {"not Root.XML.Order.No", "true"},
    {"Root.XML.Order.Line and Root.XML.Order.Line.Sku == 'X'", "true"},
    {"(Root.XML.Order.No or Root.XML.Order.Qty) > 1", "true"},
    {"Root.XML.Order.Qty", "!Root.XML.Order.Qty:exists()"},
    {"Root.XML.Order.Tag and true", "!Root.XML.Order.Tag is the text 'a'"},
    {"not Root.MQMD.MsgType", "!the number 8"},
    {"Root.XML.Order.Line", "!a test must give true, false or nil"},
    {"1 + 1", "!gives the number 2"},
};

START_TEST(a_test_gives_a_boolean) {
    const example *checked = &tests_of_order[_i];
    assert_outcome(checked->lua, run(WEIR_SOURCE_TEST, checked->lua), checked->expected);
}
END_TEST

START_TEST(an_element_with_only_attributes_is_a_node) {
    load_xml("<a><b c='1'/></a>");
    ck_assert_str_eq(run(WEIR_SOURCE_SCRIPT, "local b = Root.XML.a.b return b['@c'] == '1'"),
                     "true");
}
END_TEST

START_TEST(a_prefix_is_kept_through_a_position) {
    load_xml("<a xmlns:p='urn:o'><b>1</b><p:b>2</p:b><b>3</b><p:b>4</p:b></a>");
    ck_assert_str_eq(run(WEIR_SOURCE_VALUE, "Root.XML.a['o:b'][2]"), "4");
    ck_assert_str_eq(run(WEIR_SOURCE_VALUE, "Root.XML.a['o:b']:count()"), "2");
    ck_assert_str_eq(run(WEIR_SOURCE_VALUE, "Root.XML.a.b[2]"), "2");
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, a_path_gives_its_value, values);
    add_examples(tests, a_script_reads_paths, scripts);
    add_examples(tests, a_test_gives_a_boolean, tests_of_order);
    tcase_add_test(tests, an_element_with_only_attributes_is_a_node);
    tcase_add_test(tests, a_prefix_is_kept_through_a_position);
}
