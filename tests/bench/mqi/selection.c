/* What a get costs on a crowded queue, against the same get on a quiet one.
 *
 * Gets are under syncpoint, and timed alone, or with a commit for each. The two queues take turns
 * in short bursts, so that a change in the machine's load falls on both. Each figure is the mean
 * over all the bursts of a round, the first get included, and then the median of the rounds. */
#include "client.h"

#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BODY = 64,
    SHALLOW = 1000,
    DEEP = 1000000,
    OBSTACLES = 100000,
    BURST = 250,
    BURSTS = 20,
    LOADERS = 8,
    LOAD_BATCH = 5000,
    LIFETIME = 50, /* in tenths of a second: longer than it takes to load the obstacles */
};

typedef struct load {
    const char *queue;
    long first;
    long count;
    MQLONG flags;
    MQLONG expiry;
} load;

/* Each message is the first of its own group, and has its own CorrelId. */
static MQMD describe(long number) {
    MQMD md = {MQMD2_DEFAULT};
    snprintf((char *)md.CorrelId, sizeof md.CorrelId, "C%ld", number);
    snprintf((char *)md.GroupId, sizeof md.GroupId, "G%ld", number);
    return md;
}

typedef struct body {
    long number;
    char rest[BODY - sizeof(long)];
} body;

static void *put_share(void *argument) {
    const load *share = argument;
    client self = client_open(share->queue);
    for (long i = 0; i < share->count; i++) {
        MQMD md = describe(share->first + i);
        md.MsgFlags = share->flags;
        md.Expiry = share->expiry;
        client_put(&self, &md, MQPMO_SYNCPOINT, &(body){.number = share->first + i}, BODY);
        if ((i + 1) % LOAD_BATCH == 0) {
            client_commit(&self);
        }
    }
    client_close(&self);
    return NULL;
}

static void fill(const char *queue, long first, long count, MQLONG flags, MQLONG expiry) {
    pthread_t threads[LOADERS];
    load shares[LOADERS];
    for (int i = 0; i < LOADERS; i++) {
        shares[i] = (load){queue, first + i * (count / LOADERS), count / LOADERS, flags, expiry};
        require(pthread_create(&threads[i], NULL, put_share, &shares[i]) == 0, "no thread");
    }
    for (int i = 0; i < LOADERS; i++) {
        pthread_join(threads[i], NULL);
    }
}

typedef struct side {
    client client;
    long depth; /* to choose among at random; or 0 to take the next that is past the obstacles */
    bool commits;
    double seconds;
} side;

static void put_back(client *self, const long *numbers) {
    for (int i = 0; i < BURST; i++) {
        MQMD md = describe(numbers[i]);
        md.MsgFlags = MQMF_LAST_MSG_IN_GROUP;
        client_put(self, &md, MQPMO_SYNCPOINT, &(body){.number = numbers[i]}, BODY);
    }
    client_commit(self);
}

static void time_burst(side *self, MQLONG options, MQLONG match) {
    /* A stride that shares no factor with the depth picks no message twice. */
    static long position;
    long got[BURST];
    double start = seconds();
    for (int i = 0; i < BURST; i++) {
        long wanted = self->depth > 0 ? ++position * 7919 % self->depth : 0;
        MQMD md = describe(wanted);
        body received;
        client_get(&self->client, &md, options | MQGMO_SYNCPOINT, match, &received, BODY);
        got[i] = received.number;
        require(self->depth > 0 ? got[i] == wanted : got[i] >= OBSTACLES, "the wrong message came");
        if (self->commits) {
            client_commit(&self->client);
        }
    }
    self->seconds += seconds() - start;
    if (self->commits) {
        put_back(&self->client, got);
    } else {
        (self->depth > 0 ? client_back_out : client_commit)(&self->client);
    }
}

typedef struct comparison {
    double quiet[MOST_ROUNDS];
    double crowded[MOST_ROUNDS];
    int rounds;
} comparison;

static void time_round(comparison *result, side quiet, side crowded, MQLONG options, MQLONG match) {
    for (int i = 0; i < BURSTS; i++) {
        time_burst(&quiet, options, match);
        time_burst(&crowded, options, match);
    }
    result->quiet[result->rounds] = quiet.seconds * 1e6 / (BURST * BURSTS);
    result->crowded[result->rounds++] = crowded.seconds * 1e6 / (BURST * BURSTS);
    client_close(&quiet.client);
    client_close(&crowded.client);
}

static void report(const char *name, comparison *result) {
    double quiet = percentile(result->quiet, result->rounds, 50);
    double crowded = percentile(result->crowded, result->rounds, 50);
    printf("%-44s%10.1f%10.1f%10.2f\n", name, quiet, crowded, crowded / quiet);
}

static void compare_depths(const char *name, MQLONG match, bool commits, int rounds) {
    comparison result = {0};
    while (result.rounds < rounds) {
        time_round(&result, (side){client_open("SHALLOW"), SHALLOW, commits, 0},
                   (side){client_open("DEEP"), DEEP, commits, 0}, 0, match);
    }
    report(name, &result);
}

static void add_targets(void) {
    fill("CLEAR", OBSTACLES, BURST * BURSTS, MQMF_LAST_MSG_IN_GROUP, MQEI_UNLIMITED);
    fill("BLOCKED", OBSTACLES, BURST * BURSTS, MQMF_LAST_MSG_IN_GROUP, MQEI_UNLIMITED);
}

static void time_past_obstacles(comparison *result, MQLONG options) {
    time_round(result, (side){.client = client_open("CLEAR")},
               (side){.client = client_open("BLOCKED")}, options, MQMO_NONE);
}

/* The gets start as the last obstacle expires. The server is free to sweep the earlier ones. */
static void compare_behind_expired(int rounds) {
    comparison result = {0};
    while (result.rounds < rounds) {
        fill("BLOCKED", 0, OBSTACLES, MQMF_NONE, LIFETIME);
        double all_expired = seconds() + LIFETIME / 10.0;
        add_targets();
        while (seconds() < all_expired) {
            poll(NULL, 0, 1);
        }
        time_past_obstacles(&result, 0);
    }
    report("behind 0 and 100,000 expired", &result);
}

static void compare_behind_incomplete(int rounds) {
    comparison result = {0};
    fill("BLOCKED", 0, OBSTACLES, MQMF_MSG_IN_GROUP, MQEI_UNLIMITED);
    while (result.rounds < rounds) {
        add_targets();
        time_past_obstacles(&result, MQGMO_ALL_MSGS_AVAILABLE | MQGMO_LOGICAL_ORDER);
    }
    report("behind 0 and 100,000 of incomplete groups", &result);
}

void measure_selection(int rounds) {
    printf("Microseconds for an MQGET of %d persistent bytes under syncpoint\n", BODY);
    printf("%-44s%10s%10s%10s\n", "", "quiet", "crowded", "ratio");
    compare_behind_expired(rounds);
    compare_behind_incomplete(rounds);
    fill("SHALLOW", 0, SHALLOW, MQMF_LAST_MSG_IN_GROUP, MQEI_UNLIMITED);
    fill("DEEP", 0, DEEP, MQMF_LAST_MSG_IN_GROUP, MQEI_UNLIMITED);
    compare_depths("by CorrelId, at depths 1,000 and 1,000,000", MQMO_MATCH_CORREL_ID, false,
                   rounds);
    compare_depths("  with its commit", MQMO_MATCH_CORREL_ID, true, rounds);
    compare_depths("by GroupId, at depths 1,000 and 1,000,000", MQMO_MATCH_GROUP_ID, false, rounds);
    compare_depths("  with its commit", MQMO_MATCH_GROUP_ID, true, rounds);
}
