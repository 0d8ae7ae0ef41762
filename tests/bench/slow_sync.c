/* Preloaded, it makes each sync take 5 ms longer, as on a slow disk. */
#include <sys/syscall.h>
#include <unistd.h>

enum {
    DELAY = 5000 /* microseconds */
};

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
__attribute__((visibility("default"))) int fsync(int file) {
    usleep(DELAY);
    return (int)syscall(SYS_fsync, file);
}

__attribute__((visibility("default"))) int fdatasync(int file) {
    usleep(DELAY);
    return (int)syscall(SYS_fdatasync, file);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
