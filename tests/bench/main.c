/* cairn-bench [NAME...]: runs the named benchmarks, or all. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const Benchmark FIRST[] __asm__("__start_benchmarks"), END[] __asm__("__stop_benchmarks");

double bench_cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

char *bench_data(const char *relative) {
    const char *folder = getenv("DATA");
    if (folder && *folder)
        return format_text("%s/%s", folder, relative);
    printf("Skipped: needs DATA=dir, a folder that holds %s.\n", relative);
    return NULL;
}

int bench_seeds(int usual) {
    const char *asked = getenv("SEEDS");
    return asked ? max_int(1, (int)strtol(asked, NULL, 10)) : usual;
}

double bench_median(double *values, int count) {
    sort_ascending(values, count);
    return quantile_of(values, count, 0.5);
}

double bench_standard_error(const double *values, int count) {
    return deviation_of(values, count) / sqrt(max_int(1, count - 1));
}

Trial *bench_ask_for(Study *study, Request request) {
    Proposals proposals;
    Error error;
    if (!study_suggest(study, &request, &proposals, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    Trial *last = NULL;
    for (int i = 0; i < proposals.count; i++)
        last = study_accept(study, &proposals.items[i]);
    proposals_free(&proposals);
    return last;
}

Trial *bench_ask(Study *study) {
    return bench_ask_for(study, (Request){0});
}

static void run(const Benchmark *benchmark) {
    int threads = workers_count();
    printf("\n## %s: %s\n\n", benchmark->name, benchmark->about);
    benchmark->run();
    workers_set(threads);
}

int main(int argc, char **argv) {
    workers_start(argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const Benchmark *each = FIRST; argc == 1 && each != END; each++)
        run(each);
    for (int i = 1; i < argc; i++) {
        const Benchmark *found = FIRST;
        while (found != END && strcmp(found->name, argv[i]) != 0)
            found++;
        if (found == END) {
            fprintf(stderr, "No benchmark is named %s. There are:\n", argv[i]);
            for (const Benchmark *each = FIRST; each != END; each++)
                fprintf(stderr, "  %-12s %s\n", each->name, each->about);
            return 2;
        }
        run(found);
    }
    return 0;
}
