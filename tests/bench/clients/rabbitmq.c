/* RabbitMQ, through its own protocol, AMQP 0-9-1. A sender waits for confirms. A receiver has
 * messages pushed to it, and acknowledges in a transaction, as nothing else confirms a removal. */
#include "messaging.h"

#include <amqp.h>
#include <amqp_tcp_socket.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHANNEL = 1,
    FRAME_SIZE = 128 * 1024,
    WINDOW = 1000, /* the messages that a mover has in flight */
    ACKNOWLEDGED_TOGETHER = 100,
};

struct endpoint {
    amqp_connection_state_t connection;
    const char *queue;
    uint64_t sent;
    uint64_t confirmed;
    uint64_t received;
};

static void check_reply(amqp_rpc_reply_t reply, const char *otherwise) {
    require(reply.reply_type == AMQP_RESPONSE_NORMAL, otherwise);
}

static void check_call(const endpoint *self, const char *otherwise) {
    check_reply(amqp_get_rpc_reply(self->connection), otherwise);
}

static endpoint *connect_to(const char *queue) {
    const char *given = getenv("BROKER_URL");
    char *url = strdup(given ? given : "");
    struct amqp_connection_info place;
    require(url && amqp_parse_url(url, &place) == AMQP_STATUS_OK, "$BROKER_URL is no AMQP URL");
    endpoint *self = allocate_zeros(1, sizeof *self);
    *self = (endpoint){.connection = amqp_new_connection(), .queue = queue};
    amqp_socket_t *socket = amqp_tcp_socket_new(self->connection);
    require(socket && amqp_socket_open(socket, place.host, place.port) == 0, "cannot connect");
    check_reply(amqp_login(self->connection, "/", 0, FRAME_SIZE, 0, AMQP_SASL_METHOD_PLAIN,
                           place.user, place.password),
                "cannot log in");
    free(url);
    amqp_channel_open(self->connection, CHANNEL);
    check_call(self, "cannot open a channel");
    return self;
}

static endpoint *open_sender(const char *queue) {
    endpoint *self = connect_to(queue);
    amqp_confirm_select(self->connection, CHANNEL);
    check_call(self, "cannot ask for confirms");
    return self;
}

static void consume(const endpoint *self, uint16_t prefetch) {
    amqp_basic_qos(self->connection, CHANNEL, 0, prefetch, false);
    amqp_basic_consume(self->connection, CHANNEL, amqp_cstring_bytes(self->queue), amqp_empty_bytes,
                       false, false, false, amqp_empty_table);
    check_call(self, "cannot consume");
}

static endpoint *open_queue(const char *queue, endpoint_role role) {
    if (role == SENDER) {
        return open_sender(queue);
    }
    endpoint *self = connect_to(queue);
    amqp_tx_select(self->connection, CHANNEL);
    consume(self, 2); /* so that the next message is here by the end of a commit */
    return self;
}

static void close_queue(endpoint *self) {
    amqp_connection_close(self->connection, AMQP_REPLY_SUCCESS);
    amqp_destroy_connection(self->connection);
    free(self);
}

static void publish(endpoint *self, long number) {
    amqp_basic_properties_t properties = {._flags = AMQP_BASIC_DELIVERY_MODE_FLAG,
                                          .delivery_mode = AMQP_DELIVERY_PERSISTENT};
    amqp_bytes_t body = {BODY_SIZE, (void *)make_body(number)};
    require(amqp_basic_publish(self->connection, CHANNEL, amqp_empty_bytes,
                               amqp_cstring_bytes(self->queue), true, false, &properties,
                               body) == AMQP_STATUS_OK,
            "cannot publish");
    self->sent++;
}

/* One queue confirms in order. */
static void await_confirms(endpoint *self, uint64_t most_outstanding) {
    while (self->sent - self->confirmed > most_outstanding) {
        amqp_method_t method;
        require(amqp_simple_wait_method(self->connection, CHANNEL, AMQP_BASIC_ACK_METHOD,
                                        &method) == AMQP_STATUS_OK,
                "a message was not confirmed");
        self->confirmed = ((amqp_basic_ack_t *)method.decoded)->delivery_tag;
        amqp_maybe_release_buffers(self->connection);
    }
}

static void put(endpoint *self, long number) {
    publish(self, number);
    await_confirms(self, 0);
}

static long receive(endpoint *self) {
    amqp_envelope_t envelope;
    amqp_maybe_release_buffers(self->connection);
    check_reply(amqp_consume_message(self->connection, &envelope, NULL, 0), "cannot receive");
    long number = number_in_body(envelope.message.body.bytes, envelope.message.body.len);
    self->received = envelope.delivery_tag;
    amqp_destroy_envelope(&envelope);
    return number;
}

static void acknowledge(const endpoint *self, uint64_t last) {
    require(amqp_basic_ack(self->connection, CHANNEL, last, true) == 0, "cannot acknowledge");
}

static void commit(endpoint *self) {
    acknowledge(self, self->received);
    amqp_tx_commit(self->connection, CHANNEL);
    check_call(self, "cannot commit");
}

static long get(endpoint *self) {
    long number = receive(self);
    commit(self);
    return number;
}

static void refuse_unit(endpoint *self, long number) {
    (void)self;
    (void)number;
    give_up("puts in batches are measured only for Weir");
}

const messaging rabbitmq_messaging = {
    .open = open_queue,
    .close = close_queue,
    .put = put,
    .get = get,
    .put_in_unit = refuse_unit,
    .get_in_unit = receive,
    .commit = commit,
};

static void fill(long count) {
    endpoint *in = open_sender("IN");
    for (long i = 0; i < count; i++) {
        publish(in, i);
        await_confirms(in, WINDOW);
    }
    await_confirms(in, 0);
    close_queue(in);
}

/* A message is acknowledged once its copy is confirmed. Both are counted from 1. */
static void move(long count) {
    endpoint *in = connect_to("IN");
    endpoint *out = open_sender("OUT");
    consume(in, 2 * WINDOW);
    uint64_t acknowledged = 0;
    for (long left = count; left-- > 0;) {
        publish(out, receive(in));
        await_confirms(out, left > 0 ? WINDOW : 0);
        if (out->confirmed - acknowledged >= ACKNOWLEDGED_TOGETHER || left == 0) {
            acknowledged = out->confirmed;
            acknowledge(in, acknowledged);
        }
    }
    close_queue(out);
    close_queue(in);
}

static void drain(long count, void (*see)(long number)) {
    endpoint *out = connect_to("OUT");
    consume(out, WINDOW);
    for (long left = count; left-- > 0;) {
        see(receive(out));
        if (left % ACKNOWLEDGED_TOGETHER == 0) {
            acknowledge(out, out->received);
        }
    }
    close_queue(out);
}

const mover rabbitmq_mover = {.fill = fill, .move = move, .drain = drain};
