#include "output.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

bool output_write(weir_span bytes, size_t *written, weir_error *error) {
    for (*written = 0; *written < bytes.length;) {
        ssize_t count = write(STDOUT_FILENO, bytes.data + *written, bytes.length - *written);
        if (count >= 0) {
            *written += (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return weir_fail_errno(error, "cannot write to standard output");
        }
    }
    return true;
}

bool output_sync(weir_error *error) {
    return fdatasync(STDOUT_FILENO) == 0 || errno == EINVAL || errno == EROFS ||
           weir_fail_errno(error, "cannot sync standard output");
}

bool output_finish(weir_buffer *text, weir_error *error) {
    size_t written = 0;
    bool ok =
        weir_buffer_check(text, error) && output_write(weir_buffer_span(text), &written, error);
    weir_buffer_free(text);
    return ok;
}
