/* Accepting clients, and letting go of them all between units of work. */
#include "remote/connection.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>
#include <utlist.h>
#include <weir/host/thread.h>

enum {
    MOST_CLIENTS = 1000,
    DRAIN_TIME = 5000,
    LAST_WORDS_TIME = 1000,
    ACCEPT_PAUSE = 100,

    /* While draining, a client waits this long before its next unit of work for the others to
     * finish theirs. It cannot be held for good: another may be waiting on it, through a pipe. */
    DRAIN_PAUSE = 20,
};

struct weir_server {
    weir_server_options options;
    pthread_t acceptor;
    int stop_event;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    connection *clients;
    int client_count;
    int busy_count;
    bool draining;
    bool closed;
    int last_client;
};

/* With the lock held: waits until the count is 0, for at most that long. */
static void await_zero(weir_server *server, const int *count, int64_t duration) {
    const weir_clock *clock = weir_system_clock();
    int64_t deadline = weir_deadline_after(clock, duration);
    for (int64_t left = duration; *count > 0 && left > 0; left = weir_time_until(clock, deadline)) {
        weir_condition_wait(&server->changed, &server->lock, left);
    }
}

static void set_busy(connection *client, bool busy) {
    weir_server *server = client->server;
    server->busy_count += busy - client->busy;
    client->busy = busy;
    if (server->draining && server->busy_count == 0) {
        server->closed = true;
        pthread_cond_broadcast(&server->changed);
    }
}

bool server_admit(connection *client) {
    weir_server *server = client->server;
    pthread_mutex_lock(&server->lock);
    if (server->draining && !client->busy) {
        await_zero(server, &server->busy_count, DRAIN_PAUSE);
    }
    bool admitted = !server->closed;
    if (admitted) {
        set_busy(client, true);
    }
    pthread_mutex_unlock(&server->lock);
    return admitted;
}

void server_release(connection *client) {
    if (weir_session_savepoint(client->session) == WEIR_WHOLE_UNIT) {
        pthread_mutex_lock(&client->server->lock);
        set_busy(client, false);
        pthread_mutex_unlock(&client->server->lock);
    }
}

bool server_has_closed(weir_server *server) {
    pthread_mutex_lock(&server->lock);
    bool closed = server->closed;
    pthread_mutex_unlock(&server->lock);
    return closed;
}

bool server_check_lasting(weir_server *server, weir_error *error) {
    if (server->options.on_unwanted) {
        return weir_fail_reason(error, WEIR_MQRC_Q_MGR_NOT_AVAILABLE, "no server is running");
    }
    pthread_mutex_lock(&server->lock);
    bool draining = server->draining;
    pthread_mutex_unlock(&server->lock);
    return !draining ||
           weir_fail_reason(error, WEIR_MQRC_Q_MGR_QUIESCING, "the server is stopping");
}

weir_controller *server_controller(const weir_server *server) {
    return server->options.controller;
}

bool server_yield(weir_server *server) {
    weir_waiter *owner = server->options.on_unwanted;
    if (owner) {
        owner->wake(owner);
    }
    return owner != NULL;
}

static void wake_client(weir_waiter *waiter) {
    eventfd_write(((connection *)waiter)->wake_event, 1);
}

/* A client in a get sends nothing, so its socket stirs only if it has gone or been shut down. */
static bool wait_for_client(weir_waiter *waiter, int64_t deadline, weir_error *error) {
    connection *client = (connection *)waiter;
    struct pollfd events[] = {
        {.fd = client->socket, .events = POLLIN},
        {.fd = client->wake_event, .events = POLLIN},
    };
    int64_t left = weir_time_until(weir_system_clock(), deadline);
    eventfd_t ignored;
    server_release(client);
    poll(events, WEIR_COUNT(events), left < INT_MAX ? (int)left : -1);
    eventfd_read(client->wake_event, &ignored);
    client->interrupted = (events[0].revents != 0 && !client->is_awaiting) || !server_admit(client);
    return !client->interrupted ||
           weir_fail(error, WEIR_ERROR_STOPPING, "the connection ended during a wait");
}

/* It allocates nothing, since the failure may be that memory has run out. */
static void say_goodbye(int socket, bool was_last, const weir_error *failure) {
    char room[2 * sizeof *failure];
    weir_buffer reply = {.data = room, .capacity = sizeof room};
    write_reply_head(&reply, failure ? REPLY_FAILED : REPLY_OK, 0, failure);
    weir_write_number(&reply, was_last);
    frame_send(socket, &reply);
    close(socket);
}

void weir_server_dismiss(int socket, const weir_error *failure) {
    say_goodbye(socket, true, failure);
}

/* The server may be freed as soon as its lock is released. */
static void remove_client(connection *client) {
    weir_server *server = client->server;
    pthread_mutex_lock(&server->lock);
    set_busy(client, false);
    DL_DELETE(server->clients, client);
    server->client_count--;
    bool was_last = server->client_count == 0 && !server->closed && server_yield(server);
    server->closed |= was_last;
    if (was_last && client->said_goodbye) {
        server->last_client = client->socket;
    }
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->lock);

    if (!client->said_goodbye) {
        close(client->socket);
    } else if (!was_last) {
        say_goodbye(client->socket, false, NULL);
    }
    close(client->wake_event);
    free(client);
}

static void *run_client(void *argument) {
    connection *client = argument;
    pthread_detach(pthread_self());
    connection_serve(client, client->server->options.queues);
    remove_client(client);
    return NULL;
}

/* With the lock held, which also keeps the new thread from ending before it is counted. */
static bool start_client(weir_server *server, int socket, weir_error *error) {
    if (server->client_count == MOST_CLIENTS) {
        return weir_fail_reason(error, WEIR_MQRC_MAX_CONNS_LIMIT_REACHED,
                                "the server already has %d clients", MOST_CLIENTS);
    }
    connection *client = weir_allocated(malloc(sizeof *client), error);
    if (!client) {
        return false;
    }
    *client = (connection){
        .waiter = {.wait = wait_for_client, .wake = wake_client},
        .server = server,
        .socket = socket,
        .wake_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
    };
    pthread_t thread;
    if (client->wake_event < 0) {
        weir_error_set_errno(error, "the server cannot take another client");
    } else if (weir_thread_start(&thread, "weir-client", run_client, client, error)) {
        DL_APPEND(server->clients, client);
        server->client_count++;
        return true;
    } else {
        close(client->wake_event);
    }
    free(client);
    return false;
}

static void add_client(weir_server *server, int socket) {
    weir_error error;
    pthread_mutex_lock(&server->lock);
    if (server->closed) {
        close(socket);
    } else if (!start_client(server, socket, &error)) {
        say_goodbye(socket, false, &error);
        if (server->client_count == 0) {
            server_yield(server);
        }
    }
    pthread_mutex_unlock(&server->lock);
}

static void *run_acceptor(void *argument) {
    weir_server *server = argument;
    struct pollfd events[] = {
        {.fd = server->stop_event, .events = POLLIN},
        {.fd = server->options.listener, .events = POLLIN},
    };
    while (poll(events, WEIR_COUNT(events), -1) < 0 || events[0].revents == 0) {
        int socket = accept4(server->options.listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket >= 0) {
            add_client(server, socket);
        } else if (errno != EAGAIN && errno != ECONNABORTED) {
            weir_error error;
            weir_error_set_errno(&error, "cannot accept a client");
            weir_log_format(server->options.log, WEIR_LOG_WARNING, "%s", error.text);
            poll(events, 1, ACCEPT_PAUSE);
        }
    }
    return NULL;
}

static void free_server(weir_server *server) {
    if (server->stop_event >= 0) {
        close(server->stop_event);
    }
    pthread_cond_destroy(&server->changed);
    pthread_mutex_destroy(&server->lock);
    free(server);
}

weir_server *weir_server_start(const weir_server_options *options, weir_error *error) {
    weir_server *server = weir_allocated(malloc(sizeof *server), error);
    if (!server) {
        return NULL;
    }
    *server = (weir_server){
        .options = *options,
        .stop_event = eventfd(0, EFD_CLOEXEC),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .last_client = -1,
    };
    if (server->stop_event < 0) {
        weir_error_set_errno(error, "cannot start the server");
    } else if (weir_thread_start(&server->acceptor, "weir-accept", run_acceptor, server, error)) {
        if (options->on_unwanted) {
            add_client(server, options->first_client);
        }
        return server;
    }
    free_server(server);
    return NULL;
}

static void shut_down_clients(const weir_server *server, int how) {
    for (const connection *client = server->clients; client; client = client->next) {
        shutdown(client->socket, how);
    }
}

int weir_server_stop(weir_server *server) {
    pthread_mutex_lock(&server->lock);
    server->draining = true;
    await_zero(server, &server->busy_count, DRAIN_TIME);
    server->closed = true;
    shut_down_clients(server, SHUT_RD);
    await_zero(server, &server->client_count, LAST_WORDS_TIME);
    shut_down_clients(server, SHUT_RDWR);
    await_zero(server, &server->client_count, WEIR_FOREVER);
    int last_client = server->last_client;
    pthread_mutex_unlock(&server->lock);

    eventfd_write(server->stop_event, 1);
    pthread_join(server->acceptor, NULL);
    free_server(server);
    return last_client;
}
