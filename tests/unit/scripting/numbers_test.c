/* Arithmetic, equality and order, as scripts see them. */
#include "fixture.h"

static const example values[] = {
    {"O.Amt * 3", "59.97"},
    {"O.Amt * 3 == 59.97", "true"},
    {"round(O.Amt * 0.19, 2)", "3.80"},
    {"'1.10' + '2.20'", "3.30"},
    {"O.Zip + 0", "120"},
    {"' 5\\n' + 1", "6"},
    {"'1e2' + 0", "100"},
    {"'9007199254740993' + 1", "9007199254740994"},
    {"'1' / 3", "0.3333333333333333333333333333333333"},
    {"'10.00' / 4", "2.50"},
    {"-O.Amt", "-19.99"},
    {"'0.00' * -1", "0.00"},
    {"'-7' // 2 .. ' ' .. '-7' % 2 .. ' ' .. '7.5' % -2", "-4 1 -0.5"},
    {"O.Qty ^ 2 .. ''", "25.0"},
    {"O.Qty & 4 | decimal(2)", "6"},
    {"decimal(0.1 + 0.2)", "0.3"},
    {"0.1 + 0.2", "0.3"},
    {"1 / 3", "0.333333333333333"},
    {"1e20", "100000000000000000000"},
    {"0.1 + 0.2 == 0.3", "false"},
    {"7 // 2 .. ' ' .. 7 / 2 .. ' ' .. 2 ^ 2", "3 3.5 4.0"},
    {"O.Tag + 1", "!cannot use the text 'a' as a number"},
    {"O.E + 1", "!the text ''"},
    {"'0x10' + 1", "!the text '0x10'"},
    {"'1,5' + 1", "!the text '1,5'"},
    {"O.Line + 1", "!the node Root.XML.Order.Line"},
    {"O.No.Such * 2", "!Such"},
    {"O.Qty / 0", "!division by zero"},
    {"O.Qty % '0.0'", "!division by zero"},
    {"O.Qty + math.huge", "!beyond the range"},
    {"'9e6144' * 10", "!too large"},
    {"0 / 0", "!beyond the range"},

    {"round(2.5) .. round(-2.5) .. round('2.4')", "3-32"},
    {"round(1.005, 2)", "1.01"},
    {"round(5, 2)", "5.00"},
    {"round(1250, -2)", "1300"},
    {"round(1, 99)", "!places must be"},
    {"type(O.Amt + 0) .. math.type(O.Amt + 0)", "numberdecimal"},
    {"tonumber(O.Amt + 0) + 0.01", "20.00"},
    {"tostring(O.Amt * 10) .. '/' .. O.Amt * 1", "199.90/19.99"},
    {"math.floor(O.Amt) .. math.ceil(O.Amt + 0) .. math.floor(-O.Amt)", "1920-20"},
    {"math.floor('9007199254740993.5')", "9007199254740993"},
    {"math.abs(-O.Amt) .. math.abs('-1.50')", "19.991.50"},
    {"math.fmod(-O.Amt, 2)", "-1.99"},
    {"select(2, math.modf(O.Amt))", "0.99"},
    {"math.tointeger(O.Qty * '1.0') .. tostring(math.tointeger(O.Amt))", "5nil"},
    {"math.sqrt(O.Qty * 5)", "5"},
    {"math.random(O.Qty + 0, O.Qty + 0)", "5"},
    {"('%.2f %d %s %5.1e'):format(O.Amt * 0.5, O.Qty * 2, O.Amt * 10, O.Qty * 1)",
     "10.00 10 199.90 5.0e+00"},
    {"('%.2f %.2f %.2f'):format('2.675', '-0.125', '-0.001')", "2.68 -0.13 0.00"},
    {"('%8.2f|%-8.2f|%+08.2f|%%|%f|%.0f'):format(O.Amt, O.Amt, O.Amt, O.Qty, O.Amt)",
     "   19.99|19.99   |+0019.99|%|5.000000|20"},
    {"('%.2f'):format('1234567890123456789012345678901234')",
     "1234567890123456789012345678901234.00"},
    {"('%.2f'):format(2.675)", "2.67"},
    {"('%d'):format(O.Amt + 0)", "!no integer representation"},
    {"('x'):rep(O.Qty - 2) .. ('abcdef'):sub(O.Qty - 1, O.Qty + 0)", "xxxde"},
    {"table.concat({O.Amt * 2, 1}, ';')", "39.98;1"},
    {"({[5] = 'five'})[O.Qty + 0]", "five"},
    {"({[O.Qty * '1.0'] = 'five'})[5]", "five"},
    {"({[0.5] = 'half'})[decimal('0.50')]", "half"},
    {"({[5] = 'five'})[O.Qty]", "nil"},

    {"O.Tag == 'a' and O.Qty == 5 and 5 == O.Qty and O.Rush == false", "true"},
    {"O.Zip == 120", "true"},
    {"O.Zip == '120'", "false"},
    {"O.Zip ~= 120", "false"},
    {"O.Tag == 5 or O.No == 0 or O.No == false or O.E == 0", "false"},
    {"'5' == 5 and '5.0' == 5 and '5' == decimal('5.00')", "true"},
    {"'1' == true and '0' == false and 'true' == true", "true"},
    {"'yes' == true or '1' == false or 1 == true", "false"},
    {"decimal('1.0') == decimal('1.00') and decimal(1) == 1", "true"},
    {"O.Qty == 0 / 0", "false"},
    {"O.No == null and null == O.No and null == null", "true"},
    {"O.E == null or decimal(0) == null", "false"},

    {"O.Amt > 9 and O.Qty < O.Amt and O.Qty <= 5 and O.Qty >= '5.0'", "true"},
    {"'9' < '10' and 9 < '10' and decimal(9) < '10'", "true"},
    {"O.Amt < math.huge and O.Amt > -math.huge", "true"},
    {"O.Tag < O.Tag[2] and O.Line.Sku < O.Tag", "true"},
    {"O.Qty < 'a' and O.Tag > '5'", "true"},
    {"O.Missing > 100", "!O.Missing > 100: cannot compare nil with the number 100"},
    {"O.Qty < O.Tag", "!O.Qty < O.Tag: cannot compare the text '5' with the text 'a'"},
    {"O.Tag >= 1", "!O.Tag >= 1: cannot compare the text 'a'"},
    {"O.Line < 1", "!the node Root.XML.Order.Line"},
    {"math.max(O.Qty, O.Amt, 7) .. math.min(O.Zip, O.count)", "19.999"},
    {"math.max(O.Qty, O.Tag)", "!cannot compare"},
};

START_TEST(an_expression_gives_its_value) {
    assert_value(values[_i]);
}
END_TEST

static const example scripts[] = {
    {"local s = '' for i = O.Qty - 1, O.Qty do s = s .. i end return s", "45"},
    {"local s = '' for i = 1, '2', decimal('0.5') do s = s .. i .. ' ' end return s",
     "1.0 1.5 2.0 "},
    {"for i = 1, O.Tag do end", "!the text 'a'"},
    {"local t = {} t[O.Qty + 0] = 1 t[O.Qty * 1] = t[5] + 1 return t[5]", "2"},
    {"local t = {a = {}} pairs(t) t.a[O.Qty + 0] = O.Tag return t.a[5]", "a"},
    {"local t = {'x', 'y'} table.insert(t, O.Qty - 4, O.Amt + 0) return t[1] .. table.remove(t, O.Qty - 3)",
     "19.99x"},
    {"local t = {'10', '9', 9.5, decimal(1)} table.sort(t) return table.concat(t, ' ')",
     "1 9 9.5 10"},
    {"local t = {'10', 'a', '9'} table.sort(t) return table.concat(t, ' ')", "10 9 a"},
    {"local t = {'9', '10'} table.sort(t, function(a, b) return a > b end) return t[1]", "10"},
    {"table.sort({1, 'a'})", "!cannot compare"},
    {"local a, b = '9', 'x' return a < b", "!only one is a numeral"},
    {"local x = 1 local function f() return x == 5 end x = '5' return f()", "true"},
    {"local function is5(n) return n == 5 end return is5(5) and is5(O.Qty) and is5(O.Qty + 0)",
     "true"},
    {"local function two() return 1, '5' end local t = {two()} return t[2] == 5", "true"},
    {"local function f(a, b) return b == 5 end return f(table.unpack({1, '5'}))", "true"},
    {"function round() return '5' end return round() < '10'", "true"},
    {"local m = setmetatable({}, {__mul = function() return 'mine' end}) return '2' * m", "mine"},
    {"return O.Qty * O.Price", "!O.Price has no text or number"},
};

START_TEST(a_script_gives_its_value) {
    assert_script(scripts[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, an_expression_gives_its_value, values);
    add_examples(tests, a_script_gives_its_value, scripts);
}
