#include "tests/bench/trainers/tuning.h"

#include "core/simulation/replay.h"
#include "core/space/spec.h"
#include "core/thaw/stopping.h"
#include "models/support/memory.h"
#include "tests/bench/bench.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void trainer_setup(const Trainer *trainer, Setup *setup) {
    *setup = (Setup){.epochs = trainer->epochs};
    Error error;
    Goal goal = trainer_maximises(trainer) ? GOAL_MAXIMIZE : GOAL_MINIMIZE;
    bool made = setup_add_outcome(setup, goal, "metric", &error);
    for (const char *const *param = trainer->params; *param; param++) {
        const char *condition = strstr(*param, " if ");
        char *spec = format_text("%.*s", (int)strcspn(*param, " "), *param);
        char *when = format_text("%.*s%s", (int)strcspn(*param, "="), *param, condition ?: "");
        made &= setup_put_spec(setup, spec, NULL, &error) &&
                (!condition || space_set_condition(&setup->space, when, &error));
        free(spec);
        free(when);
    }
    assert(made);
}

typedef struct {
    Tuning tuning;
    Study *study;
    int epochs;
    double seconds;
} Tuner;

static bool has_budget(const Tuner *tuner) {
    return tuner->epochs < tuner->tuning.epochs || tuner->seconds < tuner->tuning.seconds;
}

static Request request_of(const Tuner *tuner) {
    const Tuning *tuning = &tuner->tuning;
    Request request = {.acquisition = tuning->acquisition, .whole_runs = tuning->whole_runs};
    double seconds_left = tuning->seconds - tuner->seconds;
    if (tuning->untold)
        return request;
    if (tuning->epochs)
        request.epochs_left = tuning->epochs - tuner->epochs;
    else if (!tuning->blind)
        request.seconds_left = seconds_left;
    else if (tuner->epochs)
        request.epochs_left = (int)ceil(seconds_left / tuner->seconds * tuner->epochs);
    return request;
}

static double next_value(void *training, const double *point, int epoch) {
    (void)point;
    (void)epoch;
    return training_epoch(training);
}

static bool is_stopped(const Tuner *tuner, const Trial *trial) {
    Request request = request_of(tuner);
    char *reason = tuner->tuning.whole_runs && !tuner->tuning.unstopped
                       ? thaw_reason_to_stop(tuner->study, &request, trial->id)
                       : NULL;
    bool stopped = reason;
    free(reason);
    return stopped;
}

static void run_stint(Tuner *tuner, Trial *trial, Training *training) {
    for (int last = trial->to_epoch; has_budget(tuner); trial->status = TRIAL_PENDING) {
        trial->to_epoch = trial->epochs_run + 1;
        replay_train(&tuner->study->setup, trial,
                     (CurveSource){.value = next_value, .context = training});
        tuner->epochs++;
        tuner->seconds += training->seconds - trial->seconds;
        trial->seconds = training->seconds;
        if (trial->status != TRIAL_FROZEN || trial->epochs_run == last || !has_budget(tuner))
            return;
        trial->status = TRIAL_PENDING;
        if (is_stopped(tuner, trial)) {
            trial->status = TRIAL_DROPPED;
            return;
        }
    }
}

Study *trainer_tune(const Trainer *trainer, int seed, Tuning tuning) {
    Setup setup;
    trainer_setup(trainer, &setup);
    setup.seed = seed;
    Tuner tuner = {.tuning = tuning, .study = study_new(&setup)};
    Training **trainings = NULL;
    int count = 0;
    while (has_budget(&tuner)) {
        Trial *trial = bench_ask_for(tuner.study, request_of(&tuner));
        assert(trial->id > 0);
        if (trial->id > count) {
            trainings = grow(trainings, count, sizeof(Training *));
            trainings[count++] = training_new(trainer, trial->point);
        }
        run_stint(&tuner, trial, trainings[trial->id - 1]);
    }
    for (int i = 0; i < count; i++)
        training_free(trainings[i]);
    free(trainings);
    return tuner.study;
}
