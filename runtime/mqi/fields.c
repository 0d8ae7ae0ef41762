#include "mqi/fields.h"

bool mqi_structure_is(const void *structure, const char *id, MQLONG latest) {
    struct {
        MQCHAR4 id;
        MQLONG version;
    } start;
    if (!structure) {
        return false;
    }
    memcpy(&start, structure, sizeof start);
    return memcmp(start.id, id, sizeof start.id) == 0 && start.version >= 1 &&
           start.version <= latest;
}

void mqi_read_text(char *text, const MQCHAR *field, size_t size) {
    size_t length = strnlen(field, size);
    while (length > 0 && field[length - 1] == ' ') {
        length--;
    }
    memcpy(text, field, length);
    text[length] = '\0';
}

void mqi_write_text(MQCHAR *field, size_t size, const char *text) {
    size_t length = mqi_fill(field, size, weir_span_of(text));
    memset(field + length, ' ', size - length);
}

char *mqi_varying_address(const MQCHARV *varying, void *structure) {
    if (varying->VSPtr || varying->VSOffset == 0) {
        return varying->VSPtr;
    }
    return (char *)structure + varying->VSOffset;
}

bool mqi_read_varying(const MQCHARV *varying, void *structure, weir_span *text) {
    const char *address = mqi_varying_address(varying, structure);
    bool terminated = varying->VSLength == MQVS_NULL_TERMINATED;
    if (!address) {
        *text = WEIR_SPAN("");
        return varying->VSLength == 0 || terminated;
    }
    *text = terminated ? weir_span_of(address) : (weir_span){address, (size_t)varying->VSLength};
    return terminated || varying->VSLength >= 0;
}

mqi_status mqi_check_buffer(MQLONG length, const void *buffer) {
    if (length < 0) {
        return MQRC_BUFFER_LENGTH_ERROR;
    }
    return length > 0 && !buffer ? MQRC_BUFFER_ERROR : MQRC_NONE;
}

size_t mqi_fill(void *buffer, size_t capacity, weir_span bytes) {
    size_t length = bytes.length < capacity ? bytes.length : capacity;
    if (length > 0) {
        memcpy(buffer, bytes.data, length);
    }
    return length;
}
