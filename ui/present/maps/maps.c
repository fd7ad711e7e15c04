#include "ui/present/maps/maps.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/chart/svg_chart.h"
#include "ui/present/maps/choice.h"
#include "ui/present/maps/effects.h"
#include "ui/present/maps/layer_chart.h"
#include "ui/present/maps/parallel.h"
#include "ui/present/maps/table.h"

#include <math.h>
#include <stdlib.h>

enum { WIDE = 720, NARROW = 300, MOST_MARKED = 400, MOST_PROFILES = 9 };

/* The pictures in the making. */
typedef struct {
    SharedModel model; /* borrowed, so it is never released for the last time */
    SliceSpec cut;
    int order[MAX_PARAMS + 1];
    const char *outcome;
    StudyMaps maps;
} Atlas;

static void add(Atlas *atlas, StudyMap map) {
    APPEND(atlas->maps.items, atlas->maps.count, map);
}

static Chart *prediction_chart(Atlas *atlas, const SliceSpec *cut, Phrase *caption) {
    Slice *slice = slice_new(&atlas->model, cut);
    slice_compute(slice, NULL);
    SliceLayer of = {.study = atlas->model.study, .cut = cut, .slice = slice, .layer = LAYER_MEAN};
    Axis scale = layer_scale(of);
    Chart *chart = layer_chart(of, scale);
    layer_paint(of, chart, scale, true);
    layer_mark_trials(of, chart, MOST_MARKED);
    layer_mark(of, chart, cut->through, PEN(.name = "recommended", .ink = INK_GOOD, .marker = L'★'),
               0);
    if (layer_is_veiled(of))
        phrase_add(caption, "It is grey where a result would probably be out of spec. ");
    slice_free(slice);
    return chart;
}

static void add_slice(Atlas *atlas) {
    const SliceSpec *cut = &atlas->cut;
    const Setup *setup = &atlas->model.study->setup;
    Phrase caption = {0};
    for (int i = 0, held = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        if (!cut_has_axis(cut, i) && param_applies(&setup->space, i, cut->through))
            phrase_add(&caption, "%s%s=%s", held++ ? ", " : "At ", param->name,
                       setting_text(param, cut->through[i], 3, &(Numeral){0}));
    }
    phrase_add(&caption, "%s", *caption.text ? ". " : "");
    Axis wanted = specified_range(&setup->outcomes[cut->outcome]);
    if (cut->up >= 0 && wanted.low < wanted.high)
        phrase_add(&caption, "It is bright where %s is %s. ", atlas->outcome,
                   range_phrase(wanted.low, wanted.high).text);
    Chart *chart = prediction_chart(atlas, cut, &caption);
    add(atlas, (StudyMap){.title = phrase_of("Predicted %s", atlas->outcome),
                          .caption = caption,
                          .chart = chart,
                          .width = WIDE,
                          .height = cut->up < 0 ? 320 : 480,
                          .options = SVG_LEGEND});
}

static void add_profiles(Atlas *atlas) {
    const Space *space = &atlas->model.study->setup.space;
    Chart *charts[MOST_PROFILES];
    SliceSpec cut = atlas->cut;
    cut.samples = PLANE_SAMPLES;
    int count = 0;
    for (const int *i = atlas->order; *i >= 0 && count < MOST_PROFILES; i++) {
        if (!param_applies(space, *i, cut.through))
            continue;
        cut.across = *i;
        charts[count] = prediction_chart(atlas, &cut, &(Phrase){0});
        add(atlas,
            (StudyMap){.title = phrase_of("%s along %s", atlas->outcome, space->params[*i].name),
                       .chart = charts[count++],
                       .width = NARROW,
                       .height = 220});
    }
    charts_share_y(charts, count);
}

static void add_table(Atlas *atlas) {
    enum { MOST_COLUMNS = 8, ROW = 24 };
    LevelTable table = level_table_of(atlas->model.study, &atlas->cut);
    TableWindow window = level_table_window(&table, atlas->cut.through, MOST_COLUMNS, table.rows);
    Phrase caption = phrase_of("Each cell is the mean of its results, with their number in "
                               "brackets, whatever the other settings. · is untried.");
    if (window.columns * window.rows < table.columns * table.rows)
        phrase_add(&caption, " Not all levels are shown.");
    add(atlas, (StudyMap){.title = phrase_of("Measured %s", atlas->outcome),
                          .caption = caption,
                          .chart = level_table_chart(&table, window, NULL, false),
                          .width = WIDE,
                          .height = max_int(window.rows * ROW, 100) + 70});
    level_table_free(&table);
}

static void add_effects(Atlas *atlas, const Importance *importance) {
    enum { ROW = 18 };
    LevelEffects effects = level_effects(atlas->model.fitted, atlas->cut.outcome, importance);
    int rows = level_effects_rows(&effects);
    if (rows)
        add(atlas,
            (StudyMap){
                .title = phrase_of("Effects on %s", atlas->outcome),
                .caption = phrase_of(
                    "The prediction at each level, averaged over the "
                    "other parameters, with its central 90%%. The recommended levels stand out."),
                .chart = level_effects_chart(&effects, &atlas->model.study->setup, rows,
                                             atlas->cut.through),
                .width = WIDE,
                .height = rows * ROW + 50});
    level_effects_free(&effects);
}

static void add_parallel(Atlas *atlas) {
    const Study *study = atlas->model.study;
    ParallelLines lines = parallel_lines(study, atlas->cut.outcome, 150);
    ParallelLook look = {
        .outcome = atlas->cut.outcome, .order = atlas->order, .most_axes = 9, .margin = 0.08};
    if (lines.count)
        add(atlas,
            (StudyMap){.title = phrase_of("Settings and results"),
                       .caption = phrase_of("A line for each of %d trials; the best are green. "
                                            "The better end of an outcome is at the top.",
                                            lines.count),
                       .chart = parallel_chart(study, &lines, look),
                       .width = WIDE,
                       .height = 340});
    free(lines.items);
}

StudyMaps study_maps(const Model *model, int outcome, const double *through,
                     const Importance *importance) {
    const Setup *setup = &model_study(model)->setup;
    Atlas atlas = {.model = {.study = (Study *)model_study(model),
                             .fitted = (Model *)model,
                             .snapshot = model_snapshot(model),
                             .holders = 1},
                   .cut.outcome = outcome,
                   .outcome = setup->outcomes[outcome].name};
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        atlas.cut.through[i] = param->context                  ? param->now
                               : through && !isnan(through[i]) ? through[i]
                                                               : param_at(param, 0.5);
    }
    params_by_importance(&setup->space, importance, atlas.order);
    MapChoice choice = map_choice(setup);
    MapKind kind = setup->epochs ? MAP_PROFILES : choice.kinds[0];
    map_axes(kind, &setup->space, &choice.mixture, atlas.order, &atlas.cut);
    bool held[MAX_PARAMS] = {0};
    mixture_balance(&choice.mixture, &setup->space, held, atlas.cut.through);
    bool modelled = atlas.model.snapshot && !model_unready(model, outcome);
    if (kind == MAP_TABLE)
        add_table(&atlas);
    if (kind == MAP_TABLE && modelled && importance)
        add_effects(&atlas, importance);
    if (kind == MAP_PROFILES && modelled)
        add_profiles(&atlas);
    if (kind == MAP_PROFILES)
        add_parallel(&atlas);
    if ((kind == MAP_SLICE || kind == MAP_TERNARY) && modelled)
        add_slice(&atlas);
    return atlas.maps;
}

void study_maps_free(StudyMaps *maps) {
    for (int i = 0; i < maps->count; i++)
        chart_free(maps->items[i].chart);
    free(maps->items);
    *maps = (StudyMaps){0};
}
