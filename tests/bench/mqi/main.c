#include "client.h"

#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "relay") == 0) {
        relay();
        return EXIT_SUCCESS;
    }
    require(count == 3 && strcmp(arguments[1], "selection") == 0,
            "usage: mqi_bench (selection ROUNDS | relay)");
    long rounds = strtol(arguments[2], NULL, 10);
    require(rounds > 0 && rounds <= MOST_ROUNDS, "there must be 1 to 99 rounds");
    measure_selection((int)rounds);
    return EXIT_SUCCESS;
}
