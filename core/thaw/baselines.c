/* The rules that use no forecast, for comparison: asynchronous successive halving (Li et al. 2020)
 * and random search. A new configuration scores 1 in both. */
#include "core/thaw/rule.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>

/* Rungs lie at 1, 3, 9 and 27 steps, and a third of the runs go on from each. */
enum { THINNING = 3 };

/* Its latest by that epoch, or its first; the lowest there is if it has none. */
static double merit_by(const Study *study, const Trial *trial, int epoch) {
    if (!trial->curve_count || (trial->status == TRIAL_DIVERGED && trial->epochs_run <= epoch))
        return -INFINITY;
    int at = 0;
    while (at + 1 < trial->curve_count && trial->curve[at + 1].epoch <= epoch)
        at++;
    return outcome_merit(&study->setup.outcomes[0], trial->curve[at].value);
}

/* Of the runs that have reached an epoch: their merits there, ascending, in scratch. */
static double *merits_at(const Study *study, int epoch, int *count) {
    double *merits = scratch(study->count, sizeof *merits);
    *count = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (!trial->excluded && trial->epochs_run >= epoch)
            merits[(*count)++] = merit_by(study, trial, epoch);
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

/* Those that have earned it go first, from the highest rung; the rest only when nothing is new. */
static void judge_rung(const Aim *aim, int rung, Choice *options, int count) {
    int epoch = timeline_epoch(&aim->timeline, rung), runs;
    ScratchMark mark = scratch_mark();
    const double *merits = merits_at(aim->study, epoch, &runs);
    for (Choice *option = options; option < options + count; option++) {
        if (option_epoch(option) < epoch)
            continue;
        int beaten = matched(merits, runs, merit_by(aim->study, option->trial, epoch));
        bool earned = runs - beaten < runs / THINNING;
        option->score = (earned ? 1 + rung : 0) + beaten / (runs + 1.0);
        option->steps = THINNING * rung - timeline_step(&aim->timeline, option_epoch(option));
        option->horizon = epoch;
    }
    scratch_release(mark);
}

static void judge_halving(const Aim *aim, Choice *options, int count) {
    for (Choice *option = options; option < options + count; option++) {
        option->score = 1;
        option->steps = !option->trial;
        option->horizon = timeline_epoch(&aim->timeline, 1);
    }
    for (int rung = 1; rung < aim->timeline.steps; rung *= THINNING)
        judge_rung(aim, rung, options, count);
}

static char *explain_halving(const Aim *aim, const Choice *option) {
    (void)aim;
    if (option->score == 1)
        return duplicate_text("no other run has earned the next rung");
    return format_text(option->score > 1 ? "it is in the best third at epoch %d"
                                         : "it is the best that is left at epoch %d",
                       option->horizon);
}

static void judge_random(const Aim *aim, Choice *options, int count) {
    for (Choice *option = options; option < options + count; option++) {
        option->score = option->trial ? 2 : 1;
        option->steps = aim->timeline.steps;
        option->horizon = aim->timeline.span;
    }
}

static char *explain_random(const Aim *aim, const Choice *option) {
    (void)aim;
    (void)option;
    return duplicate_text("random search trains every configuration to the end");
}

const Rule RULE_HALVING = {false, NULL, judge_halving, explain_halving};
const Rule RULE_RANDOM = {false, NULL, judge_random, explain_random};
