#include "remote/link.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    MOST_BREAKS = 3 /* more than this in a row, and the request may be what kills the server */
};

void link_drop_reply(remote_link *link) {
    if (link->holds_reply) {
        frame_discard(&link->received);
    }
    link->holds_reply = false;
    link->reply = (weir_reader){.rest = WEIR_SPAN("")};
}

void link_close(remote_link *link) {
    if (link->socket >= 0) {
        close(link->socket);
    }
    link->socket = -1;
    link->session.unit_size = 0;
    link_drop_reply(link);
    weir_buffer_clear(&link->received);
}

static void begin(remote_link *link, request_kind kind) {
    frame_begin(&link->request);
    weir_write_number(&link->request, kind);
    link->fails_if_quiescing = false;
}

/* A server that has moved may have said so already, so a reply is read even if this fails. */
static void send_request(remote_link *link) {
    link_drop_reply(link);
    frame_send(link->socket, &link->request);
    weir_buffer_clear(&link->request);
}

static bool receive_frame(remote_link *link) {
    link->holds_reply = frame_receive(link->socket, &link->received, &link->reply);
    return link->holds_reply;
}

static exchange_result greet(remote_link *link, request_kind kind, bool stays, weir_error *error) {
    begin(link, kind);
    weir_write_number(&link->request, PROTOCOL_VERSION);
    weir_write_number(&link->request, stays);
    if (!weir_buffer_check(&link->request, error)) {
        return EXCHANGE_FAILED;
    }
    send_request(link);
    reply_status status = receive_frame(link)
                              ? read_reply_head(&link->reply, &link->session.unit_size, error)
                              : REPLY_MOVED;
    if (!weir_buffer_check(&link->received, error)) {
        return EXCHANGE_FAILED;
    }
    if (status == REPLY_MOVED && stays) {
        weir_error_set_reason(error, WEIR_MQRC_Q_MGR_NOT_AVAILABLE, "the server has stopped");
        return EXCHANGE_FAILED;
    }
    return status == REPLY_OK      ? EXCHANGE_OK
           : status == REPLY_MOVED ? EXCHANGE_AGAIN
                                   : EXCHANGE_FAILED;
}

static bool connect_link(remote_link *link, weir_error *error) {
    if (link->dialer->stays && link->generation > 0) {
        return weir_fail_reason(error, WEIR_MQRC_CONNECTION_BROKEN, "the connection has ended");
    }
    exchange_result result = EXCHANGE_AGAIN;
    for (int attempt = link->generation > 0; result == EXCHANGE_AGAIN; attempt++) {
        if ((link->socket = link->dialer->dial(link->dialer, attempt, error)) < 0) {
            return false;
        }
        if ((result = greet(link, REQUEST_HELLO, link->dialer->stays, error)) != EXCHANGE_OK) {
            link_close(link);
        }
    }
    weir_read_text(&link->reply, link->session.manager_name, sizeof link->session.manager_name);
    link->generation++;
    return result == EXCHANGE_OK;
}

static bool fail_backed_out(weir_error *error) {
    return weir_fail_reason(error, WEIR_MQRC_CONNECTION_BROKEN,
                            "the server went away, and what was not committed is backed out");
}

bool link_begin(remote_link *link, request_kind kind, weir_error *error) {
    if (link->unit_lost) {
        link->unit_lost = false;
        link->session.unit_size = 0;
        return fail_backed_out(error);
    }
    if (link->socket < 0 && !connect_link(link, error)) {
        return false;
    }
    begin(link, kind);
    return true;
}

static exchange_result lose_connection(remote_link *link, bool outcome_unknown, weir_error *error) {
    bool had_unit = link->session.unit_size > 0;
    link_close(link);
    if (outcome_unknown) {
        weir_error_set_reason(error, WEIR_MQRC_CONNECTION_BROKEN,
                              "the server went away during a commit, so its outcome is unknown");
    } else if (had_unit) {
        (void)fail_backed_out(error);
    } else if (link->breaks > MOST_BREAKS || link->dialer->stays) {
        weir_error_set_reason(error, WEIR_MQRC_CONNECTION_BROKEN, "the server went away");
    } else {
        return EXCHANGE_AGAIN;
    }
    return EXCHANGE_FAILED;
}

static exchange_result follow_move(remote_link *link, weir_error *error) {
    if (!link->dialer->stays) {
        return lose_connection(link, false, error);
    }
    int reason = link->fails_if_quiescing ? WEIR_MQRC_Q_MGR_QUIESCING : WEIR_MQRC_Q_MGR_STOPPING;
    link_close(link);
    weir_error_set_reason(error, reason,
                          "the server is stopping, and has backed out any unit of work");
    return EXCHANGE_FAILED;
}

static exchange_result receive_reply(remote_link *link, bool commits, weir_error *error) {
    if (!receive_frame(link)) {
        link->breaks++;
        bool lacked_memory = link->received.failed;
        exchange_result result = lose_connection(link, commits, error);
        if (lacked_memory && result == EXCHANGE_FAILED) {
            weir_error_prefix(error, "out of memory for a reply");
        }
        return result;
    }
    size_t unit_size = 0;
    reply_status status = read_reply_head(&link->reply, &unit_size, error);
    if (status == REPLY_MOVED) {
        return follow_move(link, error);
    }
    link->breaks = 0;
    link->session.unit_size = unit_size;
    return status == REPLY_OK ? EXCHANGE_OK : EXCHANGE_FAILED;
}

exchange_result link_exchange(remote_link *link, bool commits, weir_error *error) {
    link_drop_reply(link);
    if (!weir_buffer_check(&link->request, error)) {
        return EXCHANGE_FAILED;
    }
    send_request(link);
    return receive_reply(link, commits, error);
}

exchange_result link_exchange_await(remote_link *link, weir_error *error) {
    if (!weir_buffer_check(&link->request, error)) {
        return EXCHANGE_FAILED;
    }
    send_request(link);
    struct pollfd events[] = {
        {.fd = link->socket, .events = POLLIN},
        {.fd = link->interrupter, .events = POLLIN},
    };
    if (link->received.length == 0 &&
        TEMP_FAILURE_RETRY(poll(events, WEIR_COUNT(events), -1)) > 0 && events[0].revents == 0) {
        begin(link, REQUEST_NUDGE);
        frame_send(link->socket, &link->request);
    }
    return receive_reply(link, false, error);
}

void link_exchange_quietly(remote_link *link, size_t unit_size) {
    weir_error ignored;
    if (link_exchange(link, false, &ignored) != EXCHANGE_OK) {
        link_close(link);
        link->session.unit_size = unit_size;
        link->unit_lost = unit_size > 0;
    }
}

bool link_check_reply(remote_link *link, weir_error *error) {
    if (!link->reply.damaged) {
        return true;
    }
    link_close(link);
    return weir_fail_reason(error, WEIR_MQRC_CONNECTION_BROKEN, "the server's reply is malformed");
}

bool weir_client_control(int socket, weir_control *control, weir_error *error) {
    weir_dialer only_this_server = {.stays = true};
    remote_link link = {.socket = socket, .dialer = &only_this_server};
    bool ok = greet(&link, REQUEST_HELLO, true, error) == EXCHANGE_OK;
    if (ok) {
        begin(&link, REQUEST_CONTROL);
        write_string(&link.request, control->method);
        write_string(&link.request, control->target);
        weir_write_span(&link.request, control->body);
        ok = link_exchange(&link, true, error) == EXCHANGE_OK;
    }
    if (ok) {
        control->status = (int)weir_read_number(&link.reply);
        weir_buffer_append_span(&control->answer, weir_read_span(&link.reply));
        ok = link_check_reply(&link, error) && weir_buffer_check(&control->answer, error);
    }
    link_close(&link);
    weir_buffer_free(&link.request);
    weir_buffer_free(&link.received);
    return ok;
}

bool weir_client_ask_for_store(int socket, weir_error *error) {
    remote_link link = {.socket = socket};
    exchange_result result = greet(&link, REQUEST_YIELD, false, error);
    link_close(&link);
    weir_buffer_free(&link.request);
    weir_buffer_free(&link.received);
    return result != EXCHANGE_FAILED;
}
