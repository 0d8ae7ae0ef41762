#include "message/text.h"

#include "base/converter.h"

#include <strings.h>

enum {
    LONGEST_CHARACTER = 4,
    SHIFT_OUT = 0x0E,
    ESCAPE = 0x1B,
};

uint32_t weir_take_character(weir_span *text) {
    const unsigned char *bytes = (const unsigned char *)text->data;
    size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t character = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    *text = weir_span_after(*text, length);
    return character;
}

text_encoding weir_text_encoding(weir_span bytes, weir_charset label) {
    text_encoding encoding = {.charset = label, .has_mark = true};
    if (weir_span_skip(&bytes, BYTE_ORDER_MARK)) {
        encoding.charset.ccsid = WEIR_CCSID_UTF8;
    } else if (weir_span_skip(&bytes, "\xFE\xFF")) {
        encoding.charset.ccsid = WEIR_CCSID_UTF16BE;
    } else if (weir_span_skip(&bytes, "\xFF\xFE")) {
        encoding.charset.ccsid = WEIR_CCSID_UTF16LE;
    } else {
        encoding.has_mark = false;
        if (weir_charset_is_utf8(label) && bytes.length >= 2 && !bytes.data[0] != !bytes.data[1]) {
            encoding.charset.ccsid = bytes.data[0] ? WEIR_CCSID_UTF16LE : WEIR_CCSID_UTF16BE;
        }
    }
    return encoding;
}

/* ---- Positions ---- */

size_t weir_count_line_ends(weir_span text) {
    const char *end = span_end(text);
    size_t count = 0;
    for (const char *c = text.data; (c = memchr(c, '\n', (size_t)(end - c))); c++) {
        count++;
    }
    for (const char *c = text.data; (c = memchr(c, '\r', (size_t)(end - c))); c++) {
        count += c + 1 == end || c[1] != '\n';
    }
    return count;
}

/* Moves a window's line and column past some of its text. */
static void pass_over(text_window *window, size_t length) {
    const char *text = window->text.data;
    bool parts_crlf = length > 0 && length < window->text.length && text[length - 1] == '\r' &&
                      text[length] == '\n';
    size_t start = length - parts_crlf;
    window->lines_before += start > 0 ? weir_count_line_ends((weir_span){text, start}) : 0;
    size_t columns = parts_crlf;
    for (; start > 0 && text[start - 1] != '\n' && text[start - 1] != '\r'; start--) {
        columns += (text[start - 1] & 0xC0) != 0x80;
    }
    window->column_before = start > 0 ? columns : window->column_before + columns;
}

size_t weir_window_line(const text_window *window, const char *position) {
    text_window there = *window;
    pass_over(&there, (size_t)(position - window->text.data));
    return there.lines_before + 1;
}

void weir_window_blame(const text_window *window, const char *position, weir_error *error) {
    text_window there = *window;
    pass_over(&there, (size_t)(position - window->text.data));
    weir_error_prefix(error, "%s%sline %zu, column %zu", window->domain ? window->domain->name : "",
                      window->domain ? " " : "", there.lines_before + 1, there.column_before + 1);
}

/* ---- Decoding ---- */

static void start_window(text_window *window, const weir_domain *domain, weir_span bytes,
                         const text_encoding *encoding) {
    size_t mark_length = !encoding->has_mark ? 0 : encoding_is_utf8(encoding) ? 3 : 2;
    bytes = bytes.data ? weir_span_after(bytes, mark_length) : WEIR_SPAN("");
    *window = (text_window){
        .domain = domain, .text = {bytes.data, 0}, .encoding = *encoding, .unread = bytes};
}

/* Only in UTF-16, which has zero bytes, can these bytes be anything but shifts. */
static bool may_shift(const text_encoding *encoding, weir_span bytes) {
    bool has_shifts =
        memchr(bytes.data, SHIFT_OUT, bytes.length) || memchr(bytes.data, ESCAPE, bytes.length);
    return (has_shifts && !memchr(bytes.data, '\0', bytes.length)) ||
           strcasecmp(encoding->name, "UTF-7") == 0;
}

void weir_window_open(text_window *window, const weir_domain *domain, weir_span bytes,
                      const text_encoding *encoding) {
    start_window(window, domain, bytes, encoding);
    window->is_indivisible = !encoding_is_utf8(encoding) && may_shift(encoding, window->unread);
}

/* Makes more than `wanted` bytes unread, unless the source ends first. */
static bool fetch(text_window *window, size_t wanted, weir_error *error) {
    weir_buffer *fetched = &window->fetched;
    bool is_text_in_place = encoding_is_utf8(&window->encoding);
    size_t text_length = is_text_in_place ? window->text.length : 0;
    fetched->length = text_length + window->unread.length;
    if (fetched->length > 0) {
        memmove(fetched->data, window->unread.data - text_length, fetched->length);
    }
    bool ok = true;
    for (size_t count = 1; ok && count > 0 && fetched->length - text_length <= wanted;) {
        char *room = weir_buffer_make_room(fetched, TEXT_PIECE_SIZE, error);
        ok = room && window->source->read(window->source, room, TEXT_PIECE_SIZE, &count, error);
        fetched->length += ok ? count : 0;
    }
    window->text.data = is_text_in_place ? weir_buffer_span(fetched).data : window->text.data;
    window->unread = weir_span_after(weir_buffer_span(fetched), text_length);
    return ok;
}

/* From the first shift on, all the rest must be at hand. */
static bool fetch_piece(text_window *window, size_t wanted, weir_error *error) {
    if (!fetch(window, wanted, error)) {
        return false;
    }
    window->is_indivisible =
        !encoding_is_utf8(&window->encoding) && may_shift(&window->encoding, window->unread);
    return !window->is_indivisible ||
           (fetch(window, WEIR_MAX_BODY_SIZE, error) &&
            (window->unread.length <= WEIR_MAX_BODY_SIZE ||
             weir_fail(error, WEIR_ERROR_LIMIT, "text with shift codes may have at most %d bytes",
                       WEIR_MAX_BODY_SIZE)));
}

bool weir_window_open_source(text_window *window, const weir_domain *domain,
                             weir_byte_source *source, weir_charset label, weir_error *error) {
    text_window start = {.source = source};
    bool ok = fetch(&start, LONGEST_CHARACTER, error);
    text_encoding encoding = weir_text_encoding(start.unread, label);
    start_window(window, domain, start.unread, &encoding);
    window->source = source;
    window->fetched = start.fetched;
    return ok;
}

void weir_window_close(text_window *window) {
    weir_buffer_free(&window->fetched);
    weir_buffer_free(&window->decoded);
}

/* Adds to the text as much of the piece as is valid, and leaves the rest in it. */
static bool decode(text_window *window, weir_span *piece, weir_error *error) {
    if (encoding_is_utf8(&window->encoding)) {
        size_t valid = weir_utf8_valid_length(*piece);
        window->text.length += valid;
        *piece = weir_span_after(*piece, valid);
        return true;
    }
    char numbered[WEIR_CHARSET_NAME_SIZE];
    weir_charset_name(window->encoding.charset, numbered);
    const char *name = window->encoding.name[0] ? window->encoding.name : numbered;
    if (window->text.length > 0) {
        memmove(window->decoded.data, window->text.data, window->text.length);
    }
    window->decoded.length = window->text.length;
    if (!weir_iconv(name, "UTF-8", piece, &window->decoded)) {
        return weir_fail(error, WEIR_ERROR_PARSE, "'%s' is not a known character set", name);
    }
    window->text = weir_buffer_span(&window->decoded);
    return weir_buffer_check(&window->decoded, error);
}

static bool fail_invalid(const text_window *window, weir_error *error) {
    unsigned byte = (unsigned char)window->unread.data[0];
    if (encoding_is_utf8(&window->encoding)) {
        return window_fail(
            window, span_end(window->text), error, WEIR_ERROR_PARSE,
            "the byte 0x%02x is not UTF-8; save the text as UTF-8, or set %s for Western European Windows",
            byte,
            window->source ? "encoding, such as to windows-1252"
                           : "CodedCharSetId, such as to 1252");
    }
    return window_fail(window, span_end(window->text), error, WEIR_ERROR_PARSE,
                       "the byte 0x%02x is not valid in the %s character set", byte,
                       window->source ? "text's" : "message's");
}

static bool read_on(text_window *window, size_t wanted, weir_error *error) {
    bool takes_all = wanted >= window->unread.length;
    weir_span piece = {window->unread.data, takes_all ? window->unread.length : wanted};
    if (!decode(window, &piece, error)) {
        return false;
    }
    window->unread = span_between(piece.data, span_end(window->unread));
    window->is_last = takes_all;
    return piece.length == 0 || (!takes_all && piece.length < LONGEST_CHARACTER) ||
           fail_invalid(window, error);
}

bool weir_window_advance(text_window *window, size_t keep_from, weir_error *error) {
    size_t dropped = keep_from - window->offset;
    /* A CR at the very end is kept, since it may be half of a line's end. */
    dropped -= dropped > 0 && dropped == window->text.length && span_end(window->text)[-1] == '\r';
    pass_over(window, dropped);
    window->text = weir_span_after(window->text, dropped);
    window->offset += dropped;
    size_t wanted = window->text.length > TEXT_PIECE_SIZE ? window->text.length : TEXT_PIECE_SIZE;
    return (!window->source || fetch_piece(window, wanted, error)) &&
           read_on(window, window->is_indivisible ? SIZE_MAX : wanted, error);
}

bool weir_window_whole(text_window *window, message_part *part, weir_error *error) {
    weir_span bytes = weir_blob_span(part->bytes);
    part->encoding = weir_text_encoding(bytes, part->charset);
    start_window(window, part->domain, bytes, &part->encoding);
    bool ok =
        read_on(window, SIZE_MAX, error) &&
        (encoding_is_utf8(&part->encoding) || weir_heap_keep(part->heap, &window->text, error));
    weir_window_close(window);
    return ok;
}

/* ---- Encoding ---- */

static void escape_lacking(weir_charset charset, text_escape *escape, weir_span text,
                           weir_buffer *escaped) {
    char name[WEIR_CHARSET_NAME_SIZE];
    weir_charset_name(charset, name);
    weir_buffer trial = {0};
    while (text.length > 0 && !trial.failed) {
        const char *start = text.data;
        trial.length = 0;
        weir_iconv("UTF-8", name, &text, &trial);
        weir_buffer_append_span(escaped, span_between(start, text.data));
        if (text.length > 0) {
            escape(escaped, weir_take_character(&text));
        }
    }
    escaped->failed |= trial.failed;
    weir_buffer_free(&trial);
}

bool weir_text_encode(const tree_node *top, const weir_charset *charset, text_escape *escape,
                      weir_buffer *bytes, size_t start, weir_error *error) {
    if (!charset || bytes->failed) {
        return weir_buffer_check(bytes, error);
    }
    bool is_kept = (top->flags & NODE_ENCODED) && weir_same_charset(top->part->charset, *charset);
    text_encoding to = is_kept ? top->part->encoding : (text_encoding){.charset = *charset};
    if (encoding_is_utf8(&to) && !to.has_mark) {
        return true;
    }
    weir_span written = weir_span_after(weir_buffer_span(bytes), start);
    weir_buffer text = {0};
    weir_buffer_append_text(&text, to.has_mark ? BYTE_ORDER_MARK : "");
    if (escape && !encoding_is_utf8(&to)) {
        escape_lacking(to.charset, escape, written, &text);
    } else {
        weir_buffer_append_span(&text, written);
    }
    bytes->length = start;
    bool ok = weir_buffer_check(&text, error) &&
              weir_charset_encode(to.charset, weir_buffer_span(&text), bytes, error);
    weir_buffer_free(&text);
    return ok;
}
