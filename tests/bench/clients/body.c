#include "messaging.h"

#include <string.h>

const char *make_body(long number) {
    static _Thread_local char body[BODY_SIZE];
    memset(body, 'a' + (int)(number % 26), sizeof body);
    memcpy(body, &number, sizeof number);
    return body;
}

long number_in_body(const void *body, size_t length) {
    long number = 0;
    require(length == BODY_SIZE, "a message has the wrong length");
    memcpy(&number, body, sizeof number);
    require(memcmp(body, make_body(number), BODY_SIZE) == 0, "a message has the wrong body");
    return number;
}
