/* `cairn best`: the best measured trial, the best predicted settings, and the Pareto front. */
#include "core/domain/results.h"
#include "core/insight/insight.h"
#include "core/search/suggest.h"
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"
#include "ui/cli/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* By the first objective. */
typedef struct {
    char absent[sizeof(Error)]; /* why there is none; empty if there is one */
    double point[MAX_PARAMS];
    double mean, low, high;
    int trial, epoch; /* freeze-thaw only */
    double risk;      /* the chance that it fails or breaks an outcome's bound */
} Prediction;

static void predict_point(const Study *study, Prediction *prediction) {
    Snapshot *snapshot = snapshot_fit(study);
    const char *absent = snapshot_unready(snapshot, 0);
    Posterior posterior = {0};
    if (!absent && !snapshot_best(snapshot, 0, prediction->point, &posterior))
        absent = "no settings were found that can be run";
    snprintf(prediction->absent, sizeof prediction->absent, "%s", absent ? absent : "");
    prediction->mean = posterior.mean;
    prediction->low = posterior.low;
    prediction->high = posterior.high;
    if (!absent) {
        Detail detail;
        snapshot_detail(snapshot, 0, prediction->point, &detail);
        prediction->risk = 1 - detail.success;
    }
    snapshot_free(snapshot);
}

static void predict_run(const Study *study, Prediction *prediction) {
    Error error = {.message = "no run has a result yet"};
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
    EpochForecast expected;
    const Trial *trial =
        snapshot && thaw_snapshot_ready(snapshot) ? thaw_snapshot_best(snapshot, &expected) : NULL;
    if (trial) {
        *prediction = (Prediction){.mean = expected.mean,
                                   .low = expected.low,
                                   .high = expected.high,
                                   .trial = trial->id,
                                   .epoch = expected.epoch};
        memcpy(prediction->point, trial->point, study->setup.space.count * sizeof(double));
    } else {
        snprintf(prediction->absent, sizeof prediction->absent, "%s", error.message);
    }
    if (snapshot)
        thaw_snapshot_free(snapshot);
}

typedef struct {
    const Study *study;
    const Trial *measured;  /* or NULL */
    Replicates *replicates; /* [study->count] */
    bool *on_front;         /* [study->count]; NULL with one objective */
    Prediction predicted;
} Best;

static void print_trial_json(const Best *best, const Trial *trial) {
    const Setup *setup = &best->study->setup;
    Replicates replicates = best->replicates[trial - best->study->trials];
    int epoch;
    printf("{\"trial\":%d,\"params\":", trial->id);
    print_json_point(stdout, &setup->space, trial->point);
    print_json_field(stdout, "value", trial_result(setup, trial, 0, &epoch));
    if (setup->epochs)
        print_json_field(stdout, "epoch", epoch);
    if (setup->outcome_count > 1) {
        fputs(",\"values\":", stdout);
        print_json_values(stdout, setup, trial->values);
    }
    if (replicates.count > 1) {
        printf(",\"replicates\":{\"count\":%d", replicates.count);
        print_json_field(stdout, "mean", replicates.mean);
        print_json_field(stdout, "spread", replicates.spread);
        putchar('}');
    }
    putchar('}');
}

static void print_prediction_json(const Setup *setup, const Prediction *predicted) {
    fputs("{\"params\":", stdout);
    print_json_point(stdout, &setup->space, predicted->point);
    print_json_field(stdout, "mean", predicted->mean);
    print_json_field(stdout, "low", predicted->low);
    print_json_field(stdout, "high", predicted->high);
    if (setup->epochs)
        printf(",\"trial\":%d,\"epoch\":%d", predicted->trial, predicted->epoch);
    putchar('}');
}

static void print_best_json(const Best *best) {
    const Study *study = best->study;
    fputs(best->measured ? "{\"measured\":" : "{\"measured\":null", stdout);
    if (best->measured)
        print_trial_json(best, best->measured);
    fputs(*best->predicted.absent ? ",\"predicted\":null" : ",\"predicted\":", stdout);
    if (!*best->predicted.absent)
        print_prediction_json(&study->setup, &best->predicted);
    if (best->on_front) {
        fputs(",\"front\":[", stdout);
        for (int i = 0, printed = 0; i < study->count; i++)
            if (best->on_front[i]) {
                fputs(printed++ ? "," : "", stdout);
                print_trial_json(best, &study->trials[i]);
            }
        putchar(']');
    }
    puts("}");
}

static void print_settings(const Space *space, const double *point) {
    char *settings = point_write(space, point);
    print_line(stdout, "           %s", settings);
    free(settings);
}

static void print_measured(const Best *best) {
    const Setup *setup = &best->study->setup;
    const Trial *trial = best->measured;
    int epoch;
    Numeral value = number_exact(trial_result(setup, trial, 0, &epoch));
    print_line(stdout,
               epoch ? "measured   %s=%s in trial %d at epoch %d" : "measured   %s=%s in trial %d",
               setup->outcomes[0].name, value.text, trial->id, epoch);
    print_settings(&setup->space, trial->point);
    for (int i = 1; i < setup->outcome_count; i++)
        print_line(stdout, "           with %s=%s", setup->outcomes[i].name,
                   number_exact(trial->values[i]).text);
    Replicates replicates = best->replicates[trial - best->study->trials];
    if (replicates.count > 1)
        printf("           %d replicates: mean %s, spread %s\n", replicates.count,
               insight_number(replicates.mean, replicates.spread).text,
               number_rounded(replicates.spread, 3).text);
    const char *doubt = trial_doubt(best->study, trial);
    if (doubt)
        printf("           %s\n", doubt);
}

static void print_prediction(const Setup *setup, const Prediction *predicted) {
    double width = predicted->high - predicted->low;
    char run[64] = "", range[128] = "";
    if (setup->epochs)
        snprintf(run, sizeof run, " in trial %d at epoch %d", predicted->trial, predicted->epoch);
    if (width > 0)
        snprintf(range, sizeof range, " (90%%: %s to %s)",
                 insight_number(predicted->low, width).text,
                 insight_number(predicted->high, width).text);
    print_line(
        stdout, "predicted  %s=%s%s%s", setup->outcomes[0].name,
        (width > 0 ? insight_number(predicted->mean, width) : number_exact(predicted->mean)).text,
        range, run);
    print_settings(&setup->space, predicted->point);
    if (predicted->risk > 0.5)
        puts("           It is more likely than not to fail or to miss a required bound.");
}

static void print_best(const Best *best) {
    const Study *study = best->study;
    if (best->measured)
        print_measured(best);
    else if (study_count(study, TRIAL_DONE))
        puts("measured   none: every result is excluded or misses a required bound");
    else
        puts("measured   none: there is no result yet");
    if (*best->predicted.absent)
        print_line(stdout, "predicted  none: %s", best->predicted.absent);
    else
        print_prediction(&study->setup, &best->predicted);
    if (best->on_front && best->measured) {
        puts("\nPareto front: no other trial beats one of these in every objective");
        print_trials(study, best->on_front, NULL);
    }
}

static bool run_best(Session *session, const Arguments *arguments, Error *error) {
    (void)error;
    const Study *study = session_study(session);
    Best best = {study, study_best(study, 0), allocate(study->count, sizeof(Replicates))};
    study_replicates(study, 0, best.replicates);
    if (setup_objectives(&study->setup) > 1) {
        best.on_front = allocate(study->count, sizeof(bool));
        study_front(study, best.on_front);
    }
    if (study->setup.epochs)
        predict_run(study, &best.predicted);
    else
        predict_point(study, &best.predicted);
    (argument_flag(arguments, "json") ? print_best_json : print_best)(&best);
    free(best.replicates);
    free(best.on_front);
    return true;
}

const Command BEST_COMMAND = {
    .name = "best",
    .usage = "FILE [--json]",
    .help = "show the best measured trial and the best predicted settings",
    .least_words = 1,
    .most_words = 1,
    .options = (const Option[]){{"json", 0, NULL, "print one line of JSON"}, {0}},
    .examples = "cairn best suzuki.cairn\n"
                "cairn best suzuki.cairn --json\n",
    .run_on = run_best,
};
