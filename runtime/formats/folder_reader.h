/* The folders of an MQRFH2 as properties. */
#ifndef WEIR_FORMATS_FOLDER_READER_H
#define WEIR_FORMATS_FOLDER_READER_H

#include "formats/rfh2_layout.h"

/* Appends an encoded property for each element that holds a value, and one called element.@name for
 * each attribute that IBM does not define. Fails with 2334. */
bool weir_folders_read(rfh2_header header, weir_buffer *properties, weir_error *error);

#endif
