/* Preloaded by tests of clock steps. The wall clock is ahead by the seconds that the link "step" in
 * the working folder has as its target. The monotonic clock is left alone, as in a real step. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long read_step(void) {
    char seconds[32] = "";
    int saved = errno;
    long step = readlink("step", seconds, sizeof seconds - 1) > 0 ? strtol(seconds, NULL, 10) : 0;
    errno = saved;
    return step;
}

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    int result = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (result == 0 && (clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE)) {
        tp->tv_sec += read_step();
    }
    return result;
}
