/* measure PROGRAM...: runs it without output, and prints its processor and elapsed time in ms and
 * its peak memory in MB. A child's peak starts at its parent's, so the parent must be this small.
 */
#include "models/support/stats.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double milliseconds(struct timeval time) {
    return 1e3 * time.tv_sec + time.tv_usec / 1e3;
}

int main(int argc, char **argv) {
    double start = seconds_now();
    pid_t child = argc > 1 ? fork() : -1;
    if (!child) {
        if (freopen("/dev/null", "w", stdout))
            execvp(argv[1], argv + 1);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status)
        return 1;
    printf("%f %f %f\n", milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
           1e3 * (seconds_now() - start), usage.ru_maxrss * 1024 / 1e6);
    return 0;
}
