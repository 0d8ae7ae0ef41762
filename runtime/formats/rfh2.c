#include "formats/rfh2.h"

#include "formats/folder_reader.h"
#include "formats/folder_syntax.h"
#include "formats/folder_writer.h"
#include "formats/transcode.h"

#include <stdlib.h>

static int compare_names(const void *first, const void *second) {
    const weir_span *a = first;
    const weir_span *b = second;
    if (a->length != b->length) {
        return a->length < b->length ? -1 : 1;
    }
    return memcmp(a->data, b->data, a->length);
}

/* Appends all of `own`, and those of `added` whose names it lacks. */
static void merge(weir_span own, weir_span added, weir_buffer *merged) {
    weir_buffer names = {0};
    weir_message_property property;
    weir_buffer_append_span(merged, own);
    while (weir_properties_next(&own, &property)) {
        weir_buffer_append(&names, &property.name, sizeof property.name);
    }
    size_t count = names.length / sizeof(weir_span);
    if (count > 0) {
        qsort(names.data, count, sizeof(weir_span), compare_names);
    }
    while (weir_properties_next(&added, &property)) {
        if (count == 0 ||
            !bsearch(&property.name, names.data, count, sizeof(weir_span), compare_names)) {
            weir_properties_append(merged, &property);
        }
    }
    merged->failed |= names.failed;
    weir_buffer_free(&names);
}

static bool read_headers(labelled_data *data, weir_buffer *properties, weir_error *error) {
    for (rfh2_header header; weir_is_rfh2(data); *data = header.next) {
        if (!weir_rfh2_read(data, &header, error) ||
            !weir_folders_read(header, properties, error)) {
            return false;
        }
    }
    return true;
}

bool weir_rfh2_absorb(weir_envelope *envelope, weir_error *error) {
    labelled_data data = weir_body_data(envelope);
    weir_buffer found = {0};
    weir_buffer merged = {0};
    weir_blob *properties = NULL;
    bool ok = read_headers(&data, &found, error);
    if (ok) {
        merge(weir_blob_span(envelope->properties), weir_buffer_span(&found), &merged);
        ok = weir_buffer_check(&merged, error);
    }
    if (ok && merged.length > 0) {
        properties = weir_blob_copy(weir_buffer_span(&merged), error);
        ok = properties != NULL;
    }
    ok = ok && weir_body_replace(envelope, &data, error);
    weir_blob_release(ok ? envelope->properties : properties);
    if (ok) {
        envelope->properties = properties;
    }
    weir_buffer_free(&found);
    weir_buffer_free(&merged);
    return ok;
}

/* The charset is the one that is wanted, and becomes the one that was used. */
static bool write_fixed(const rfh2_header *header, weir_charset *charset, weir_buffer *output,
                        weir_error *error) {
    weir_error unfit;
    if (weir_rfh2_write_fixed(header, *charset, output, &unfit)) {
        return true;
    }
    charset->ccsid = WEIR_CCSID_UTF8;
    return weir_rfh2_write_fixed(header, *charset, output, error);
}

bool weir_rfh2_emit(weir_envelope *envelope, weir_error *error) {
    rfh2_header header = {.folder_charset.ccsid = WEIR_CCSID_UTF8};
    header.next = weir_body_data(envelope);
    labelled_data whole = {.format = WEIR_MQFMT_RF_HEADER_2, .charset = header.next.charset};
    if (!weir_encoding_is_known(whole.charset.encoding)) {
        whole.charset.encoding = WEIR_MQENC_NATIVE;
    }
    weir_buffer folders = {0};
    weir_buffer output = {0};
    bool ok =
        weir_folders_write(weir_blob_span(envelope->properties), whole.charset, &folders, error);
    header.folders = weir_buffer_span(&folders);
    ok = ok && write_fixed(&header, &whole.charset, &output, error);
    if (ok) {
        weir_buffer_append_span(&output, header.folders);
        weir_buffer_append_span(&output, header.next.bytes);
        whole.bytes = weir_buffer_span(&output);
        ok = weir_buffer_check(&output, error) && weir_body_replace(envelope, &whole, error);
    }
    if (ok) {
        weir_blob_release(envelope->properties);
        envelope->properties = NULL;
    }
    weir_buffer_free(&folders);
    weir_buffer_free(&output);
    return ok;
}

bool weir_rfh2_has_jms_properties(weir_span properties) {
    for (weir_message_property property; weir_properties_next(&properties, &property);) {
        weir_span folder;
        weir_span rest;
        weir_folder_split(property.name, &folder, &rest);
        if (weir_span_is(folder, USER_FOLDER) || weir_span_is(folder, "jms") ||
            weir_span_is(folder, "mcd") || weir_span_is(folder, "mqext")) {
            return true;
        }
    }
    return false;
}
