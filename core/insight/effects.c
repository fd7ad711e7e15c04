/* Partial dependence (Friedman 2001) and total-effect indices (Jansen 1999) from one sweep: each
 * parameter is moved along a grid at each of a sample of points that can be run. */
#include "core/insight/insight.h"

#include "core/domain/domain.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The sample shrinks as the grids grow, to keep the sweep near SWEEP_POINTS. */
enum { GRID = 15, LEAST_SAMPLE = 8, MOST_SAMPLE = 96, SWEEP_POINTS = 8000 };

static int grid_size(const Param *param) {
    double choices = param_choices(param);
    return param->kind == PARAM_CATEGORY || (choices && choices <= GRID) ? (int)choices : GRID;
}

static void fill_grid(const Param *param, Effect *effect) {
    int size = grid_size(param);
    effect->values = allocate(size, sizeof(double));
    effect->means = allocate(size, sizeof(double));
    for (int i = 0; i < size; i++) {
        double value = size == param_choices(param)
                           ? param_choice(param, i)
                           : param_snap(param, param_from_unit(param, i / (size - 1.0)));
        if (!i || value != effect->values[effect->count - 1])
            effect->values[effect->count++] = value;
    }
}

/* Switching a parent off clears what depends on it; switching it on needs some value there. */
static void follow_conditions(const Space *space, double *point) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].when_count && isnan(point[i]))
            point[i] = param_at(&space->params[i], 0.5);
    for (int i = 0; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
}

typedef struct {
    const Snapshot *snapshot;
    int outcome;
    const double *sample; /* [sample_count][space.count] */
    int sample_count;
} Sweep;

/* Nothing is known of a level that has no result and no descriptors, so it is not called best. */
static bool is_known(const Study *study, int index, double value) {
    const Param *param = &study->setup.space.params[index];
    bool known = param->kind != PARAM_CATEGORY || param->levels[(int)value].descriptors;
    for (const Trial *trial = study->trials; !known && trial < study->trials + study->count;
         trial++)
        known = trial->status == TRIAL_DONE && !trial->excluded && trial->point[index] == value;
    return known;
}

static void find_best(const Study *study, int outcome, Effect *effect) {
    double most = -INFINITY;
    for (int g = 0; g < effect->count; g++) {
        double merit = outcome_merit(&study->setup.outcomes[outcome], effect->means[g]);
        if (merit > most && is_known(study, effect->param, effect->values[g])) {
            most = merit;
            effect->best = g;
        }
    }
}

/* Leaves in `share` the deviation that the parameter causes. */
static void sweep_one(const Sweep *sweep, Effect *effect) {
    const Setup *setup = &snapshot_study(sweep->snapshot)->setup;
    int width = setup->space.count, used = 0;
    double *points = allocate(sweep->sample_count * effect->count, width * sizeof *points);
    for (int s = 0; s < sweep->sample_count; s++) {
        if (isnan(sweep->sample[s * width + effect->param]))
            continue;
        for (int g = 0; g < effect->count; g++) {
            double *point = points + (used * effect->count + g) * width;
            memcpy(point, sweep->sample + s * width, width * sizeof *point);
            point[effect->param] = effect->values[g];
            follow_conditions(&setup->space, point);
        }
        used++;
    }
    double *means = allocate(used, effect->count * sizeof *means);
    if (used)
        snapshot_means(sweep->snapshot, sweep->outcome, points, used * effect->count, means);
    for (int s = 0; s < used; s++) {
        effect->share =
            hypot(effect->share, deviation_of(means + s * effect->count, effect->count));
        for (int g = 0; g < effect->count; g++)
            effect->means[g] += means[s * effect->count + g] / used;
    }
    find_best(snapshot_study(sweep->snapshot), sweep->outcome, effect);
    effect->count = used ? effect->count : 0;
    free(points);
    free(means);
}

static int draw_sample(const Setup *setup, int wanted, double *sample) {
    Domain *domain = domain_new(setup, NULL, &(Error){0});
    Random random = random_seeded(setup->seed, 0);
    int count = 0;
    for (int i = 0; domain && i < wanted; i++)
        count += domain_draw(domain, &random, sample + count * setup->space.count);
    if (domain)
        domain_free(domain);
    return count;
}

static int by_share(const void *a, const void *b) {
    const Effect *left = a, *right = b;
    return left->share != right->share ? (left->share < right->share ? 1 : -1)
                                       : left->param - right->param;
}

static void rank_effects(Effects *effects) {
    double norm = 0;
    int kept = 0;
    for (int i = 0; i < effects->count; i++) {
        Effect effect = effects->items[i];
        norm = hypot(norm, effect.share);
        if (effect.count) {
            effects->items[kept++] = effect;
        } else {
            free(effect.values);
            free(effect.means);
        }
    }
    effects->count = kept;
    for (int i = 0; i < kept; i++)
        effects->items[i].share = norm > 0 ? square(effects->items[i].share / norm) : 1.0 / kept;
    qsort(effects->items, kept, sizeof(Effect), by_share);
}

Effects insight_effects(const Snapshot *snapshot, int outcome) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    Effects effects = {allocate(setup->space.count, sizeof(Effect))};
    int grids = 1;
    for (int i = 0; i < setup->space.count; i++) {
        if (grid_size(&setup->space.params[i]) < 2)
            continue;
        Effect *effect = &effects.items[effects.count++];
        effect->param = i;
        fill_grid(&setup->space.params[i], effect);
        grids += effect->count;
    }
    int wanted = clamp_int(SWEEP_POINTS / grids, LEAST_SAMPLE, MOST_SAMPLE);
    double *sample = allocate(wanted, setup->space.count * sizeof *sample);
    Sweep sweep = {snapshot, outcome, sample, draw_sample(setup, wanted, sample)};
    for (int i = 0; i < effects.count; i++)
        sweep_one(&sweep, &effects.items[i]);
    free(sample);
    rank_effects(&effects);
    return effects;
}

void insight_effects_free(Effects *effects) {
    for (int i = 0; i < effects->count; i++) {
        free(effects->items[i].values);
        free(effects->items[i].means);
    }
    free(effects->items);
    *effects = (Effects){0};
}

char *effect_sentence(const Effect *effect, const Space *space) {
    const Param *param = &space->params[effect->param];
    double low = effect->means[0], high = low;
    for (int i = 1; i < effect->count; i++) {
        low = fmin(low, effect->means[i]);
        high = fmax(high, effect->means[i]);
    }
    double best = effect->values[effect->best];
    bool exact = param_choices(param);
    return format_text("best %s %s; the average runs from %s to %s", exact ? "at" : "near",
                       exact ? param_write(param, best, &(Numeral){0})
                             : insight_number(best, param->log ? 0 : param->high - param->low).text,
                       insight_number(low, high - low).text, insight_number(high, high - low).text);
}
