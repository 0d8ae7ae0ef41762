#include "formats/folder_writer.h"

#include "formats/folder_syntax.h"
#include "formats/rfh2_layout.h"

#include <libxml/tree.h>
#include <stdlib.h>
#include <weir/text.h>

/* The folders that IBM defines, in the order that JMS writes them. Any other is marked. */
static const char *const defined_folders[] = {
    "mcd", "jms", "mqext", "usr",    "mqps", "psc",         "pscr",    "mq",
    "ibm", "sib", "mqema", "mq_usr", "mqtt", "sib_context", "sib_usr", "mq_svc",
};

typedef struct entry {
    weir_message_property property;
    weir_span folder;
    weir_span path; /* within the folder */
    size_t rank;    /* of the folder */
} entry;

typedef struct folder_writer {
    weir_buffer *output;
    weir_span open[DEEPEST_FOLDER]; /* the elements that are not yet closed */
    size_t depth;
} folder_writer;

static size_t rank_of(weir_span folder) {
    size_t rank = 0;
    while (rank < WEIR_COUNT(defined_folders) && !weir_span_is(folder, defined_folders[rank])) {
        rank++;
    }
    return rank;
}

/* By folder, and within one as they were. */
static int compare_entries(const void *first, const void *second) {
    const entry *a = first;
    const entry *b = second;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    if (a->folder.length != b->folder.length) {
        return a->folder.length < b->folder.length ? -1 : 1;
    }
    int order = memcmp(a->folder.data, b->folder.data, a->folder.length);
    return order != 0 ? order : (a->path.data > b->path.data) - (a->path.data < b->path.data);
}

static bool is_xml_text(weir_span text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c < ' ' && c != '\t' && c != '\n' && c != '\r') {
            return false;
        }
    }
    return weir_is_utf8(text) && !memmem(text.data, text.length, "\xEF\xBF\xBE", 3) &&
           !memmem(text.data, text.length, "\xEF\xBF\xBF", 3);
}

static void write_name(weir_buffer *output, weir_span name) {
    size_t start = output->length;
    weir_span unprefixed = name;
    weir_buffer_append_span(output, name);
    if (output->failed || (is_xml_text(name) && !weir_span_skip(&unprefixed, HEX_NAME_PREFIX) &&
                           xmlValidateNCName(BAD_CAST weir_buffer_text(output) + start, 0) == 0)) {
        return;
    }
    output->length = start;
    weir_buffer_append_text(output, HEX_NAME_PREFIX);
    weir_hex_encode(output, name);
}

/* The caller ends the tag. */
static void begin_element(folder_writer *self, weir_span name) {
    weir_buffer_append_byte(self->output, '<');
    write_name(self->output, name);
    self->open[self->depth++] = name;
}

static void close_to(folder_writer *self, size_t depth) {
    while (self->depth > depth) {
        weir_buffer_append_text(self->output, "</");
        write_name(self->output, self->open[--self->depth]);
        weir_buffer_append_byte(self->output, '>');
    }
}

static void write_escaped(weir_buffer *output, weir_span text) {
    for (size_t i = 0; i < text.length; i++) {
        switch (text.data[i]) {
        case '<':
            weir_buffer_append_text(output, "&lt;");
            break;
        case '>':
            weir_buffer_append_text(output, "&gt;");
            break;
        case '&':
            weir_buffer_append_text(output, "&amp;");
            break;
        case '\r':
            weir_buffer_append_text(output, "&#13;");
            break;
        default:
            weir_buffer_append_byte(output, text.data[i]);
        }
    }
}

/* Writes the attributes, the end of the tag and the value. */
static void write_value(weir_buffer *output, const weir_message_property *property) {
    weir_value value = property->value;
    bool is_spelled = value.kind == WEIR_VALUE_TEXT || value.kind == WEIR_VALUE_NUMBER;
    if (value.kind == WEIR_VALUE_NULL) {
        weir_buffer_append_text(output, " xsi:nil='true'>");
        return;
    }
    if (is_spelled && !is_xml_text(value.span)) {
        weir_buffer_append_text(output, " dt='bin.hex' " HEX_TEXT_ATTRIBUTE "='string'>");
        weir_hex_encode(output, value.span);
        return;
    }
    if (value.kind != WEIR_VALUE_TEXT) {
        weir_buffer_format(output, " dt='%s'", weir_folder_type_of(property)->name);
    }
    weir_buffer_append_byte(output, '>');
    if (is_spelled) {
        write_escaped(output, value.span);
    } else if (value.kind == WEIR_VALUE_BOOLEAN) {
        weir_buffer_append_byte(output, value.boolean ? '1' : '0');
    } else {
        weir_value_format(output, value);
    }
}

/* Neighbours share the groups that their names start with. */
static void write_property(folder_writer *self, const entry *each) {
    weir_span path = each->path;
    weir_span group;
    size_t depth = 1;
    for (; depth < DEEPEST_FOLDER - 1 && weir_folder_take_group(&path, &group); depth++) {
        if (depth == self->depth || !weir_span_equal(self->open[depth], group)) {
            close_to(self, depth);
            begin_element(self, group);
            weir_buffer_append_byte(self->output, '>');
        }
    }
    close_to(self, depth);
    begin_element(self, path);
    write_value(self->output, &each->property);
    close_to(self, depth);
}

/* Writes the first entry's folder, and gives the first entry that is in another. */
static const entry *write_folder(const entry *first, const entry *end, weir_charset order,
                                 weir_buffer *output) {
    folder_writer self = {.output = output};
    size_t length_at = output->length;
    weir_buffer_append(output, &(int32_t){0}, sizeof(int32_t));
    size_t start = output->length;
    begin_element(&self, first->folder);
    weir_buffer_append_text(
        output, first->rank < WEIR_COUNT(defined_folders) ? ">" : " content='properties'>");
    const entry *each = first;
    for (; each < end && weir_span_equal(each->folder, first->folder); each++) {
        write_property(&self, each);
    }
    close_to(&self, 0);
    weir_buffer_append(output, "   ", (start - output->length) % sizeof(int32_t));
    if (!output->failed) {
        weir_rfh2_store_integer(output->data + length_at, (int32_t)(output->length - start), order);
    }
    return each;
}

bool weir_folders_write(weir_span properties, weir_charset order, weir_buffer *folders,
                        weir_error *error) {
    weir_buffer list = {0};
    for (entry each; weir_properties_next(&properties, &each.property);) {
        weir_folder_split(each.property.name, &each.folder, &each.path);
        each.rank = rank_of(each.folder);
        weir_buffer_append(&list, &each, sizeof each);
    }
    bool ok = weir_buffer_check(&list, error) &&
              (properties.length == 0 ||
               weir_fail(error, WEIR_ERROR_PARSE, "the message's properties are damaged"));
    if (ok && list.length > 0) {
        size_t count = list.length / sizeof(entry);
        qsort(list.data, count, sizeof(entry), compare_entries);
        const entry *entries = (const entry *)list.data;
        for (const entry *next = entries; next < entries + count;) {
            next = write_folder(next, entries + count, order, folders);
        }
    }
    weir_buffer_free(&list);
    return ok && weir_buffer_check(folders, error);
}
