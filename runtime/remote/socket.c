/* The socket in a data directory. */
#include <weir/host/remote.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_FILE "weir.sock"

/* A socket's path may have only 107 bytes, so it is given by way of the open directory. */
static struct sockaddr_un socket_address(int directory) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" SOCKET_FILE, directory);
    return address;
}

/* No one can connect before listen(), so the mode is set in time. */
int weir_socket_listen(int directory, weir_error *error) {
    struct sockaddr_un address = socket_address(directory);
    unlinkat(directory, SOCKET_FILE, 0);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        fchmodat(directory, SOCKET_FILE, 0660, 0) == 0 && listen(listener, SOMAXCONN) == 0) {
        return listener;
    }
    weir_error_set_errno(error, "cannot listen on " SOCKET_FILE);
    if (listener >= 0) {
        close(listener);
    }
    return -1;
}

void weir_socket_stop_listening(int directory, int listener) {
    unlinkat(directory, SOCKET_FILE, 0);
    close(listener);
}

bool weir_socket_connect(int directory, int *connected, weir_error *error) {
    struct sockaddr_un address = socket_address(directory);
    *connected = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (*connected >= 0 && connect(*connected, (struct sockaddr *)&address, sizeof address) == 0) {
        return true;
    }
    int cause = errno;
    weir_error_set_errno(error, "cannot connect to " SOCKET_FILE);
    error->reason = cause == EACCES ? WEIR_MQRC_NOT_AUTHORIZED : WEIR_MQRC_Q_MGR_NOT_AVAILABLE;
    if (*connected >= 0) {
        close(*connected);
    }
    *connected = -1;
    return cause == ENOENT || cause == ECONNREFUSED;
}
