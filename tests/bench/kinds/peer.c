#include "tests/bench/kinds/peer.h"

#include "core/study/proposal.h"
#include "models/support/memory.h"

#include <jansson.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const char FIGURES[] = "tests/bench/peers/figures.csv";

Figures figures_read(const char *kind) {
    return figures_read_from(FIGURES, kind);
}

Figures figures_read_from(const char *path, const char *kind) {
    Figures figures = {.path = path, .kind = kind};
    FILE *file = fopen(path, "r");
    char line[256];
    while (file && fgets(line, sizeof line, file)) {
        enum { KIND, TASK, PEER, VERSION, SEED, SCORE, FIELDS };
        char *rest = line, *fields[FIELDS];
        for (int i = 0; i < FIELDS; i++)
            fields[i] = strsep(&rest, ",");
        if (!fields[SCORE] || strcmp(fields[KIND], kind) != 0)
            continue;
        PeerRun run = {.seed = (int)strtol(fields[SEED], NULL, 10),
                       .score = strtod(fields[SCORE], NULL)};
        snprintf(run.task, sizeof run.task, "%s", fields[TASK]);
        while (run.peer < figures.peer_count && strcmp(figures.peers[run.peer], fields[PEER]) != 0)
            run.peer++;
        if (run.peer == MAX_PEERS)
            continue;
        if (run.peer == figures.peer_count)
            snprintf(figures.peers[figures.peer_count++], sizeof *figures.peers, "%s",
                     fields[PEER]);
        figures.runs = reallocate(figures.runs, figures.count + 1, sizeof run);
        figures.runs[figures.count++] = run;
    }
    if (file)
        fclose(file);
    return figures;
}

void figures_free(Figures *figures) {
    free(figures->runs);
}

int figures_scores(const Figures *figures, const char *task, int peer, double *scores) {
    int count = 0;
    for (int i = 0; i < figures->count && count < MAX_PEER_SEEDS; i++)
        if (figures->runs[i].peer == peer && !strcmp(figures->runs[i].task, task))
            scores[count++] = figures->runs[i].score;
    return count;
}

bool figures_have(const Figures *figures, const char *task, const char *peer, int seed) {
    for (int i = 0; i < figures->count; i++) {
        const PeerRun *run = &figures->runs[i];
        if (run->seed == seed && !strcmp(run->task, task) &&
            !strcmp(figures->peers[run->peer], peer))
            return true;
    }
    return false;
}

void figures_record(const Figures *figures, const char *task, const char *peer, const json_t *last,
                    int seed, double score) {
    const char *version = json_string_value(json_object_get(last, "version"));
    FILE *file = version ? fopen(figures->path, "a") : NULL;
    if (!file) {
        fprintf(stderr, "Cannot record %s on %s in %s.\n", peer, task, figures->path);
        exit(1);
    }
    fprintf(file, "%s,%s,%s,%s,%d,%.5g\n", figures->kind, task, peer, version, seed, score);
    printf("%s, seed %d: %.5g\n", task, seed, score);
    fclose(file);
}

static json_t *numbers(const double *values, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, json_real(values[i]));
    return array;
}

void peer_send(PeerProcess process, json_t *message) {
    int channel = fileno(process.replies);
    json_dumpfd(message, channel, JSON_COMPACT | JSON_ENCODE_ANY);
    dprintf(channel, "\n");
    json_decref(message);
}

json_t *peer_receive(PeerProcess process) {
    return json_loadf(process.replies, JSON_DISABLE_EOF_CHECK, NULL);
}

/* What tests/bench/peers/optimise.py reads. */
static json_t *describe(const Task *task, int seed) {
    const Setup *setup = &task->setup;
    int width = setup->space.count, objectives = setup_objectives(setup);
    json_t *categories = json_array(), *candidates = json_array();
    for (int i = 0; i < width; i++)
        json_array_append_new(categories,
                              json_boolean(setup->space.params[i].kind == PARAM_CATEGORY));
    for (size_t row = 0; row < (size_t)setup->candidate_count; row++)
        json_array_append_new(candidates, numbers(setup->candidates + row * width, width));
    return json_pack("{si si si si si sb so so}", "seed", seed, "evaluations", task->evaluations,
                     "batch", task->batch ? task->batch : 1, "objectives", objectives,
                     "constraints", setup->outcome_count - objectives, "noisy", task->noise > 0,
                     "categories", categories, "candidates", candidates);
}

/* From a candidate's row, or a point of the unit cube. */
static void read_point(const Setup *setup, const json_t *choice, double *point) {
    int width = setup->space.count;
    for (int i = 0; i < width; i++) {
        const Param *param = &setup->space.params[i];
        point[i] = json_is_integer(choice)
                       ? setup->candidates[json_integer_value(choice) * width + i]
                       : param->low + (param->high - param->low) *
                                          json_number_value(json_array_get(choice, i));
    }
}

/* Runs the peer's choices as trials, and gives their values with every objective minimised. */
static json_t *evaluate(const Task *task, int seed, Study *study, const json_t *choices) {
    json_t *rows = json_array();
    for (size_t c = 0; c < json_array_size(choices); c++) {
        double point[MAX_PARAMS], values[MAX_OUTCOMES];
        read_point(&task->setup, json_array_get(choices, c), point);
        Trial *trial = study_accept(study, &(Proposal){.point = point});
        task_measure(task, seed, trial);
        for (int i = 0; i < task->setup.outcome_count; i++)
            values[i] = trial->values[i] * (task->setup.outcomes[i].goal == GOAL_MAXIMIZE ? -1 : 1);
        json_array_append_new(rows, numbers(values, task->setup.outcome_count));
    }
    return rows;
}

static void record_run(PeerProcess process, const char *peer, const Figures *figures,
                       const Task *task, int seed) {
    Setup setup;
    setup_copy(&setup, &task->setup);
    Study *study = study_new(&setup);
    peer_send(process, describe(task, seed));
    json_t *reply;
    while ((reply = peer_receive(process)) && json_is_array(reply)) {
        peer_send(process, evaluate(task, seed, study, reply));
        json_decref(reply);
    }
    if (!reply || study->count != task->evaluations) {
        fprintf(stderr, "%s did not finish %s.\n", peer, task->name);
        exit(1);
    }
    double answer[MAX_PARAMS];
    const json_t *choice = json_object_get(reply, "answer");
    read_point(&task->setup, choice, answer);
    double score = task->score(&(Attempt){
        .task = task, .seed = seed, .study = study, .answer = task->noise ? answer : NULL});
    figures_record(figures, task->name, peer, reply, seed, score);
    json_decref(reply);
    study_free(study);
}

PeerProcess peer_start(const char *script, const char *peer) {
    char *const argv[] = {"tests/bench/peers/python", (char *)script, (char *)peer, NULL};
    int ends[2];
    pid_t child;
    posix_spawn_file_actions_t actions;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        abort();
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (posix_spawn(&child, argv[0], &actions, NULL, argv, environ) != 0) {
        fprintf(stderr, "Cannot start %s: run this from the project's top folder.\n", argv[0]);
        exit(1);
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return (PeerProcess){.child = child, .replies = fdopen(ends[0], "r")};
}

void peer_stop(PeerProcess process) {
    shutdown(fileno(process.replies), SHUT_WR);
    waitpid(process.child, NULL, 0);
    fclose(process.replies);
}

void peer_record(const char *peer, Kind kind, Task *const *tasks, int count,
                 const Figures *figures) {
    PeerProcess process = peer_start("optimise.py", peer);
    for (int seed = 0; seed < kind.seeds; seed++)
        for (int i = 0; i < count; i++)
            if (!figures_have(figures, tasks[i]->name, peer, seed))
                record_run(process, peer, figures, tasks[i], seed);
    peer_stop(process);
}
