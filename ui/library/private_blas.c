#include "ui/library/private_blas.h"

#include "models/support/workers.h"

#include <stddef.h>
#include <string.h>

/* The names are the linker's, for --wrap=getenv. */
char *host_getenv(const char *name) __asm__("__real_getenv");
char *private_getenv(const char *name) __asm__("__wrap_getenv");

/* Only a build that chooses its kernels at run time has these. */
void gotoblas_dynamic_quit(void) __attribute__((weak));
void gotoblas_dynamic_init(void) __attribute__((weak));

static char *core_type;

/* OpenBLAS takes its settings from the environment alone, and that is the host's. */
char *private_getenv(const char *name) {
    if (!strcmp(name, "OPENBLAS_NUM_THREADS"))
        return "1";
    if (!strcmp(name, "OPENBLAS_VERBOSE"))
        return NULL;
    return core_type && !strcmp(name, "OPENBLAS_CORETYPE") ? core_type : host_getenv(name);
}

void private_blas_start(void) {
    if (gotoblas_dynamic_init && blas_misjudges_processor()) {
        core_type = "Haswell";
        gotoblas_dynamic_quit();
        gotoblas_dynamic_init();
    }
}
