#include "ui/present/maps/effects.h"

#include "core/insight/effect_range.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = MAX_TICKS - 1, FEWEST_LEVELS = 2 };

/* Only those that a chart has room for get their error bars. */
static ParamEffects sorted_levels(const Model *model, int outcome, const Effect *effect) {
    const Outcome *goal = &model_study(model)->setup.outcomes[outcome];
    double *merits = allocate(effect->count, sizeof *merits);
    int *order = allocate(effect->count, sizeof *order);
    for (int g = 0; g < effect->count; g++)
        merits[g] = effect->unknown[g] ? -INFINITY : outcome_merit(goal, effect->means[g]);
    order_descending(merits, effect->count, order);
    double values[MOST_ROWS], means[MOST_ROWS], low[MOST_ROWS], high[MOST_ROWS];
    bool unknown[MOST_ROWS];
    Effect best = *effect;
    best.count = min_int(effect->count, MOST_ROWS);
    best.values = values;
    best.means = means;
    best.unknown = unknown;
    for (int n = 0; n < best.count; n++) {
        values[n] = effect->values[order[n]];
        means[n] = effect->means[order[n]];
        unknown[n] = effect->unknown[order[n]];
    }
    effect_ranges(model, outcome, &best, low, high);
    ParamEffects sorted = {.param = effect->param, .share = effect->share};
    for (int n = 0; n < effect->count; n++)
        APPEND(sorted.levels, sorted.count,
               (LevelEffect){.value = effect->values[order[n]],
                             .mean = effect->means[order[n]],
                             .low = n < best.count ? low[n] : NAN,
                             .high = n < best.count ? high[n] : NAN,
                             .unknown = effect->unknown[order[n]]});
    free(order);
    free(merits);
    return sorted;
}

LevelEffects level_effects(const Model *model, int outcome, const Importance *importance) {
    LevelEffects effects = {.outcome = outcome};
    for (int i = 0; i < importance->count && effects.count < MOST_ROWS / (1 + FEWEST_LEVELS); i++) {
        const Effect *effect = &importance->items[i];
        Axis axis = axis_of_param(&model_study(model)->setup.space.params[effect->param]);
        if (axis_has_cells(&axis))
            APPEND(effects.params, effects.count, sorted_levels(model, outcome, effect));
    }
    return effects;
}

void level_effects_free(LevelEffects *effects) {
    for (int i = 0; i < effects->count; i++)
        free(effects->params[i].levels);
    free(effects->params);
    *effects = (LevelEffects){0};
}

int level_effects_rows(const LevelEffects *effects) {
    int rows = 0;
    for (int i = 0; i < effects->count; i++)
        rows += 1 + effects->params[i].count;
    return min_int(rows, MOST_ROWS);
}

/* Fills shown[effects->count] with each parameter's levels. Each in turn takes what it needs, but
 * leaves the later ones their share of the rows by importance. Returns the rows in all. */
static int share_rows(const LevelEffects *effects, int rows, int *shown) {
    int left = rows = min_int(rows, MOST_ROWS);
    for (int i = 0; i < effects->count; i++) {
        int kept = 0;
        for (int k = i + 1; k < effects->count; k++) {
            int due = min_int((int)(effects->params[k].share * rows), 1 + effects->params[k].count);
            kept += due > FEWEST_LEVELS ? due : 0;
        }
        shown[i] = min_int(effects->params[i].count, left - kept - 1);
        shown[i] = shown[i] < FEWEST_LEVELS ? 0 : shown[i];
        left -= shown[i] + (shown[i] > 0);
    }
    return rows - left;
}

static Chart *empty_chart(const LevelEffects *effects, const Setup *setup, const int *shown,
                          int rows) {
    const Outcome *outcome = &setup->outcomes[effects->outcome];
    Phrase texts[MOST_ROWS] = {0};
    const char *labels[MOST_ROWS];
    Axis x = axis_empty(false);
    for (int i = 0, row = rows; i < effects->count; i++) {
        const ParamEffects *of = &effects->params[i];
        row -= shown[i] > 0;
        for (const LevelEffect *level = of->levels; level < of->levels + shown[i]; level++) {
            texts[--row] = phrase_of(
                "%s", param_write(&setup->space.params[of->param], level->value, &(Numeral){0}));
            axis_include(&x, level->mean);
            axis_include(&x, level->low);
            axis_include(&x, level->high);
        }
    }
    for (int row = 0; row < rows; row++)
        labels[row] = texts[row].text;
    x = axis_limited(axis_padded(x, 0.03), outcome);
    x.name = outcome->name;
    Axis y = axis_of_labels(labels, rows);
    y.name = "";
    return chart_new(x, y);
}

static void draw_level(Chart *chart, const char *param, const LevelEffect *level, int row,
                       bool marked) {
    if (level->unknown) {
        chart_text(chart, PEN(.ink = INK_FAINT, .label = "untried", .flush = true), chart->x.low,
                   row);
        return;
    }
    if (!isnan(level->low + level->high))
        chart_span(chart,
                   PEN(.name = phrase_of("%s, central 90%%", param).text, .ink = INK_MODEL,
                       .wash = WASH_DEEP, .marker = L'━', .no_key = true),
                   row, level->low, level->high);
    chart_point(
        chart,
        PEN(.name = param, .ink = marked ? INK_STRONG : INK_MODEL, .marker = L'●', .no_key = true),
        level->mean, row, 0);
}

Chart *level_effects_chart(const LevelEffects *effects, const Setup *setup, int rows,
                           const double *marked) {
    int shown[MOST_ROWS] = {0}, row = share_rows(effects, rows, shown);
    Chart *chart = empty_chart(effects, setup, shown, row);
    for (int i = 0; i < effects->count; i++) {
        const ParamEffects *of = &effects->params[i];
        const char *name = setup->space.params[of->param].name;
        Phrase heading = phrase_of("%s %.0f%%", name, 100 * of->share);
        if (!shown[i])
            continue;
        if (shown[i] < of->count)
            phrase_add(&heading, ", %d of %d", shown[i], of->count);
        chart_text(chart,
                   PEN(.ink = INK_TEXT, .label = heading.text, .strong = true, .flush = true),
                   chart->x.low, --row);
        for (const LevelEffect *level = of->levels; level < of->levels + shown[i]; level++)
            draw_level(chart, name, level, --row, marked && marked[of->param] == level->value);
    }
    chart_specification(chart, &setup->outcomes[effects->outcome], ALONG_X);
    return chart;
}
