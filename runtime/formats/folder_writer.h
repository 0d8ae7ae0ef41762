/* Properties as the folders of an MQRFH2. */
#ifndef WEIR_FORMATS_FOLDER_WRITER_H
#define WEIR_FORMATS_FOLDER_WRITER_H

#include <weir/envelope.h>

/* Appends each folder in UTF-8, padded, after its length in the byte order of `order`. */
bool weir_folders_write(weir_span properties, weir_charset order, weir_buffer *folders,
                        weir_error *error);

#endif
