#include "mqsc/script.h"

#include <errno.h>
#include <unistd.h>
#include <weir/charset.h>
#include <weir/text.h>

#define DOS_END_OF_FILE '\x1A'

enum {
    LARGEST_SCRIPT = 64 * 1024 * 1024,
    READ_SIZE = 64 * 1024,
    CCSID_LATIN_1 = 819,
};

/* By its descriptor, since /dev/stdin cannot be opened if it is a socket or another user's pipe. */
static bool read_standard_input(weir_buffer *bytes, weir_error *error) {
    while (bytes->length <= LARGEST_SCRIPT) {
        char *end = weir_buffer_make_room(bytes, READ_SIZE, error);
        if (!end) {
            return false;
        }
        ssize_t count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, end, READ_SIZE));
        if (count <= 0) {
            return count == 0 || weir_fail_errno(error, "cannot read standard input");
        }
        bytes->length += (size_t)count;
    }
    return weir_fail(error, WEIR_ERROR_LIMIT, "the script is longer than 64 MiB");
}

static bool decode(weir_span bytes, weir_buffer *text, weir_error *error) {
    bool is_big_endian = weir_span_skip(&bytes, "\xFE\xFF");
    if (is_big_endian || weir_span_skip(&bytes, "\xFF\xFE")) {
        weir_charset charset = {.ccsid = is_big_endian ? WEIR_CCSID_UTF16BE : WEIR_CCSID_UTF16LE};
        return weir_charset_decode(charset, bytes, text, error);
    }
    weir_buffer_append_span(text, bytes);
    return weir_buffer_check(text, error);
}

bool mqsc_script_load(const char *path, weir_buffer *text, weir_error *error) {
    weir_buffer bytes = {0};
    bool ok = (path ? weir_buffer_read_file(&bytes, path, LARGEST_SCRIPT, error)
                    : read_standard_input(&bytes, error)) &&
              decode(weir_buffer_span(&bytes), text, error);
    weir_buffer_free(&bytes);
    if (ok && strlen(weir_buffer_text(text)) < text->length) {
        return weir_fail(error, WEIR_ERROR_PARSE,
                         "the script has zero bytes, as UTF-16 with no byte order mark does; "
                         "save it as UTF-8");
    }
    if (text->length > 0 && text->data[text->length - 1] == DOS_END_OF_FILE) {
        text->length--;
    }
    return ok;
}

/* An asterisk further in can also be part of a value that is being continued. */
static bool is_comment(const mqsc_script *script, weir_span line) {
    weir_span text = weir_span_trim(line);
    bool in_value = script->in_quotes || script->open_brackets > 0;
    return text.length == 0 || line.data[0] == '*' || (text.data[0] == '*' && !in_value);
}

bool mqsc_script_add_line(mqsc_script *script, weir_span line, weir_error *error) {
    weir_charset charset = {.ccsid = weir_is_utf8(line) ? WEIR_CCSID_UTF8 : CCSID_LATIN_1};
    script->line_number++;
    script->line.length = 0;
    /* Scripts that have been joined into one have a mark wherever one of them began. */
    weir_span_skip(&line, "\xEF\xBB\xBF");
    if (!weir_buffer_check(&script->command, error) ||
        !weir_charset_decode(charset, line, &script->line, error)) {
        return false;
    }
    line = weir_buffer_span(&script->line);
    weir_span text = weir_span_trim(line);
    if (script->continuation == '-') {
        text = (weir_span){line.data, (size_t)(text.data - line.data) + text.length};
    }
    script->rest = is_comment(script, line) ? WEIR_SPAN("") : text;
    return true;
}

/* Takes text up to the end of the line or a semicolon, and says whether it was a semicolon. */
static bool take_text(mqsc_script *script) {
    while (script->rest.length > 0) {
        char c = script->rest.data[0];
        script->rest = weir_span_after(script->rest, 1);
        script->in_quotes ^= c == '\'';
        if (!script->in_quotes && c == ';') {
            return true;
        }
        script->open_brackets += script->in_quotes ? 0 : (c == '(') - (c == ')');
        weir_buffer_append_byte(&script->command, c);
    }
    return false;
}

bool mqsc_script_next(mqsc_script *script, weir_span *text) {
    while (script->rest.length > 0 && !script->command.failed) {
        if (!script->continuation) {
            script->command.length = 0;
            script->command_line = script->line_number;
        }
        char last = script->rest.data[script->rest.length - 1];
        if (!take_text(script) && (last == '+' || last == '-')) {
            script->command.length--;
            script->continuation = last;
            return false;
        }
        script->continuation = '\0';
        script->in_quotes = false;
        script->open_brackets = 0;
        if (is_comment(script, script->rest)) {
            script->rest.length = 0;
        }
        *text = weir_span_trim(weir_buffer_span(&script->command));
        if (text->length > 0) {
            return !script->command.failed;
        }
    }
    return false;
}

void mqsc_script_free(mqsc_script *script) {
    weir_buffer_free(&script->line);
    weir_buffer_free(&script->command);
}
