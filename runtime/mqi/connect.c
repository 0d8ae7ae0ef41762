/* MQCONN, MQCONNX and MQDISC. */
#include "mqi/callback.h"
#include "mqi/dispatch.h"
#include "mqi/fields.h"
#include "mqi/message_handle.h"
#include "mqi/object.h"
#include "mqi/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHARED = MQCNO_HANDLE_SHARE_BLOCK | MQCNO_HANDLE_SHARE_NO_BLOCK
};

/* Each thread's unshared handle, which is disconnected when the thread ends. */
static pthread_key_t own_handle;

static int dial(weir_dialer *dialer, int attempt, weir_error *error) {
    (void)attempt;
    mqi_connection *connection = (mqi_connection *)dialer;
    const char *path = getenv("WEIR_DATA");
    int directory = open(path && *path ? path : ".weir", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) {
        int reason = errno == EACCES ? MQRC_NOT_AUTHORIZED : MQRC_Q_MGR_NOT_AVAILABLE;
        weir_error_set_reason(error, reason, "cannot open the data directory");
        return -1;
    }
    if (weir_socket_connect(directory, &connection->socket, error) && connection->socket < 0) {
        weir_error_set_reason(error, MQRC_Q_MGR_NOT_AVAILABLE, "no server is running");
    }
    close(directory);
    struct stat file;
    if (connection->socket >= 0 && fstat(connection->socket, &file) == 0) {
        connection->socket_inode = file.st_ino;
    }
    return connection->socket;
}

static void identify(mqi_connection *connection, const MQCNO *cno) {
    char strings[4096];
    struct passwd entry;
    struct passwd *found = NULL;
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &found);
    if (found) {
        weir_span_copy(weir_span_of(found->pw_name), connection->user, sizeof connection->user);
    } else {
        snprintf(connection->user, sizeof connection->user, "%u", geteuid());
    }
    if (cno->Version >= MQCNO_VERSION_7) {
        MQI_READ_TEXT(connection->application, cno->ApplName);
    }
    if (connection->application[0] == '\0') {
        weir_span_copy(weir_span_of(program_invocation_short_name), connection->application,
                       sizeof connection->application);
    }
}

/* No name means the default queue manager, and *GROUP any of a group. */
static bool answers_to(const mqi_connection *connection, const char *name) {
    return name[0] == '\0' || name[0] == '*' ||
           strcmp(name, weir_session_manager_name(connection->session)) == 0;
}

static mqi_status establish(mqi_connection *connection, const char *name) {
    weir_error error;
    connection->dialer = (weir_dialer){.dial = dial, .stays = true};
    connection->session = weir_client_connect(&connection->dialer, &error);
    if (!connection->session) {
        bool is_specific =
            error.reason == MQRC_NOT_AUTHORIZED || error.reason == MQRC_Q_MGR_QUIESCING;
        return is_specific ? error.reason : MQRC_Q_MGR_NOT_AVAILABLE;
    }
    if (!answers_to(connection, name)) {
        return MQRC_Q_MGR_NAME_ERROR;
    }
    return mqi_connection_publish(connection) ? MQRC_NONE : MQRC_STORAGE_NOT_AVAILABLE;
}

static mqi_status connect_anew(const char *name, MQCNO *cno, MQHCONN *hconn) {
    mqi_connection *connection = mqi_connection_new();
    if (!connection) {
        return MQRC_STORAGE_NOT_AVAILABLE;
    }
    connection->sharing = cno->Options & SHARED;
    identify(connection, cno);
    mqi_status status = establish(connection, name);
    if (mqi_failed(status)) {
        weir_session_disconnect(connection->session);
        mqi_connection_release(connection);
        return status;
    }
    *hconn = connection->handle;
    if (!connection->sharing) {
        pthread_setspecific(own_handle, (void *)(intptr_t)*hconn);
    }
    if (cno->Version >= MQCNO_VERSION_5) {
        snprintf((char *)cno->ConnectionId, sizeof cno->ConnectionId, "WEIR%08x%011x",
                 (unsigned)getpid(), (unsigned)*hconn);
    }
    return MQRC_NONE;
}

/* Backs out what is not committed. The caller has the turn, and a reference. */
static void end_connection(mqi_connection *connection) {
    mqi_deregister_all(connection);
    weir_session_rollback(connection->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
    mqi_close_all(connection);
    weir_session_disconnect(connection->session);
    connection->session = NULL;
    pthread_mutex_lock(&connection->lock);
    connection->ended = true;
    connection->consuming = MQI_STOPPED;
    pthread_mutex_unlock(&connection->lock);
    mqi_delete_message_handles(connection->handle);
    mqi_connection_withdraw(connection);
}

static mqi_status disconnect(MQHCONN *hconn, bool commits) {
    mqi_connection *connection = hconn ? mqi_connection_find(*hconn) : NULL;
    if (!connection) {
        return MQRC_HCONN_ERROR;
    }
    mqi_stop_dispatching(connection);
    mqi_connection_release(connection);
    mqi_status status = mqi_enter(*hconn, &connection);
    if (mqi_failed(status)) {
        return status;
    }
    if (connection->callbacks_running > 0) {
        status = MQRC_CALL_IN_PROGRESS;
    } else {
        status = commits ? mqi_commit(connection) : MQRC_NONE;
        end_connection(connection);
        *hconn = MQHC_UNUSABLE_HCONN;
    }
    mqi_leave(connection);
    return status == MQRC_BACKED_OUT ? mqi_warning(status) : status;
}

static void abandon(void *handle) {
    MQHCONN hconn = (MQHCONN)(intptr_t)handle;
    disconnect(&hconn, false);
}

__attribute__((constructor)) static void prepare_for_threads(void) {
    pthread_key_create(&own_handle, abandon);
}

/* A program that retries after a broken connection need not disconnect first. */
static mqi_status connect_unshared(const char *name, MQCNO *cno, MQHCONN *hconn) {
    MQHCONN existing = (MQHCONN)(intptr_t)pthread_getspecific(own_handle);
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(existing, &connection);
    if (status == MQRC_HCONN_ERROR) {
        return connect_anew(name, cno, hconn);
    }
    if (mqi_failed(status)) {
        return status;
    }
    bool is_same = answers_to(connection, name);
    bool is_alive = mqi_is_alive(connection);
    mqi_leave(connection);
    if (!is_alive) {
        disconnect(&existing, false);
        return connect_anew(name, cno, hconn);
    }
    if (!is_same) {
        return MQRC_ANOTHER_Q_MGR_CONNECTED;
    }
    *hconn = existing;
    return mqi_warning(MQRC_ALREADY_CONNECTED);
}

static mqi_status connect_with(const MQCHAR *manager_name, MQCNO *cno, MQHCONN *hconn) {
    if (!hconn) {
        return MQRC_HCONN_ERROR;
    }
    *hconn = MQHC_UNUSABLE_HCONN;
    if (!MQI_IS(MQCNO, cno)) {
        return MQRC_CNO_ERROR;
    }
    if (mqi_several_bits(cno->Options & (SHARED | MQCNO_HANDLE_SHARE_NONE))) {
        return MQRC_OPTIONS_ERROR;
    }
    char name[MQ_Q_MGR_NAME_LENGTH + 1];
    mqi_read_text(name, manager_name ? manager_name : "", MQ_Q_MGR_NAME_LENGTH);
    return cno->Options & SHARED ? connect_anew(name, cno, hconn)
                                 : connect_unshared(name, cno, hconn);
}

void MQCONN(MQCHAR *manager_name, MQHCONN *hconn, MQLONG *completion, MQLONG *reason) {
    mqi_report(connect_with(manager_name, &(MQCNO){MQCNO_DEFAULT}, hconn), completion, reason);
}

void MQCONNX(MQCHAR *manager_name, MQCNO *cno, MQHCONN *hconn, MQLONG *completion, MQLONG *reason) {
    mqi_report(connect_with(manager_name, cno, hconn), completion, reason);
}

void MQDISC(MQHCONN *hconn, MQLONG *completion, MQLONG *reason) {
    mqi_report(disconnect(hconn, true), completion, reason);
}
