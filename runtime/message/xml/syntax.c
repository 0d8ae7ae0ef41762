#include "message/xml/syntax.h"

#include <weir/text.h>

typedef struct character_range {
    uint32_t first;
    uint32_t last;
} character_range;

/* Productions 4 and 4a of XML 1.0, fifth edition, without the colon. */
static const character_range name_starts[] = {
    {'a', 'z'},       {'A', 'Z'},       {'_', '_'},       {0xC0, 0xD6},     {0xD8, 0xF6},
    {0xF8, 0x2FF},    {0x370, 0x37D},   {0x37F, 0x1FFF},  {0x200C, 0x200D}, {0x2070, 0x218F},
    {0x2C00, 0x2FEF}, {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF},
};
static const character_range name_continuations[] = {
    {'0', '9'}, {'-', '.'}, {0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040},
};

static bool is_among(uint32_t character, const character_range *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (character >= ranges[i].first && character <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

static bool fits_name(uint32_t character, bool is_first) {
    return is_among(character, name_starts, WEIR_COUNT(name_starts)) ||
           (!is_first && is_among(character, name_continuations, WEIR_COUNT(name_continuations)));
}

weir_span weir_xml_take_through(weir_span *text, const char *delimiter) {
    size_t length = strlen(delimiter);
    const char *found = memmem(text->data, text->length, delimiter, length);
    weir_span taken = {text->data, found ? (size_t)(found - text->data) + length : text->length};
    *text = weir_span_after(*text, taken.length);
    return taken;
}

bool weir_xml_is_name(weir_span name) {
    if (name.length == 0 || !weir_is_utf8(name)) {
        return false;
    }
    for (bool is_first = true; name.length > 0; is_first = false) {
        if (!fits_name(weir_take_character(&name), is_first)) {
            return false;
        }
    }
    return true;
}

void weir_xml_escape_name(weir_buffer *output, weir_span name) {
    weir_buffer_append_text(output, name.length == 0 ? "_" : "");
    for (bool is_first = true; name.length > 0; is_first = false) {
        const char *start = name.data;
        uint32_t character = weir_take_character(&name);
        if (fits_name(character, is_first)) {
            weir_buffer_append(output, start, (size_t)(name.data - start));
        } else {
            weir_buffer_format(output, "_x%04X_", character);
        }
    }
}

bool weir_xml_check_text(weir_span text, weir_error *error) {
    size_t valid = weir_utf8_valid_length(text);
    if (valid < text.length) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "XML cannot hold this text: byte %zu (0x%02x) is not UTF-8", valid + 1,
                         (unsigned char)text.data[valid]);
    }
    for (weir_span rest = text; rest.length > 0;) {
        size_t offset = text.length - rest.length;
        uint32_t character = weir_take_character(&rest);
        if (character < ' ' ? !xml_is_space((char)character)
                            : character == 0xFFFE || character == 0xFFFF) {
            return weir_fail(error, WEIR_ERROR_INVALID,
                             "XML cannot hold the character U+%04X, at byte %zu of the text",
                             character, offset + 1);
        }
    }
    return true;
}

typedef const char *const escape_table[UINT8_MAX + 1];

static void escape(weir_buffer *output, weir_span text, escape_table escapes) {
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *escaped = escapes[(unsigned char)text.data[i]];
        if (escaped) {
            weir_buffer_append(output, text.data + start, i - start);
            weir_buffer_append_text(output, escaped);
            start = i + 1;
        }
    }
    weir_buffer_append_span(output, weir_span_after(text, start));
}

void weir_xml_escape_text(weir_buffer *output, weir_span text) {
    static escape_table escapes = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['\r'] = "&#13;"};
    escape(output, text, escapes);
}

void weir_xml_escape_attribute(weir_buffer *output, weir_span text) {
    static escape_table escapes = {
        ['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",   ['"'] = "&quot;",
        ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;",
    };
    escape(output, text, escapes);
}

void weir_xml_append_cdata(weir_buffer *output, weir_span text) {
    weir_span line;
    while (weir_span_split(text, '\r', &line, &text)) {
        weir_buffer_append_span(output, line);
        weir_buffer_append_byte(output, '\n');
        weir_span_skip(&text, "\n");
    }
    weir_buffer_append_span(output, line);
}
