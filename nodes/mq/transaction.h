/* The `transaction` property that the MQ nodes share. */
#ifndef WEIR_NODES_MQ_TRANSACTION_H
#define WEIR_NODES_MQ_TRANSACTION_H

#include <stddef.h>

enum {
    TRANSACTION_AUTOMATIC,
    TRANSACTION_YES,
    TRANSACTION_NO,
};

static const char *const transaction_choices[] = {"automatic", "yes", "no", NULL};

#endif
