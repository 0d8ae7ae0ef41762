/* IBM MQ's numbers, each under its own name with WEIR_ before it. */
#ifndef WEIR_MQ_H
#define WEIR_MQ_H

#include <stdint.h>
#include <weir/error.h>
#include <weir/span.h>

enum {
#define WEIR_MQ_CONSTANT(name, value) WEIR_##name = (value),
#include <weir/mq_constants.def>
#undef WEIR_MQ_CONSTANT
};

#define WEIR_MQFMT_NONE ""
#define WEIR_MQFMT_STRING "MQSTR"
#define WEIR_MQFMT_RF_HEADER_2 "MQHRF2"

/* Looks up a name such as MQMT_REQUEST. An unknown one is an error that gives the nearest. */
WEIR_API bool weir_mq_constant(weir_span name, int32_t *value, weir_error *error);

/* A queue error whose text ends with the reason's number and name. */
WEIR_API void weir_error_set_reason(weir_error *error, int reason, const char *format, ...)
    WEIR_PRINTF(3, 4);

#define weir_fail_reason(...) (weir_error_set_reason(__VA_ARGS__), false)

#endif
