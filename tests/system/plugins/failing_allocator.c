/* Preloaded to fail allocations, whichever library, thread or forked child asks for them.
 *
 * The file that FAIL_PLAN names holds a `plan`, which the test may read and change at any time.
 * The call stack of the first failure is written to the file that FAIL_STACK names. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    DEEPEST_STACK = 24
};

typedef struct plan {
    _Atomic int64_t count; /* of the allocations so far */
    _Atomic int64_t first_failure;
    _Atomic int64_t failures;
} plan;

static plan *shared;
static const char *stack_path;

/* How many more of this thread's allocations may fail. */
static _Thread_local int64_t allowance __attribute__((tls_model("initial-exec"))) = INT64_MAX;

static const char *setting(const char *name) {
    return getenv(name); /* NOLINT(concurrency-mt-unsafe): there is one thread yet */
}

__attribute__((constructor)) static void begin(void) {
    backtrace(&(void *){NULL}, 1); /* its first call allocates */
    stack_path = setting("FAIL_STACK");
    int file = open(setting("FAIL_PLAN"), O_RDWR);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
}

static void write_stack(void) {
    void *stack[DEEPEST_STACK];
    int file = open(stack_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    backtrace_symbols_fd(stack, backtrace(stack, DEEPEST_STACK), file);
    close(file);
}

static bool is_refused(void) {
    if (!shared || allowance == 0) {
        return false;
    }
    int64_t place = ++shared->count - shared->first_failure;
    if (place < 0 || place >= shared->failures) {
        return false;
    }
    if (place == 0) {
        write_stack();
    }
    allowance--;
    errno = ENOMEM;
    return true;
}

/* The allocator behind this one may be a sanitizer's. */
#define FIND_NEXT(name)                                                   \
    static __typeof__(name) *_Atomic next;                                \
    if (!next) {                                                          \
        next = __extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name); \
    }

void *malloc(size_t size) {
    FIND_NEXT(malloc)
    return is_refused() ? NULL : next(size);
}

void *calloc(size_t nmemb, size_t size) {
    FIND_NEXT(calloc)
    return is_refused() ? NULL : next(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    FIND_NEXT(realloc)
    return size > 0 && is_refused() ? NULL : next(ptr, size);
}

/* ASan's own would not call malloc(). */
char *strdup(const char *s) {
    size_t size = strlen(s) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, s, size) : NULL;
}

/* The sanitizers call this as each thread starts, and abort if it fails. Weir does not. */
int pthread_getattr_np(pthread_t th, pthread_attr_t *attr) {
    FIND_NEXT(pthread_getattr_np)
    allowance = 0;
    int result = next(th, attr);
    allowance = INT64_MAX;
    return result;
}

/* libxml2 2.9 calls this to report that this has failed, without end if memory stays short. */
void *xmlGetGlobalState(void);
void *xmlGetGlobalState(void) {
    FIND_NEXT(xmlGetGlobalState)
    int64_t before = allowance;
    allowance = before > 0 ? 1 : 0;
    void *state = next();
    allowance = before;
    return state;
}
