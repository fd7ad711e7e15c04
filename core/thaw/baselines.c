/* The rules that use no forecast, for comparison: asynchronous successive halving (Li et al. 2020)
 * and random search. A new configuration scores 1 in both. */
#include "core/thaw/rule.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>

/* Rungs lie at 1, 3, 9 and 27 steps, and a third of the runs go on from each. */
enum { THINNING = 3 };

/* A run that is all but sure to miss a bound is as bad as one that diverged. */
static double rung_merit(const RuleState *state, const Trial *trial, int epoch) {
    return thaw_model_keeps(state->model, trial, NULL, state->timeline.span) < 0.1
               ? -INFINITY
               : merit_by(&state->study->setup, trial, epoch);
}

/* Of the runs in context that have reached an epoch: their merits, ascending, in scratch. */
static double *merits_at(const RuleState *state, int epoch, int *count) {
    const Study *study = state->study;
    double *merits = scratch(study->count, sizeof *merits);
    *count = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (!trial->excluded && trial->epochs_run >= epoch &&
            point_in_context(&study->setup.space, trial->point))
            merits[(*count)++] = rung_merit(state, trial, epoch);
    sort_ascending(merits, *count);
    return merits;
}

/* How many of the ascending merits are no better than this one. */
static int matched(const double *merits, int count, double merit) {
    int low = 0;
    for (int high = count; low < high;) {
        int middle = (low + high) / 2;
        if (merits[middle] <= merit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A run in the best third of its rung scores above 1, and more on a higher rung. The others score
 * below 1, so they are thawed only when no new configuration is left. */
static void score_rung(const RuleState *state, int rung, ThawOption *options, int count) {
    int epoch = timeline_epoch(&state->timeline, rung), runs;
    ScratchMark mark = scratch_mark();
    const double *merits = merits_at(state, epoch, &runs);
    for (ThawOption *option = options; option < options + count; option++) {
        if (option_epoch(option) < epoch)
            continue;
        double merit = rung_merit(state, option->trial, epoch);
        int beaten = matched(merits, runs, merit);
        /* A run that cannot wait for others to reach its rung goes on if it is the best so far. */
        int places = max_int(runs / THINNING, state->timeline.whole_runs);
        bool earned = isfinite(merit) && runs - beaten < places;
        option->score = (earned ? 1 + rung : 0) + beaten / (runs + 1.0);
        option->steps = THINNING * rung - timeline_step(&state->timeline, option_epoch(option));
        option->horizon = epoch;
    }
    scratch_release(mark);
}

static void score_halving(const RuleState *state, ThawOption *options, int count) {
    for (ThawOption *option = options; option < options + count; option++) {
        option->score = 1;
        option->steps = !option->trial;
        option->horizon = timeline_epoch(&state->timeline, 1);
    }
    for (int rung = 1; rung < state->timeline.steps; rung *= THINNING)
        score_rung(state, rung, options, count);
}

static char *explain_halving(const RuleState *state, const ThawOption *option) {
    (void)state;
    if (option->score == 1)
        return duplicate_text("no other run has earned the next rung");
    return format_text(option->score > 1 ? "it is in the best third at epoch %d"
                                         : "it is the best that is left at epoch %d",
                       option->horizon);
}

static void score_random(const RuleState *state, ThawOption *options, int count) {
    for (ThawOption *option = options; option < options + count; option++) {
        option->score = !option->trial ? 1 : isfinite(rung_merit(state, option->trial, 0)) ? 2 : 0;
        option->steps = state->timeline.steps;
        option->horizon = state->timeline.span;
    }
}

static char *explain_random(const RuleState *state, const ThawOption *option) {
    (void)state;
    (void)option;
    return duplicate_text("random search trains every configuration to the end");
}

const ThawRule RULE_HALVING = {.score = score_halving, .explain = explain_halving};
const ThawRule RULE_RANDOM = {.blind = true, .score = score_random, .explain = explain_random};
