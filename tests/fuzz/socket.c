/* The socket protocol. The input is a client's requests, between '~', which a connection serves
 * from a queue manager in memory. The last part is sent as it is, with no length before it.
 *
 * Each request gets one reply that a client can read, unless it ends the connection, and a refusal
 * names its cause. Afterwards nothing is open or uncommitted, and the store recovers. */
#include "support/queues.h"

#include "remote/connection.h"

#include <endian.h>
#include <sys/socket.h>
#include <unistd.h>

/* So that all the replies fit in the socket before any is read. */
enum {
    MOST_REQUESTS = 16,
    MOST_UNFRAMED = 16,
};

/* ---- In place of server.c, so that no thread or real time is involved ---- */

static size_t admitted; /* requests */

bool server_admit(connection *client) {
    weir_reader request = {
        .rest = weir_span_after(weir_buffer_span(&client->received), sizeof(uint32_t))};
    uint32_t length;
    memcpy(&length, client->received.data, sizeof length);
    request.rest.length = le32toh(length);
    admitted += weir_read_number(&request) != REQUEST_NUDGE;
    return true;
}

void server_release(connection *client) {
    (void)client;
}

bool server_has_closed(weir_server *server) {
    (void)server;
    return false;
}

bool server_check_lasting(weir_server *server, weir_error *failure) {
    (void)server;
    (void)failure;
    return true;
}

weir_controller *server_controller(const weir_server *server) {
    (void)server;
    return NULL;
}

bool server_yield(weir_server *server) {
    (void)server;
    return false;
}

static bool refuse_to_wait(weir_waiter *waiter, int64_t deadline, weir_error *failure) {
    (void)waiter;
    (void)deadline;
    return weir_fail(failure, WEIR_ERROR_STOPPING, "the wait was cut short");
}

/* ---- The client ---- */

static void send_requests(int socket, weir_span input) {
    weir_buffer stream = {0};
    size_t count = 0;
    for (; count < MOST_REQUESTS && memchr(input.data, '~', input.length); count++) {
        weir_span request = take_part(&input);
        uint32_t length = htole32((uint32_t)request.length);
        weir_buffer_append(&stream, &length, sizeof length);
        weir_buffer_append_span(&stream, request);
    }
    weir_buffer_append(&stream, input.data,
                       input.length < MOST_UNFRAMED ? input.length : MOST_UNFRAMED);
    require(write(socket, stream.data, stream.length) == (ssize_t)stream.length);
    require(shutdown(socket, SHUT_WR) == 0);
    weir_buffer_free(&stream);
}

static size_t read_replies(int socket) {
    weir_buffer frame = {0};
    size_t count = 0;
    for (weir_reader reply; frame_receive(socket, &frame, &reply); frame_discard(&frame)) {
        size_t unit_size;
        reply_status status = read_reply_head(&reply, &unit_size, &error);
        require(!reply.damaged && status != REPLY_MOVED);
        if (status == REPLY_FAILED) {
            require_cause();
        }
        count++;
    }
    require(frame.length == 0);
    weir_buffer_free(&frame);
    return count;
}

void fuzz(weir_span input) {
    queues store = open_queues();
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    send_requests(ends[0], input);

    connection client = {.waiter = {.wait = refuse_to_wait, .wake = weir_ignore_wake},
                         .socket = ends[1]};
    admitted = 0;
    connection_serve(&client, store.manager);
    require(shutdown(ends[1], SHUT_WR) == 0);
    require(read_replies(ends[0]) + client.said_goodbye == admitted);
    close(ends[0]);
    close(ends[1]);

    check_restart(&store);
    close_queues(&store);
}
