/* The bytes of an MQRFH2: a fixed part, and then folders, each after its length. */
#ifndef WEIR_FORMATS_RFH2_LAYOUT_H
#define WEIR_FORMATS_RFH2_LAYOUT_H

#include <weir/envelope.h>

/* Bytes, with the label that a descriptor or the header before them gives them. */
typedef struct labelled_data {
    char format[8 + 1];
    weir_charset charset;
    weir_span bytes;
} labelled_data;

typedef struct rfh2_header {
    int32_t flags;
    weir_charset folder_charset; /* NameValueCCSID, and the byte order of the header */
    weir_span folders;
    labelled_data next;
    bool is_cut; /* the bytes end within the header */
} rfh2_header;

#define weir_fail_rfh2(error, ...) weir_fail_reason((error), WEIR_MQRC_RFH_ERROR, __VA_ARGS__)

labelled_data weir_body_data(const weir_envelope *envelope);

/* Makes a copy of the bytes the body, and gives the descriptor their label. */
bool weir_body_replace(weir_envelope *envelope, const labelled_data *data, weir_error *error);

static inline bool weir_is_rfh2(const labelled_data *data) {
    return strcmp(data->format, WEIR_MQFMT_RF_HEADER_2) == 0;
}

/* Reads the header at the start, and checks the lengths of its folders. Fails with 2334. */
bool weir_rfh2_read(const labelled_data *data, rfh2_header *header, weir_error *error);

/* Takes the next folder off a header that was read. */
bool weir_rfh2_next_folder(rfh2_header *header, weir_span *folder);

/* Appends the fixed part, for folders of the length that `header` has. Fails with 2115, and appends
 * nothing, if no header can be in that character set. */
bool weir_rfh2_write_fixed(const rfh2_header *header, weir_charset charset, weir_buffer *output,
                           weir_error *error);

void weir_rfh2_store_integer(char *place, int32_t number, weir_charset charset);

#endif
