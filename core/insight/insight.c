#include "core/insight/insight.h"
#include "core/domain/check.h"

#include "core/domain/results.h"
#include "core/insight/optima.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The share of runs that the bound on the headroom is meant to cover. */
static const double HEADROOM_SHARE = 0.9;
/* A bound wider than this share of the results' range says nothing, and would name such as a yield
 * of 200%. */
static const double USEFUL_HEADROOM = 0.5;
/* With fewer results than this, leave-one-out figures are mostly chance. */
enum { TRUST_RESULTS = 8 };

static Numeral shown(double value) {
    return number_rounded(value, 3);
}

Numeral insight_number(double value, double scale) {
    double digits = scale > 0 && value ? ceil(log10(fabs(value) / scale)) + 2 : 3;
    return number_rounded(value, (int)clamp(digits, 3, 15));
}

/* The distance between two quantiles of the results. */
static double result_spread(const Study *study, int outcome, double low, double high) {
    double *values = allocate(study->count, sizeof *values);
    int count = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (trial->status == TRIAL_DONE && !trial->excluded)
            values[count++] = trial->values[outcome];
    sort_ascending(values, count);
    double spread = count ? quantile_of(values, count, high) - quantile_of(values, count, low) : 0;
    free(values);
    return spread;
}

Headroom insight_headroom(const Snapshot *snapshot, int outcome) {
    const Study *study = snapshot_study(snapshot);
    const Trial *best = study_best(study, outcome);
    Headroom headroom = {.leader = NAN, .ceiling = NAN, .gain = NAN};
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        bool result = trial->status == TRIAL_DONE && !trial->excluded;
        headroom.results += result;
        headroom.since_best += result && best && trial > best;
    }
    headroom.since_best = best ? headroom.since_best : -1;
    if (headroom.results < HEADROOM_RESULTS || !best)
        return headroom;
    const Outcome *goal = &study->setup.outcomes[outcome];
    bool target = goal->goal == GOAL_TARGET;
    double ceiling = optima_ceiling(snapshot, outcome, HEADROOM_SHARE, &headroom.leader);
    /* The model's leader is the highest value, which may overshoot a target or miss a bound. */
    if (target || outcome_merit(goal, best->values[outcome]) < outcome_merit(goal, headroom.leader))
        headroom.leader = best->values[outcome];
    ceiling = target ? goal->target : ceiling;
    double gain = fmax(0, outcome_merit(goal, ceiling) - outcome_merit(goal, headroom.leader));
    bool useful = target || gain <= USEFUL_HEADROOM * result_spread(study, outcome, 0, 1);
    headroom.gain = useful ? gain : INFINITY;
    headroom.ceiling = useful ? ceiling : NAN;
    return headroom;
}

static char *bound_sentence(const Headroom *headroom, const Outcome *outcome) {
    if (isnan(headroom->gain))
        return format_text("Too early to say: a bound on what is left needs %d results, and there "
                           "are %d.",
                           HEADROOM_RESULTS, headroom->results);
    if (isinf(headroom->gain))
        return format_text("Nothing says so yet: the model cannot rule out a large gain in %s, "
                           "nor does it promise one.",
                           outcome->name);
    if (outcome->goal == GOAL_TARGET)
        return format_text("The best %s is %s from its target.", outcome->name,
                           number_rounded(headroom->gain, 2).text);
    return format_text("At most about %s may be left to gain in %s, as far as %s. The bound is no "
                       "verdict: it holds in eight or nine runs in ten, can be far too high, and "
                       "misses a narrow peak that no trial has come near.",
                       number_rounded(headroom->gain, 2).text, outcome->name,
                       insight_number(headroom->ceiling, headroom->gain).text);
}

char *headroom_sentence(const Headroom *headroom, const Outcome *outcome) {
    int since = headroom->since_best;
    if (since < 0)
        return duplicate_text("Not yet: no result keeps the outcomes' bounds.");
    char *bound = bound_sentence(headroom, outcome);
    char *sentence = since ? format_text("%s The best result came %d result%s ago.", bound, since,
                                         since == 1 ? "" : "s")
                           : format_text("%s The latest result is the best.", bound);
    free(bound);
    return sentence;
}

Trust insight_trust(const Snapshot *snapshot, int outcome) {
    Trust trust = {0};
    trust.points = snapshot_held_out(snapshot, outcome, &trust.count);
    double *measured = allocate(trust.count, sizeof *measured), norm = 0;
    for (int i = 0; i < trust.count; i++) {
        const HeldOut *point = &trust.points[i];
        measured[i] = point->measured;
        trust.covered += point->low <= point->measured && point->measured <= point->high;
        norm = hypot(norm, point->predicted - point->measured);
    }
    double deviation = trust.count ? deviation_of(measured, trust.count) : 0;
    trust.error = trust.count ? norm / sqrt(trust.count) : 0;
    trust.explained = deviation > 0 ? 1 - square(trust.error / deviation) : 0;
    free(measured);
    return trust;
}

char *trust_sentence(const Trust *trust, const Outcome *outcome) {
    if (trust->count < TRUST_RESULTS)
        return format_text("Too early to say: the check needs %d results, and there are %d.",
                           TRUST_RESULTS, trust->count);
    const char *fit = trust->explained >= 0.7   ? "It predicts well"
                      : trust->explained >= 0.3 ? "It has the broad trends"
                                                : "It predicts little so far";
    /* Two standard errors of a share of 90%, and no less than what would matter. */
    double excess = (double)trust->covered / trust->count - 0.9;
    double margin = fmax(0.05, 2 * sqrt(0.09 / trust->count));
    const char *ranges = excess < -margin  ? "so they are too narrow"
                         : excess > margin ? "so they are on the wide side"
                                           : "which is about right";
    return format_text("%s: predicting each result from the others, it explains %.0f%% of the "
                       "variation in %s, with a typical error of %s. Its 90%% ranges hold %d of %d "
                       "results, %s.",
                       fit, floor(100 * fmax(0, trust->explained)), outcome->name,
                       shown(trust->error).text, trust->covered, trust->count, ranges);
}

/* A chance in words that claim no certainty. */
static Numeral chance(double share) {
    Numeral numeral = {"under 1%"};
    if (share >= 0.995)
        numeral = (Numeral){"over 99%"};
    else if (share >= 0.005)
        snprintf(numeral.text, sizeof numeral.text, "%.0f%%", 100 * share);
    return numeral;
}

char *prediction_sentence(const Detail *detail, const Outcome *outcome) {
    const Posterior *posterior = &detail->posterior;
    double scale = posterior->high - posterior->low;
    bool objective = outcome->goal != GOAL_BOUND;
    return format_text("Predicted %s %s (90%%: %s to %s; a single measurement %s to %s).%s%s%s",
                       outcome->name, insight_number(posterior->mean, scale).text,
                       insight_number(posterior->low, scale).text,
                       insight_number(posterior->high, scale).text,
                       insight_number(detail->measured_low, scale).text,
                       insight_number(detail->measured_high, scale).text,
                       objective ? " The chance that it beats the leader is " : "",
                       objective ? chance(posterior->better).text : "", objective ? "." : "");
}

const char *trial_doubt(const Study *study, const Trial *trial) {
    ValueFlag *flags = allocate(study->count, sizeof *flags);
    study_flags(study, flags);
    ValueFlag flag = flags[trial - study->trials];
    free(flags);
    if (flag == VALUE_SUSPECT)
        return "It is far beyond every other result: if that is a slip, edit it.";
    if (flag == VALUE_PENALTY)
        return "It is so much worse than the other results that the model takes it for a failure.";
    if (trial_outside(&study->setup, trial))
        return "It lies outside the space: it is kept and used, and suggestions stay inside.";
    if (point_violates(&study->setup, trial->point))
        return "It breaks a constraint: it is kept and used, and suggestions keep them all.";
    return NULL;
}

/* A parameter is at a bound within this share of its axis, and the slope is taken over the next. */
static const double AT_BOUND = 0.02, INWARDS = 0.1;
/* What that stretch must gain, as a share of the results' spread. */
static const double LEAST_GAIN = 0.02;

int insight_pressed(const Snapshot *snapshot, int outcome, const double *best, Pressed *pressed) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    const Outcome *goal = &setup->outcomes[outcome];
    int width = setup->space.count, count = 0;
    /* Between the quartiles, so that a penalty does not count. */
    double least = LEAST_GAIN * result_spread(snapshot_study(snapshot), outcome, 0.25, 0.75);
    double *pair = allocate(2, width * sizeof *pair), means[2];
    for (int i = 0; i < width; i++) {
        const Param *param = &setup->space.params[i];
        if (param->kind == PARAM_CATEGORY || param->low == param->high || isnan(best[i]))
            continue;
        double unit = param_to_unit(param, best[i]);
        bool high = best[i] >= param_snap(param, param->high) || unit >= 1 - AT_BOUND;
        /* Less than none of something is no advice. */
        if (!high && (unit > AT_BOUND || param->low == 0))
            continue;
        memcpy(pair, best, width * sizeof *pair);
        memcpy(pair + width, best, width * sizeof *pair);
        pair[width + i] = param_from_unit(param, high ? unit - INWARDS : unit + INWARDS);
        snapshot_means(snapshot, outcome, pair, 2, means);
        /* A parameter that does not matter may sit anywhere, bounds included. */
        if (outcome_merit(goal, means[0]) - outcome_merit(goal, means[1]) > least)
            pressed[count++] = (Pressed){i, high};
    }
    free(pair);
    return count;
}

char *pressed_sentence(const Pressed *pressed, const Space *space) {
    const Param *param = &space->params[pressed->param];
    return format_text("%s is at its %s bound, %s, and the prediction still improves towards it. "
                       "Widen the range if you can.",
                       param->name, pressed->high ? "upper" : "lower",
                       number_exact(pressed->high ? param->high : param->low).text);
}
