/* The elements of flow and subflow files that are not nodes, described for editors. */
#ifndef WEIR_APP_CATALOG_FILE_ELEMENTS_H
#define WEIR_APP_CATALOG_FILE_ELEMENTS_H

#include <weir/node.h>

/* Each list ends with an entry of all zeros. The roots hold nodes and the other elements. */
extern const weir_child *const root_elements;
extern const weir_child *const inner_elements;

#endif
