/* Messages a second that a broker moves from IN to OUT. They must all arrive, in order. */
#include "messaging.h"

#include <stdio.h>

static void expect_next(long number) {
    static long next;
    require(number == next++, "a message is missing, repeated or out of order");
}

void measure_move(const mover *broker, long count) {
    broker->fill(count);
    double start = seconds();
    broker->move(count);
    double elapsed = seconds() - start;
    broker->drain(count, expect_next);
    printf("%.0f\n", (double)count / elapsed);
}
