#include "ui/present/maps/table.h"

#include "core/domain/results.h"
#include "core/surrogate/extremes.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRETCHES = 4 };

int table_levels(const Param *param) {
    Axis axis = axis_of_param(param);
    return axis_has_cells(&axis) ? (int)(axis.high + 0.5) : STRETCHES;
}

int table_level(const Param *param, double value) {
    Axis axis = axis_of_param(param);
    double share = axis_share(&axis, axis_place(&axis, value));
    int count = table_levels(param);
    return share >= 0 && share <= 1 ? min_int((int)(share * count), count - 1) : -1;
}

double table_setting(const Param *param, int level) {
    Axis axis = axis_of_param(param);
    double place = axis_value(&axis, (level + 0.5) / table_levels(param));
    return axis_has_cells(&axis) ? axis_setting(&axis, place)
                                 : param_snap(param, round_digits(place, 4));
}

Phrase table_level_text(const Param *param, int level) {
    Axis axis = axis_of_param(param);
    if (axis_has_cells(&axis))
        return phrase_of("%s", axis_cell_text(&axis, level, &(Numeral){0}));
    double from = axis_value(&axis, (double)level / STRETCHES),
           to = axis_value(&axis, (level + 1.0) / STRETCHES);
    return phrase_of("%s..%s", number_on_scale(from, to - from).text,
                     number_on_scale(to, to - from).text);
}

/* Finds a category's level at once, as there may be many levels and very many candidates. */
typedef struct {
    const Param *param; /* NULL for a single column */
    int index;
    int of_label[MAX_LEVELS];
} LevelIndex;

static void index_levels(LevelIndex *levels, const Space *space, int index) {
    levels->index = index;
    levels->param = index < 0 ? NULL : &space->params[index];
    if (!levels->param || levels->param->kind != PARAM_CATEGORY)
        return;
    for (int i = 0, offered = 0; i < levels->param->count; i++)
        levels->of_label[i] = levels->param->levels[i].retired ? -1 : offered++;
}

static int level_of(const LevelIndex *levels, const double *point) {
    if (!levels->param)
        return 0;
    double value = point[levels->index];
    if (isnan(value))
        return -1;
    return levels->param->kind == PARAM_CATEGORY ? levels->of_label[(int)value]
                                                 : table_level(levels->param, value);
}

static LevelCell *cell_of(const LevelTable *table, const LevelIndex axes[2], const double *point) {
    int column = level_of(&axes[0], point), row = level_of(&axes[1], point);
    return column < 0 || row < 0 ? NULL : &table->cells[row * table->columns + column];
}

/* A context on an axis is one of the things compared. */
static bool is_in_context(const LevelTable *table, const double *point) {
    const Space *space = &table->study->setup.space;
    double moved[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        moved[i] = space->params[i].context && (i == table->across || i == table->up)
                       ? space->params[i].now
                       : point[i];
    return point_in_context(space, moved);
}

static void count_trials(LevelTable *table, const LevelIndex axes[2]) {
    const Study *study = table->study;
    Extremes extremes = extremes_find(study, table->outcome);
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        LevelCell *cell = cell_of(table, axes, trial->point);
        if (!cell || trial->excluded || trial->status == TRIAL_DROPPED ||
            !is_in_context(table, trial->point))
            continue;
        double value = trial->values[table->outcome];
        if (trial->status == TRIAL_PENDING || result_awaited(&study->setup, trial, table->outcome))
            cell->pending++;
        else if (isnan(value) || extremes_flag(&extremes, value) == VALUE_PENALTY)
            cell->failed++;
        else if (cell->results++)
            cell->mean += value / cell->results - cell->mean / cell->results;
        else
            cell->mean = value;
    }
}

/* Whether one axis's parameter is ruled out by the other's level. */
static bool is_switched_off(const LevelTable *table, int column, int row) {
    const Space *space = &table->study->setup.space;
    int params[] = {table->across, table->up}, levels[] = {column, row};
    for (int k = 0; table->across >= 0 && k < 2; k++) {
        const Param *param = &space->params[params[k]], *other = &space->params[params[!k]];
        bool applies = !param->when_count || param->parent != params[!k];
        for (int i = 0; !applies && i < param->when_count; i++)
            applies = table_level(other, param->when[i]) == levels[!k];
        if (!applies)
            return true;
    }
    return false;
}

LevelTable level_table_of(const Study *study, const SliceSpec *cut) {
    const Setup *setup = &study->setup;
    LevelTable table = {.study = study,
                        .across = cut->up < 0 ? -1 : cut->across,
                        .up = cut->up < 0 ? cut->across : cut->up,
                        .outcome = cut->outcome};
    LevelIndex axes[2];
    index_levels(&axes[0], &setup->space, table.across);
    index_levels(&axes[1], &setup->space, table.up);
    table.columns = axes[0].param ? table_levels(axes[0].param) : 1;
    table.rows = table_levels(&setup->space.params[table.up]);
    table.cells = allocate((size_t)table.rows * table.columns, sizeof *table.cells);
    for (int i = 0; i < table.rows * table.columns; i++)
        table.cells[i] =
            (LevelCell){.mean = NAN,
                        .offered = !setup->candidate_count &&
                                   !is_switched_off(&table, i % table.columns, i / table.columns)};
    for (size_t i = 0; i < (size_t)setup->candidate_count; i++) {
        LevelCell *cell = cell_of(&table, axes, setup->candidates + i * setup->space.count);
        if (cell)
            cell->offered = true;
    }
    count_trials(&table, axes);
    for (const LevelCell *cell = table.cells;
         cell < table.cells + (size_t)table.rows * table.columns; cell++)
        table.untried += cell->offered && !cell->results && !cell->pending && !cell->failed;
    return table;
}

void level_table_free(LevelTable *table) {
    free(table->cells);
    *table = (LevelTable){0};
}

static int level_at(const LevelTable *table, int param, const double *point) {
    return param < 0 ? 0 : table_level(&table->study->setup.space.params[param], point[param]);
}

/* It turns whole pages, so that the cells do not move at every step. */
static int first_shown(int level, int shown, int count) {
    return min_int(max_int(level, 0) / shown * shown, count - shown);
}

TableWindow level_table_window(const LevelTable *table, const double *point, int columns,
                               int rows) {
    columns = clamp_int(columns, 1, min_int(table->columns, MAX_TICKS - 1));
    rows = clamp_int(rows, 1, min_int(table->rows, MAX_TICKS - 1));
    return (TableWindow){
        .column = first_shown(level_at(table, table->across, point), columns, table->columns),
        .row = first_shown(level_at(table, table->up, point), rows, table->rows),
        .columns = columns,
        .rows = rows};
}

static Phrase cell_text(const LevelCell *cell, double range, bool brief) {
    if (!cell->results)
        return phrase_of("%s", cell->pending   ? "○"
                               : cell->failed  ? "×"
                               : cell->offered ? "·"
                                               : "╱");
    Phrase text = phrase_of("%s", number_within(cell->mean, range / (brief ? 20 : 50)).text);
    if (!brief)
        phrase_add(&text, " (%d)", cell->results);
    return text;
}

static Chart *empty_table(const LevelTable *table, TableWindow window) {
    const Param *params = table->study->setup.space.params;
    Phrase texts[2 * MAX_TICKS];
    const char *labels[2 * MAX_TICKS];
    for (int i = 0; i < window.columns + window.rows; i++) {
        texts[i] = i >= window.columns
                       ? table_level_text(&params[table->up], window.row + i - window.columns)
                   : table->across < 0
                       ? phrase_of("mean")
                       : table_level_text(&params[table->across], window.column + i);
        labels[i] = texts[i].text;
    }
    Axis x = axis_of_labels(labels, window.columns),
         y = axis_of_labels(labels + window.columns, window.rows);
    x.name = table->across < 0 ? "" : params[table->across].name;
    y.name = params[table->up].name;
    return chart_new(x, y);
}

Chart *level_table_chart(const LevelTable *table, TableWindow window, const double *marked,
                         bool brief) {
    const Outcome *outcome = &table->study->setup.outcomes[table->outcome];
    Chart *chart = empty_table(table, window);
    Axis scale = axis_empty(false);
    for (int i = 0; i < table->rows * table->columns; i++)
        axis_include(&scale, table->cells[i].mean);
    scale = axis_padded(scale, 0);
    scale.name = outcome->name;
    double *means = allocate((size_t)window.rows * window.columns, sizeof *means);
    int marked_column = marked ? level_at(table, table->across, marked) : -1,
        marked_row = marked ? level_at(table, table->up, marked) : -1;
    for (int i = 0; i < window.rows * window.columns; i++) {
        int x = i % window.columns, y = i / window.columns;
        int column = window.column + x, row = window.row + y;
        const LevelCell *cell = &table->cells[row * table->columns + column];
        bool lit = column == marked_column && row == marked_row;
        Phrase text = cell_text(cell, scale.high - scale.low, brief);
        means[i] = cell->mean;
        chart_text(chart,
                   PEN(.ink = lit             ? INK_STRONG
                              : cell->results ? INK_TEXT
                              : cell->pending ? INK_WARN
                              : cell->failed  ? INK_BAD
                                              : INK_FAINT,
                       .label = lit ? phrase_of("[%s]", text.text).text : text.text, .strong = lit),
                   x, y);
    }
    chart_map(chart, &(Heatmap){.values = means,
                                .columns = window.columns,
                                .rows = window.rows,
                                .scale = scale,
                                .ramp = RAMP_VALUE,
                                .reversed = outcome->goal == GOAL_MINIMIZE,
                                .no_hatching = true,
                                .no_colour_bar = true});
    free(means);
    return chart;
}
