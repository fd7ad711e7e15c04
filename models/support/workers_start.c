/* How a program of cairn's own starts. Every program links this, and no shared library may. */
#include "models/support/workers.h"

#include <cblas.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* OpenBLAS starts a spinning thread per core before main(). Shown one core, it starts none. */
static cpu_set_t cores;
static bool narrowed;

static void hide_cores(void) {
    unsigned current; /* In glibc 2.28, sched_getcpu() crashes this early. */
    if (syscall(SYS_getcpu, &current, NULL, NULL) != 0 ||
        sched_getaffinity(0, sizeof cores, &cores) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(current, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"), used)) static void (*before_blas)(void) = hide_cores;

/* The executable's constructors run after those of its libraries. */
__attribute__((constructor)) static void show_cores(void) {
    if (narrowed)
        sched_setaffinity(0, sizeof cores, &cores);
    openblas_set_num_threads(1);
}

/* OpenBLAS reads its environment only as it is loaded. */
static void choose_kernels(char **argv) {
    if (getenv("CAIRN_CHOSE_KERNELS")) { /* Trial commands must not inherit the choice. */
        unsetenv("CAIRN_CHOSE_KERNELS");
        unsetenv("OPENBLAS_CORETYPE");
        return;
    }
    if (blas_misjudges_processor()) {
        setenv("OPENBLAS_CORETYPE", "Haswell", 1);
        setenv("CAIRN_CHOSE_KERNELS", "1", 1);
        char path[4096] = "";
        if (readlink("/proc/self/exe", path, sizeof path - 1) > 0)
            execv(path, argv);
        unsetenv("CAIRN_CHOSE_KERNELS");
        unsetenv("OPENBLAS_CORETYPE");
    }
}

void workers_start(char **argv) {
    choose_kernels(argv);
    workers_set(workers_wanted());
}
