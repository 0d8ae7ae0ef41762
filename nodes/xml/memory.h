/* The allocator of libxml2 and libxslt. After a failed allocation they may crash, or go on to a
 * result with parts missing and report nothing. No way out of them is safe, so on a thread that
 * gathers their faults it ends the process, and its work is rolled back. */
#ifndef WEIR_NODES_XML_MEMORY_H
#define WEIR_NODES_XML_MEMORY_H

#include <stddef.h>

/* Memory is granted past a budget too, so the work must be stopped by other means. */
typedef struct xml_budget {
    ptrdiff_t bytes_left;
    void (*on_overdraft)(void *context); /* called inside the allocator */
    void *context;
} xml_budget;

/* Call it once. */
void xml_memory_install(void);

/* From now on, what this thread allocates less what it frees comes out of a budget, or none. */
void xml_memory_charge(xml_budget *budget);

#endif
