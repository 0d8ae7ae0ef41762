/* NATS JetStream: work queues in files, read by pull consumers and written in batches. */
#include "messaging.h"

#include <nats/nats.h>
#include <stdlib.h>

enum {
    BATCH = 1000,
    PATIENCE = 60000, /* milliseconds */
};

static natsConnection *connection;
static jsCtx *jetstream;

static void check(natsStatus status) {
    if (status != NATS_OK) {
        give_up(natsStatus_GetText(status));
    }
}

static void on_refusal(jsCtx *context, jsPubAckErr *refusal, void *argument) {
    (void)context;
    (void)argument;
    give_up(refusal->ErrText);
}

static void make_queue(const char *name) {
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = name;
    config.Retention = js_WorkQueuePolicy;
    config.Storage = js_FileStorage;
    natsStatus status = js_DeleteStream(jetstream, name, NULL, NULL);
    check(status == NATS_NOT_FOUND ? NATS_OK : status);
    check(js_AddStream(NULL, jetstream, &config, NULL, NULL));
}

static void connect_and_make_queues(void) {
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = PATIENCE;
    options.PublishAsync.ErrHandler = on_refusal;
    check(natsConnection_ConnectTo(&connection, getenv("BROKER_URL")));
    check(natsConnection_JetStream(&jetstream, connection, &options));
    make_queue("IN");
    make_queue("OUT");
}

static void publish(const char *queue, long number) {
    check(js_PublishAsync(jetstream, queue, make_body(number), BODY_SIZE, NULL));
}

static void await_confirms(void) {
    check(js_PublishAsyncComplete(jetstream, NULL));
}

static void fill(long count) {
    connect_and_make_queues();
    for (long left = count; left-- > 0;) {
        publish("IN", count - 1 - left);
        if (left % BATCH == 0) {
            await_confirms();
        }
    }
}

static void acknowledge_all(natsMsgList *messages) {
    for (int i = 0; i < messages->Count; i++) {
        check(natsMsg_Ack(messages->Msgs[i], NULL));
    }
    natsMsgList_Destroy(messages);
}

/* While one batch is being confirmed, the next is fetched. */
static void read_all(const char *queue, long count, void (*see)(long number)) {
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Config.MaxAckPending = 4L * BATCH;
    natsSubscription *subscription = NULL;
    check(js_PullSubscribe(&subscription, jetstream, queue, "reader", NULL, &options, NULL));
    natsMsgList earlier = {0};
    for (long left = count; left > 0; left -= earlier.Count) {
        natsMsgList next = {0};
        check(natsSubscription_Fetch(&next, subscription, left < BATCH ? (int)left : BATCH,
                                     PATIENCE, NULL));
        await_confirms();
        acknowledge_all(&earlier);
        for (int i = 0; i < next.Count; i++) {
            see(number_in_body(natsMsg_GetData(next.Msgs[i]), natsMsg_GetDataLength(next.Msgs[i])));
        }
        earlier = next;
    }
    await_confirms();
    acknowledge_all(&earlier);
    check(natsConnection_Flush(connection));
}

static void publish_out(long number) {
    publish("OUT", number);
}

static void move(long count) {
    read_all("IN", count, publish_out);
}

static void drain(long count, void (*see)(long number)) {
    read_all("OUT", count, see);
}

const mover nats_mover = {.fill = fill, .move = move, .drain = drain};
