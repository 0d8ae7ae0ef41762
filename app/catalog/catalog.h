/* Node types written out from their descriptors: for people, for programs and for editors. */
#ifndef WEIR_APP_CATALOG_H
#define WEIR_APP_CATALOG_H

#include <weir/host/registry.h>

typedef struct catalog {
    const weir_registered *entries; /* each has its type */
    size_t count;
} catalog;

typedef void catalog_writer(catalog types, weir_buffer *output);

catalog_writer catalog_write_list; /* a line for each */
catalog_writer catalog_write_text;
catalog_writer catalog_write_markdown;
catalog_writer catalog_write_json;
catalog_writer catalog_write_xsd;

#endif
