#include "core/search/reason.h"

#include "core/domain/hunch.h"
#include "core/domain/results.h"
#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { MOST_NAMED = 3, MOST_COMPARED = 1024, LONGEST_NAME = 40 };
/* In standard deviations: what sources must add to a prediction to be given the credit. */
static const double LEAST_SHIFT = 0.25;

/* The length, in whole characters, that lets a reason with any names fit. */
static int short_length(const char *name) {
    size_t length = strnlen(name, LONGEST_NAME);
    const char *broken = (const char *)u8_check((const uint8_t *)name, length);
    return (int)(broken ? (size_t)(broken - name) : length);
}

static bool has_bounds(const Setup *setup) {
    bool bounded = false;
    for (int k = 0; k < setup->outcome_count; k++)
        bounded |=
            outcome_has_bounds(&setup->outcomes[k]) && !outcome_is_computed(&setup->outcomes[k]);
    return bounded;
}

/* Whether there are results, and each misses a bound. */
static bool all_miss(const Snapshot *snapshot) {
    const Observations *attempts = snapshot_attempts(snapshot);
    for (int i = 0; i < attempts->count; i++)
        if (snapshot_contends(snapshot, attempts->ids[i]))
            return false;
    return attempts->count && has_bounds(&snapshot_study(snapshot)->setup);
}

/* The objectives that can be predicted. A source alone does not tell an outcome's scale. */
static int ready_objectives(const Snapshot *snapshot, int *outcomes) {
    int count = 0;
    for (int k = 0; k < setup_objectives(&snapshot_study(snapshot)->setup); k++)
        if (!snapshot_unready(snapshot, k) &&
            (!snapshot_surrogate(snapshot, k) || snapshot_results(snapshot, k)->count))
            outcomes[count++] = k;
    return count;
}

static const char *aim_of(const Snapshot *snapshot, Grounds grounds) {
    int objectives = 0;
    for (int k = 0; k < setup_objectives(&snapshot_study(snapshot)->setup); k++)
        objectives += !snapshot_unready(snapshot, k);
    static const char *const AIMS[] = {
        [ACQUISITION_PES] = "PES: tells most about where the optimum lies",
        [ACQUISITION_MES] = "MES: tells most about how good the optimum is",
        [ACQUISITION_JES] = "JES: tells most about the optimum's place and value",
        [ACQUISITION_EI] = "EI: the largest expected improvement",
    };
    if (grounds.score < 0)
        return "The farthest from the pending trials, as every point left is near one";
    if (grounds.remote)
        return "Looks where no trial has been near, in case the model is wrong to rule it out";
    if (all_miss(snapshot))
        return "Seeks a result that keeps every bound, as none does yet";
    if (grounds.met)
        return "Other settings that are likely to meet the goal, as nothing can do better";
    if (objectives > 1)
        return "EI: expected to push the Pareto front out the most";
    if (grounds.elsewhere)
        return grounds.acquisition == ACQUISITION_JES
                   ? "JES: looks for another optimum, as little is left to gain near the best"
                   : "EI: tries for another optimum, as little is left to gain near the best";
    if (grounds.bold)
        return "EI: the largest expected improvement, with extra weight on what is uncertain";
    if (grounds.joint && grounds.acquisition == ACQUISITION_EI && !grounds.local)
        return "EI: adds the most expected improvement to the other trials under way";
    return grounds.local ? "EI: the largest expected improvement in a close-up of the best point"
                         : AIMS[grounds.acquisition];
}

/* "a 40%" or "an 85%". Nothing is called impossible or certain. */
static void write_chance(FILE *out, double chance) {
    int percent = (int)lround(100 * chance);
    if (percent < 1 || percent > 99)
        fputs(percent < 1 ? "under a 1%" : "over a 99%", out);
    else
        fprintf(out, "%s %d%%",
                percent == 8 || percent == 11 || percent == 18 || percent / 10 == 8 ? "an" : "a",
                percent);
}

/* "yield 81 (70 to 90)", or only a value that is known. */
static void write_value(FILE *out, const char *name, const Posterior *posterior) {
    /* Enough digits to tell the ends of the interval apart. */
    double width = posterior->high - posterior->low;
    int digits = width ? (int)clamp(3 + log10(fabs(posterior->mean) / width + 1e-9), 3, 12) : 4;
    fprintf(out, "%.*s %s", short_length(name), name, number_rounded(posterior->mean, digits).text);
    if (width)
        fprintf(out, " (%s to %s)", number_rounded(posterior->low, digits).text,
                number_rounded(posterior->high, digits).text);
}

/* What comes before the item at `index` of a list. */
static const char *joint(int index, int count) {
    return !index ? "" : index + 1 < count ? ", " : " and ";
}

static void write_predictions(FILE *out, const Snapshot *snapshot, const int *outcomes,
                              const Detail *details, int count) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    fputs(". Predicted ", out);
    for (int j = 0; j < count; j++) {
        fputs(joint(j, count), out);
        write_value(out, setup->outcomes[outcomes[j]].name, &details[j].posterior);
    }
    bool rival = count == 1 && !isnan(details->best) && details->better_low < details->better_high;
    if (rival) {
        fputs(", with ", out);
        write_chance(out, details->posterior.better);
        fputs(" chance of a new best", out);
    }
    if (snapshot_attempts(snapshot)->count && (has_bounds(setup) || details->success < 0.9)) {
        fputs(rival ? " and " : ", with ", out);
        write_chance(out, details->success);
        fputs(has_bounds(setup) ? " chance of being in spec" : " chance of a usable result", out);
    }
    fputc('.', out);
}

/* Between two values of a chosen parameter, on its unit axis. 0 where the first does not apply. */
static double difference(const Param *param, double value, double other) {
    if (param->context || isnan(value) || value == other)
        return 0;
    return isnan(other) || param->kind == PARAM_CATEGORY
               ? 1
               : fabs(param_to_unit(param, value) - param_to_unit(param, other));
}

/* Lists the settings with the largest weights above 0. Returns how many have one. */
static int write_settings(FILE *out, const Space *space, const double *point,
                          const double *weights) {
    int order[MAX_PARAMS], count = 0;
    order_descending(weights, space->count, order);
    while (count < space->count && weights[order[count]] > 0)
        count++;
    for (int n = 0; n < min_int(count, MOST_NAMED); n++) {
        const Param *param = &space->params[order[n]];
        Numeral numeral;
        const char *value = param_write(param, point[order[n]], &numeral);
        fprintf(out, "%s%.*s=%.*s", joint(n, min_int(count, MOST_NAMED)), short_length(param->name),
                param->name, short_length(value), value);
    }
    return count;
}

/* Tells the rows of a batch apart where their predictions are alike. */
static void write_nearest(FILE *out, const Snapshot *snapshot, const double *point) {
    const Space *space = &snapshot_study(snapshot)->setup.space;
    const Observations *attempts = snapshot_attempts(snapshot);
    double least = INFINITY, weights[MAX_PARAMS] = {0}, total = 0;
    int nearest = -1;
    for (int i = attempts->count - 1; i >= max_int(0, attempts->count - MOST_COMPARED); i--) {
        double distance = point_squared_distance(space, point, observed_point(attempts, i));
        nearest = distance < least ? i : nearest;
        least = fmin(least, distance);
    }
    for (int p = 0; p < space->count; p++)
        total += weights[p] = difference(&space->params[p], point[p],
                                         nearest < 0 ? NAN : observed_point(attempts, nearest)[p]);
    if (nearest < 0)
        fputs(" It tries ", out);
    else
        fprintf(out, total ? " Nearest to trial %d, but with " : " As trial %d, in another context",
                attempts->ids[nearest]);
    write_settings(out, space, point, weights);
    fputc('.', out);
}

/* Names the source that does most to raise what is expected of the point, if they do much. */
static void write_source(FILE *out, const Snapshot *snapshot, const double *point) {
    const Study *study = snapshot_study(snapshot);
    double *shifts = allocate(study->source_count, sizeof *shifts), most = 0;
    int favourite = -1;
    for (int k = 0; study->source_count && k < study->setup.outcome_count; k++) {
        const Outcome *outcome = &study->setup.outcomes[k];
        const Surrogate *model =
            outcome_is_tracked(outcome) ? NULL : snapshot_surrogate(snapshot, k);
        if (!model || !surrogate_has_sources(model))
            continue;
        surrogate_source_shifts(model, point, shifts);
        double total = mean_of(shifts, study->source_count) * study->source_count;
        /* A target may be approached from either side. */
        double side = outcome->goal == GOAL_TARGET ? copysign(1, total) : 1;
        bool decisive = side * total > LEAST_SHIFT || !snapshot_results(snapshot, k)->count;
        for (int s = 0; decisive && s < study->source_count; s++)
            if (side * shifts[s] > most) {
                most = side * shifts[s];
                favourite = s;
            }
    }
    free(shifts);
    if (favourite >= 0)
        fprintf(out, " The source %.*s points here.", short_length(study->sources[favourite].name),
                study->sources[favourite].name);
}

static void write_hunch(FILE *out, const Setup *setup, const double *point) {
    if (setup->hunch_count && !hunch_miss(setup, point))
        fputs(" It follows your hunch.", out);
}

void explain_proposal(const Snapshot *snapshot, Grounds grounds, Proposal *proposal) {
    int outcomes[MAX_OBJECTIVES] = {0}, count = ready_objectives(snapshot, outcomes);
    Detail details[MAX_OBJECTIVES] = {0};
    for (int j = 0; j < count; j++)
        snapshot_detail(snapshot, outcomes[j], proposal->point, &details[j]);
    proposal->by = grounds.local || grounds.elsewhere || grounds.remote ? ACQUISITION_AUTO
                                                                        : grounds.acquisition;
    FILE *out = fmemopen(proposal->reason, sizeof proposal->reason, "w");
    fputs(aim_of(snapshot, grounds), out);
    if (count && acquisition_gain(proposal->by) >= 0)
        fprintf(out, " (%.2g nat)", fmax(details->posterior.score[grounds.acquisition], 0));
    if (count)
        write_predictions(out, snapshot, outcomes, details, count);
    else
        fputs(", by the sources alone.", out);
    write_nearest(out, snapshot, proposal->point);
    write_source(out, snapshot, proposal->point);
    if (hunch_strength(grounds.trials) > 0.25)
        write_hunch(out, &snapshot_study(snapshot)->setup, proposal->point);
    fclose(out);
}

/* What a starting point adds: the values that lie farthest from any tried. Once none is new, it is
 * the least used levels that it brings together. */
void explain_start(const Setup *setup, const Tried *tried, int size, const char *unready,
                   Proposal *proposal) {
    const Space *space = &setup->space;
    const PointSet *points = &tried->points;
    double weights[MAX_PARAMS];
    for (int p = 0; p < space->count; p++) {
        const Param *param = &space->params[p];
        double gap = difference(param, proposal->point[p], NAN);
        int uses = 0;
        for (int i = max_int(0, points->count - MOST_COMPARED); i < points->count; i++) {
            gap = fmin(gap, difference(param, proposal->point[p], point_set_at(points, i)[p]));
            uses += point_set_at(points, i)[p] == proposal->point[p];
        }
        weights[p] = difference(param, proposal->point[p], NAN) * (gap + 1e-6 / (1 + uses));
    }
    FILE *out = fmemopen(proposal->reason, sizeof proposal->reason, "w");
    if (tried->count < size)
        fprintf(out, "Starting point %d of %d, spread evenly: it covers ", tried->count + 1, size);
    else
        fprintf(out, "Still exploring evenly, as %s: point %d covers ",
                unready ? unready : "few results are in", tried->count + 1);
    if (!write_settings(out, space, proposal->point, weights))
        fputs("the only settings", out);
    fputc('.', out);
    if (hunch_leads_start(setup, tried->sequence))
        write_hunch(out, setup, proposal->point);
    fclose(out);
}
