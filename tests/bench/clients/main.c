#include "messaging.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: bench_client weir|rabbitmq put-get COUNT CLIENTS BATCH\n"
                            "                    weir|rabbitmq request COUNT\n"
                            "                    weir|rabbitmq|nats move COUNT";

static int positive(const char *text) {
    long number = strtol(text, NULL, 10);
    require(number > 0 && number <= 100000000, usage);
    return (int)number;
}

int main(int argument_count, char **arguments) {
    require(argument_count >= 4, usage);
    bool is_weir = strcmp(arguments[1], "weir") == 0;
    bool is_nats = strcmp(arguments[1], "nats") == 0;
    const messaging *system = is_weir ? &weir_messaging : &rabbitmq_messaging;
    const char *job = arguments[2];
    long count = positive(arguments[3]);

    if (strcmp(job, "move") == 0 && is_weir) {
        measure_weir_drain(count);
    } else if (strcmp(job, "move") == 0) {
        measure_move(is_nats ? &nats_mover : &rabbitmq_mover, count);
    } else if (strcmp(job, "request") == 0 && !is_nats) {
        measure_requests(system, count, !is_weir);
    } else {
        require(strcmp(job, "put-get") == 0 && !is_nats && argument_count == 6, usage);
        measure_put_and_get(system, count, positive(arguments[4]), positive(arguments[5]));
    }
    return EXIT_SUCCESS;
}
