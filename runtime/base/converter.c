#include "base/converter.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <weir/text.h>

enum {
    MOST_IDLE = 64,
    LONGEST_SHIFT = 16,
};

/* The most recently used is last. */
static struct {
    pthread_mutex_t lock;
    weir_converter converters[MOST_IDLE];
    size_t count;
} idle = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Most CCSIDs are known to iconv by their number. */
static const struct {
    int32_t ccsid;
    const char *name;
} exceptions[] = {
    {1208, "UTF-8"},     {0, "UTF-8"},         {367, "US-ASCII"},  {819, "ISO-8859-1"},
    {912, "ISO-8859-2"}, {923, "ISO-8859-15"}, {1201, "UTF-16BE"}, {1202, "UTF-16LE"},
    {5346, "CP1250"},    {5347, "CP1251"},     {5348, "CP1252"},   {954, "EUC-JP"},
    {970, "EUC-KR"},     {1386, "GBK"},        {1392, "GB18030"},  {5488, "GB18030"},
};

void weir_charset_name(weir_charset charset, char name[WEIR_CHARSET_NAME_SIZE]) {
    int32_t ccsid = charset.ccsid;
    if (weir_charset_has_byte_order(charset)) {
        ccsid = weir_charset_is_little_endian(charset) ? WEIR_CCSID_UTF16LE : WEIR_CCSID_UTF16BE;
    }
    for (size_t i = 0; i < WEIR_COUNT(exceptions); i++) {
        if (exceptions[i].ccsid == ccsid) {
            weir_span_copy(weir_span_of(exceptions[i].name), name, WEIR_CHARSET_NAME_SIZE);
            return;
        }
    }
    bool from_windows = ccsid == 950 || (ccsid >= 1250 && ccsid <= 1258);
    snprintf(name, WEIR_CHARSET_NAME_SIZE, from_windows ? "CP%u" : "IBM%03u", (unsigned)ccsid);
}

/* 0 unless it is a name such as IBM037, IBM-500, CP850 or windows-1252. */
static int32_t number_in_name(weir_span name) {
    static const char *const prefixes[] = {"IBM-", "IBM", "CP", "windows-"};
    for (size_t i = 0; i < WEIR_COUNT(prefixes); i++) {
        weir_span start = {name.data, strlen(prefixes[i])};
        int64_t number = 0;
        weir_error ignored;
        if (start.length < name.length && weir_span_is_ignoring_case(start, prefixes[i]) &&
            weir_parse_integer(weir_span_after(name, start.length), &number, &ignored)) {
            return number > 0 && number <= UINT16_MAX ? (int32_t)number : 0;
        }
    }
    return 0;
}

bool weir_charset_find(weir_span name, weir_charset *charset, weir_error *error) {
    if (weir_span_is_ignoring_case(name, "UTF-16")) {
        *charset = (weir_charset){1200, WEIR_MQENC_INTEGER_REVERSED};
        return true;
    }
    *charset = (weir_charset){.ccsid = number_in_name(name)};
    for (size_t i = 0; charset->ccsid == 0 && i < WEIR_COUNT(exceptions); i++) {
        if (weir_span_is_ignoring_case(name, exceptions[i].name)) {
            charset->ccsid = exceptions[i].ccsid;
        }
    }
    weir_buffer trial = {0};
    bool is_known =
        charset->ccsid != 0 && weir_charset_encode(*charset, WEIR_SPAN(""), &trial, error);
    bool had_memory = weir_buffer_check(&trial, error);
    weir_buffer_free(&trial);
    if (!had_memory) {
        return false;
    }
    return is_known ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "no CCSID is known for the encoding '%.*s'; use a name such as UTF-8, UTF-16, "
                     "ISO-8859-1, windows-1252 or IBM037",
                     WEIR_SPAN_ARGS(name));
}

static weir_converter remove_idle(size_t index) {
    weir_converter removed = idle.converters[index];
    idle.count--;
    memmove(&idle.converters[index], &idle.converters[index + 1],
            (idle.count - index) * sizeof removed);
    return removed;
}

static bool take_idle(const char *from, const char *to, weir_converter *converter) {
    pthread_mutex_lock(&idle.lock);
    size_t after = idle.count;
    while (after > 0 && (strcmp(idle.converters[after - 1].from, from) != 0 ||
                         strcmp(idle.converters[after - 1].to, to) != 0)) {
        after--;
    }
    if (after > 0) {
        *converter = remove_idle(after - 1);
    }
    pthread_mutex_unlock(&idle.lock);
    return after > 0;
}

bool weir_converter_take(const char *from, const char *to, weir_converter *converter) {
    if (take_idle(from, to, converter)) {
        return true;
    }
    if (!weir_span_copy(weir_span_of(from), converter->from, sizeof converter->from) ||
        !weir_span_copy(weir_span_of(to), converter->to, sizeof converter->to)) {
        errno = EINVAL;
        return false;
    }
    converter->handle = iconv_open(to, from);
    return converter->handle != (iconv_t)-1;
}

void weir_converter_give_back(const weir_converter *converter) {
    iconv(converter->handle, NULL, NULL, NULL, NULL);
    pthread_mutex_lock(&idle.lock);
    if (idle.count == MOST_IDLE) {
        iconv_close(remove_idle(0).handle);
    }
    idle.converters[idle.count++] = *converter;
    pthread_mutex_unlock(&idle.lock);
}

void weir_converter_run(const weir_converter *converter, weir_span *input, weir_buffer *output) {
    char *in = (char *)input->data;
    bool needs_room = input->length > 0;
    while (needs_room) {
        size_t room = input->length + input->length / 2 + LONGEST_SHIFT;
        char *start = weir_buffer_reserve(output, room);
        if (!start) {
            break;
        }
        char *out = start;
        needs_room = iconv(converter->handle, &in, &input->length, &out, &room) == (size_t)-1 &&
                     errno == E2BIG;
        output->length += (size_t)(out - start);
    }
    input->data = in;
}

void weir_converter_finish(const weir_converter *converter, weir_buffer *output) {
    char shift[LONGEST_SHIFT];
    char *out = shift;
    size_t room = sizeof shift;
    iconv(converter->handle, NULL, NULL, &out, &room);
    weir_buffer_append(output, shift, sizeof shift - room);
}

/* Every EBCDIC code page, and nothing else, has its space at 0x40. */
bool weir_names_ebcdic(const char *name) {
    weir_converter converter;
    if (!weir_converter_take(name, "UTF-8", &converter)) {
        return false;
    }
    char byte = 0x40;
    char character = '\0';
    iconv(converter.handle, &(char *){&byte}, &(size_t){1}, &(char *){&character}, &(size_t){1});
    weir_converter_give_back(&converter);
    return character == ' ';
}
