/* The panels for categories: what has been measured at each pair of levels, and their effects. */
#include "models/support/stats.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>

/* A panel's border and its row of ticks; and the widths of a cell with and without its count. */
enum { FRAME_ROWS = 3, CELL_WIDTH = 10, BRIEF_CELL_WIDTH = 6 };

static int even_height(int rows, int most, int most_each) {
    int each = clamp_int((most - FRAME_ROWS) / max_int(rows, 1), 1, most_each);
    return min_int(each * rows + FRAME_ROWS, most);
}

static int table_rows(const App *app, const Surfaces *surfaces) {
    const SliceSpec *cut = &surfaces->cut;
    const Param *down = &app_study(app)->setup.space.params[cut->up < 0 ? cut->across : cut->up];
    return min_int(table_levels(down), MAX_TICKS - 1);
}

int table_height(const App *app, const Surfaces *surfaces, int most) {
    return even_height(table_rows(app, surfaces), most, 5);
}

int table_least_height(const App *app, const Surfaces *surfaces) {
    return table_rows(app, surfaces) + FRAME_ROWS;
}

static const LevelTable *usable_table(const App *app, const Surfaces *surfaces) {
    const Slice *slice = surfaces->slice;
    return surfaces->sheets.tabled && model_suits(slice->model, app_study(app)) &&
                   cut_same_axes(&slice->cut, &surfaces->cut) && slice->cut.outcome == app->outcome
               ? &surfaces->sheets.table
               : NULL;
}

static void record_counts(Canvas inside, const LevelTable *table) {
    const Param *params = table->study->setup.space.params;
    for (int i = 0; i < table->rows * table->columns; i++) {
        Phrase item = table_level_text(&params[table->up], i / table->columns);
        if (table->across >= 0)
            phrase_add(&item, ", %s",
                       table_level_text(&params[table->across], i % table->columns).text);
        if (table->cells[i].offered || table->cells[i].results)
            canvas_value(inside, "results", item.text, table->cells[i].results);
    }
}

static int label_width(const LevelTable *table) {
    int widest = 0;
    for (int row = 0; row < table->rows; row++)
        widest = max_int(
            widest,
            text_width(table_level_text(&table->study->setup.space.params[table->up], row).text));
    return widest + 1;
}

void draw_table(const App *app, Surfaces *surfaces, Canvas canvas) {
    const Setup *setup = &app_study(app)->setup;
    const LevelTable *table = usable_table(app, surfaces);
    Canvas inside =
        panel_draw(&canvas, INK_STRONG, "Measured %s", setup->outcomes[app->outcome].name);
    if (!table)
        return;
    const double *cursor = surfaces->cut.through;
    int width = inside.width - min_int(label_width(table), inside.width / 2 + 1);
    TableWindow window =
        level_table_window(table, cursor, width / BRIEF_CELL_WIDTH, inside.height - 1);
    bool brief = width / window.columns < CELL_WIDTH;
    surfaces->table_window = window;
    surfaces->table_plot =
        plot_chart(inside, level_table_chart(table, window, cursor, brief), LABEL_BOTH);
    Phrase badge = phrase_of("%s", brief ? "" : "mean (results)");
    if (table->untried)
        phrase_add(&badge, "%s· %d untried", brief ? "" : " ", table->untried);
    if (*badge.text)
        panel_badge(canvas, STYLE(INK_DIM), badge.text);
    Phrase caption = {0};
    for (int up = table->across < 0; up < 2; up++) {
        int shown = up ? window.rows : window.columns, all = up ? table->rows : table->columns;
        phrase_add(&caption, "%s%s ", *caption.text ? " · " : "",
                   setup->space.params[up ? table->up : table->across].name);
        if (shown < all)
            phrase_add(&caption, "(%d of %d) ", shown, all);
        phrase_add(&caption, up ? "↑" : "→");
    }
    if (!canvas.grid->recording || window.rows * window.columns < table->rows * table->columns)
        panel_caption(canvas, STYLE(INK_DIM), caption.text);
    if (canvas.grid->recording)
        record_counts(inside, table);
}

static const LevelEffects *usable_effects(const App *app, const Surfaces *surfaces) {
    const ParamRanking *ranking = &surfaces->ranking;
    return ranking->effects.count && ranking->outcome == app->outcome &&
                   model_suits(ranking->model, app_study(app)) && app->model &&
                   model_suits(app->model, app_study(app)) &&
                   !model_unready(app->model->fitted, app->outcome)
               ? &ranking->effects
               : NULL;
}

int effects_height(const App *app, const Surfaces *surfaces, int most) {
    const LevelEffects *effects = usable_effects(app, surfaces);
    return effects ? even_height(level_effects_rows(effects), most, 2) : most;
}

void draw_effects(const App *app, const Surfaces *surfaces, Canvas canvas) {
    const Setup *setup = &app_study(app)->setup;
    const LevelEffects *effects = usable_effects(app, surfaces);
    Canvas inside =
        panel_draw(&canvas, INK_MODEL, "Effects on %s", setup->outcomes[app->outcome].name);
    if (!effects) {
        draw_notice(inside, "comes with the model");
        return;
    }
    if (canvas.grid->recording)
        panel_badge(canvas, STYLE(INK_DIM), "with the central 90%");
    else
        panel_caption(canvas, STYLE(INK_DIM), "average prediction, central 90%");
    Chart *chart = level_effects_chart(effects, setup, inside.height - 1, surfaces->cut.through);
    cut_bottom(&inside,
               (inside.height - 1) % max_int((int)(chart->y.high + 0.5), 1)); /* even rows */
    plot_chart(inside, chart, LABEL_BOTH);
}
