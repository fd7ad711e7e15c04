/* What a study's file costs as it grows. The save is a session's first, which also checks every
 * page. */
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "sessions/actions/actions.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PARAMS = 6, REPEATS = 9 };

static Error error;

static void must(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* Each trial is asked and told by itself, which makes the longest history. */
static void make_study(const char *path, int trials) {
    Setup setup = {0};
    for (char spec[] = "a=0..1"; spec[0] < 'a' + PARAMS; spec[0]++)
        must(setup_put_spec(&setup, spec, NULL, &error));
    must(setup_add_outcome(&setup, GOAL_MAXIMIZE, "y", &error));
    Session *session = session_create(NULL, &setup, NULL, 0, &error);
    must(session);
    Random random = random_seeded(1, 0);
    for (int i = 1; i <= trials; i++) {
        double point[PARAMS];
        for (int k = 0; k < PARAMS; k++)
            point[k] = round_digits(random_uniform(&random), 6);
        Proposal proposal = {.point = point,
                             .reason = "JES expects it to teach the most about the optimum, and it "
                                       "has one chance in five of beating the best so far."};
        Numeral value = number_rounded(point[0] * point[1] - square(point[2] - 0.3), 4);
        must(action_accept(session, 0, &(Proposals){&proposal, 1}, session_position(session), NULL,
                           &error) &&
             action_tell(session, i, &(Entry){{&(const char *){value.text}, 1}}, &error));
    }
    must(session_fork(session, path, 0, &error));
    session_close(session);
    setup_free(&setup);
}

static void time_study(const char *path, int trials) {
    enum { OPEN, SAVE, NOTICE, UNDO, SCRUB, STAGES };
    double spent[STAGES][REPEATS];
    Session *watcher = session_open(path, &error);
    must(watcher);
    for (int i = 0; i < REPEATS; i++) {
        double marks[STAGES + 1] = {bench_cpu_seconds()};
        Session *session = session_open(path, &error);
        marks[OPEN + 1] = bench_cpu_seconds();
        must(session && action_note(session, 1, "timed", &error));
        marks[SAVE + 1] = bench_cpu_seconds();
        must(session_refresh(watcher, NULL, &error));
        marks[NOTICE + 1] = bench_cpu_seconds();
        must(action_undo(session, &error));
        marks[UNDO + 1] = bench_cpu_seconds();
        study_free(session_study_at(session, trials, &error));
        marks[SCRUB + 1] = bench_cpu_seconds();
        must(session_refresh(watcher, NULL, &error));
        session_close(session);
        for (int stage = 0; stage < STAGES; stage++)
            spent[stage][i] = 1000 * (marks[stage + 1] - marks[stage]);
    }
    session_close(watcher);
    struct stat status;
    stat(path, &status);
    printf("| %d | %.2f", trials, status.st_size / 1e6);
    for (int stage = 0; stage < STAGES; stage++)
        printf(" | %.2f", bench_median(spent[stage], REPEATS));
    puts(" |");
}

BENCHMARK(store, "opening and changing a study's file, in ms of processor time") {
    puts("| Trials | MB | Open | Save | Notice | Undo | Scrub to the middle |\n"
         "| --- | --- | --- | --- | --- | --- | --- |");
    const char *build = getenv("CAIRN_BUILD");
    char *path = format_text("%s/bench-%d.cairn", build ? build : ".", getpid());
    for (int trials = 100; trials <= 10000; trials *= 10) {
        make_study(path, trials);
        time_study(path, trials);
        unlink(path);
    }
    free(path);
}
