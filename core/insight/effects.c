/* Partial dependence (Friedman 2001) and total-effect indices (Jansen 1999) from one sweep: each
 * parameter is moved along a grid at each of a sample of points. The model is asked only where the
 * constraints hold, since it has seen nothing elsewhere. */
#include "core/domain/results.h"
#include "core/insight/insight.h"
#include "core/insight/probe.h"
#include "core/study/sources.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A sweep takes fewer of the sample's points as the grids grow, to stay near SWEEP_POINTS. */
enum { GRID = 15, SAMPLE = 256, LEAST_ROWS = 8, MOST_ROWS = 96, SWEEP_POINTS = 8000 };
enum { BACKFITS = 20 };
/* Predictions are worked on at this scale, so that sums of the largest numbers stay finite. */
static const double SHRINK = 0x1p-10;

typedef struct {
    const Model *model;
    int outcome;
    const Space *space;
    Constraints *constraints; /* NULL if there are none */
    double *sample;           /* [sample_count][space.count] */
    int sample_count, rows;
    SourceMap **sources; /* [source_count] */
} EffectSweep;

static int grid_size(const Param *param) {
    if (param->kind != PARAM_CATEGORY && param->context &&
        !(param->low < param->high && isfinite(param->low) && isfinite(param->high)))
        return 0; /* nothing has shown its range yet */
    double choices = param_choices(param);
    return param->kind == PARAM_CATEGORY || (choices && choices <= GRID) ? (int)choices : GRID;
}

/* The part of a number's unit axis that the constraints leave it, going by the sample. */
static void find_reach(const EffectSweep *sweep, int index, double *low, double *high) {
    static const double NEAR_END = 0.1;
    double least = 1, most = 0;
    for (int s = 0;
         sweep->constraints && !sweep->space->params[index].context && s < sweep->sample_count;
         s++) {
        double value = sweep->sample[s * sweep->space->count + index];
        double unit = isnan(value) ? NAN : param_to_unit(&sweep->space->params[index], value);
        least = fmin(least, unit);
        most = fmax(most, unit);
    }
    double near = least < most ? NEAR_END * (most - least) : INFINITY;
    *low = least < near ? 0 : least;
    *high = 1 - most < near ? 1 : most;
}

static Effect effect_with_grid(const EffectSweep *sweep, int index) {
    const Param *param = &sweep->space->params[index];
    int size = grid_size(param);
    bool listed = size == param_choices(param);
    Effect effect = {.param = index,
                     .values = allocate(size, sizeof(double)),
                     .means = allocate(size, sizeof(double))};
    double low = 0, high = 1;
    if (!listed)
        find_reach(sweep, index, &low, &high);
    for (int i = 0; i < size; i++) {
        double unit = low + (high - low) * i / (GRID - 1);
        double value =
            listed ? param_choice(param, i) : param_snap(param, param_from_unit(param, unit));
        if (!i || value != effect.values[effect.count - 1])
            effect.values[effect.count++] = value;
    }
    return effect;
}

/* The predictions of one parameter's sweep: a row for each of the sample's points, a column for
 * each value of the grid, and a cell wherever that move can be run. */
typedef struct {
    int count, rows;
    int *row, *column;
    double *points, *means;
} SweepCells;

static void place_cells(const EffectSweep *sweep, const Effect *effect, SweepCells *cells) {
    int width = sweep->space->count;
    cells->count = cells->rows = 0;
    for (int s = 0; s < min_int(sweep->rows, sweep->sample_count); s++) {
        const double *start = sweep->sample + s * width;
        if (isnan(start[effect->param]))
            continue;
        for (int g = 0; g < effect->count; g++) {
            double *point =
                memcpy(cells->points + (size_t)cells->count * width, start, width * sizeof *point);
            cells->row[cells->count] = cells->rows;
            cells->column[cells->count] = g;
            cells->count += probe_move(sweep->space, sweep->constraints, point, effect->param,
                                       effect->values[g], effect->coupled);
        }
        cells->rows++;
    }
}

/* Sets means[k] to the mean, over the cells whose `by` is k, of the cell less less[other]. NAN
 * where there is no such cell. */
static void average(const SweepCells *cells, const int *by, int count, const int *other,
                    const double *less, double *means) {
    int sizes[MAX_LEVELS] = {0};
    for (int k = 0; k < count; k++)
        means[k] = NAN;
    for (int c = 0; c < cells->count; c++) {
        double value = cells->means[c] - less[other[c]], *mean = &means[by[c]];
        *mean = sizes[by[c]]++ ? *mean + (value - *mean) / sizes[by[c]] : value;
    }
}

/* The root of the summed variances of the rows. */
static double deviation_along_rows(const SweepCells *cells) {
    double norm = 0;
    for (int first = 0, end = 0; first < cells->count; first = end) {
        while (end < cells->count && cells->row[end] == cells->row[first])
            end++;
        norm = hypot(norm, deviation_of(cells->means + first, end - first));
    }
    return norm;
}

/* With every cell present, a column's mean. Where constraints leave some out, plain means would
 * compare different rows, so a cell is fitted as its row's part plus its column's. That fixes the
 * curve's shape, and it is placed within the values that were predicted. */
static void average_columns(const SweepCells *cells, Effect *effect) {
    double offsets[MOST_ROWS] = {0}, least = INFINITY, most = -INFINITY, over = 0, under = 0;
    average(cells, cells->column, effect->count, cells->row, offsets, effect->means);
    for (int i = 0; i < BACKFITS && cells->count < cells->rows * effect->count; i++) {
        average(cells, cells->row, cells->rows, cells->column, effect->means, offsets);
        average(cells, cells->column, effect->count, cells->row, offsets, effect->means);
    }
    for (int c = 0; c < cells->count; c++) {
        least = fmin(least, cells->means[c]);
        most = fmax(most, cells->means[c]);
    }
    int kept = 0;
    for (int g = 0; g < effect->count; g++) {
        over = fmax(over, effect->means[g] - most);
        under = fmax(under, least - effect->means[g]);
        effect->values[kept] = effect->values[g];
        effect->means[kept] = effect->means[g];
        kept += !isnan(effect->means[g]);
    }
    effect->count = kept;
    for (int g = 0; g < kept; g++)
        effect->means[g] = clamp(effect->means[g] + under - over, least, most) / SHRINK;
}

/* Whether a result, the study's own or a source's, is at that level. */
static bool is_tried(const EffectSweep *sweep, int index, double level) {
    const Study *study = model_study(sweep->model);
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (trial->point[index] == level && !trial->excluded &&
            !isnan(trial_result(&study->setup, trial, sweep->outcome, NULL)))
            return true;
    for (int s = 0; s < study->source_count; s++) {
        const SourceMap *map = sweep->sources[s];
        for (size_t row = 0; row < (size_t)map->count; row++)
            if (map->points[row * sweep->space->count + index] == level &&
                !isnan(map->values[row * study->setup.outcome_count + sweep->outcome]))
                return true;
    }
    return false;
}

static void find_peak(const EffectSweep *sweep, Effect *effect) {
    const Outcome *goal = &model_study(sweep->model)->setup.outcomes[sweep->outcome];
    const Param *param = &sweep->space->params[effect->param];
    double most = -INFINITY;
    effect->unknown = allocate(effect->count, sizeof *effect->unknown);
    for (int g = 0; g < effect->count; g++) {
        double merit = outcome_merit(goal, effect->means[g]), value = effect->values[g];
        effect->unknown[g] = param->kind == PARAM_CATEGORY && !goal->formula &&
                             !param->levels[(int)value].descriptors &&
                             !is_tried(sweep, effect->param, value);
        if (merit > most && !effect->unknown[g]) {
            most = merit;
            effect->peak = g;
        }
    }
}

/* Leaves in `share` the deviation that the parameter causes. */
static void sweep_one(const EffectSweep *sweep, Effect *effect) {
    size_t room = (size_t)sweep->rows * effect->count;
    SweepCells cells = {.row = allocate(2 * room, sizeof(int)),
                        .means = allocate(room, (1 + sweep->space->count) * sizeof(double))};
    cells.column = cells.row + room;
    cells.points = cells.means + room;
    place_cells(sweep, effect, &cells);
    effect->coupled = sweep->constraints && cells.count <= cells.rows;
    if (effect->coupled)
        place_cells(sweep, effect, &cells);
    if (cells.count)
        model_means(sweep->model, sweep->outcome, cells.points, cells.count, cells.means);
    int kept = 0; /* A formula may give no number at some settings. */
    for (int c = 0; c < cells.count; c++) {
        cells.row[kept] = cells.row[c];
        cells.column[kept] = cells.column[c];
        cells.means[kept] = SHRINK * cells.means[c];
        kept += !isnan(cells.means[kept]);
    }
    cells.count = kept;
    effect->share = deviation_along_rows(&cells);
    average_columns(&cells, effect);
    find_peak(sweep, effect);
    free(cells.row);
    free(cells.means);
}

static int by_share(const void *a, const void *b) {
    const Effect *left = a, *right = b;
    return left->share != right->share ? (left->share < right->share ? 1 : -1)
                                       : left->param - right->param;
}

static void effect_free(Effect *effect) {
    free(effect->values);
    free(effect->means);
    free(effect->low);
    free(effect->high);
    free(effect->unknown);
}

Importance insight_importance(const Model *model, int outcome) {
    const Study *study = model_study(model);
    const Setup *setup = &study->setup;
    EffectSweep sweep = {.model = model, .outcome = outcome, .space = &setup->space};
    sweep.constraints = setup->constraint_count ? constraints_new(setup, &(Error){0}) : NULL;
    sweep.sample = probe_sample(setup, sweep.constraints ? SAMPLE : MOST_ROWS, &sweep.sample_count);
    sweep.sources = allocate(study->source_count, sizeof(SourceMap *));
    for (int s = 0; s < study->source_count; s++)
        sweep.sources[s] = source_map(setup, study->sources[s].study);
    int grids = 1;
    for (int i = 0; i < setup->space.count; i++)
        grids += grid_size(&setup->space.params[i]);
    sweep.rows = clamp_int(SWEEP_POINTS / grids, LEAST_ROWS, MOST_ROWS);
    Importance importance = {.items = allocate(setup->space.count, sizeof(Effect))};
    double norm = 0;
    for (int i = 0; i < setup->space.count; i++) {
        Effect effect = effect_with_grid(&sweep, i);
        if (effect.count > 1)
            sweep_one(&sweep, &effect);
        norm = hypot(norm, effect.share);
        if (effect.count > 1)
            importance.items[importance.count++] = effect;
        else
            effect_free(&effect);
    }
    for (Effect *effect = importance.items; effect < importance.items + importance.count; effect++)
        effect->share = norm > 0 ? square(effect->share / norm) : 1.0 / importance.count;
    qsort(importance.items, importance.count, sizeof(Effect), by_share);
    for (int s = 0; s < study->source_count; s++)
        source_map_free(sweep.sources[s]);
    free(sweep.sources);
    free(sweep.sample);
    constraints_free(sweep.constraints);
    return importance;
}

void importance_free(Importance *importance) {
    for (int i = 0; i < importance->count; i++)
        effect_free(&importance->items[i]);
    free(importance->items);
    *importance = (Importance){0};
}

double effect_at(const Effect *effect, const Param *param, double value) {
    int above = 0;
    while (above < effect->count && !(effect->values[above] >= value))
        above++;
    if (above < effect->count && effect->values[above] == value)
        return effect->means[above];
    if (!above || above == effect->count || param->kind == PARAM_CATEGORY)
        return NAN;
    double from = param_to_unit(param, effect->values[above - 1]);
    double share =
        (param_to_unit(param, value) - from) / (param_to_unit(param, effect->values[above]) - from);
    return (1 - share) * effect->means[above - 1] + share * effect->means[above];
}

double effect_near(const Effect *effect, const Param *param, double value) {
    if (param->kind != PARAM_CATEGORY)
        value = clamp(value, effect->values[0], effect->values[effect->count - 1]);
    return effect_at(effect, param, value);
}
