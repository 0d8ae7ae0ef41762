#include "xml/memory.h"

#include "xml/faults.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Thread_local xml_budget *charged;

/* libxml2 has one allocator for the process. This is the one before ours, which ends in malloc. */
static struct {
    xmlFreeFunc release;
    xmlMallocFunc allocate;
    xmlReallocFunc reallocate;
    xmlStrdupFunc duplicate;
} other_memory;

void xml_memory_charge(xml_budget *budget) {
    charged = budget;
}

static void *debit(void *block) {
    if (!block && xml_faults_current()) {
        fputs("weir: out of memory in a schema or stylesheet\n", stderr);
        _exit(EXIT_FAILURE);
    }
    if (charged && (charged->bytes_left -= (ptrdiff_t)malloc_usable_size(block)) < 0) {
        charged->on_overdraft(charged->context);
    }
    return block;
}

static void *credit(void *block) {
    if (charged) {
        charged->bytes_left += (ptrdiff_t)malloc_usable_size(block);
    }
    return block;
}

static void release(void *block) {
    other_memory.release(credit(block));
}

static void *allocate(size_t size) {
    return debit(other_memory.allocate(size));
}

static void *reallocate(void *block, size_t size) {
    void *moved = other_memory.reallocate(credit(block), size);
    return size > 0 ? debit(moved) : moved;
}

static char *duplicate(const char *text) {
    return text ? debit(other_memory.duplicate(text)) : NULL;
}

void xml_memory_install(void) {
    xmlMemGet(&other_memory.release, &other_memory.allocate, &other_memory.reallocate,
              &other_memory.duplicate);
    xmlMemSetup(release, allocate, reallocate, duplicate);
}
