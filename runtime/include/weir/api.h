/* Attributes that the public headers share. */
#ifndef WEIR_API_H
#define WEIR_API_H

#define WEIR_API __attribute__((visibility("default")))
#define WEIR_PRINTF(format_index, first_index) \
    __attribute__((format(printf, format_index, first_index)))

#define WEIR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
