#include "ui/tui/export.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/export/output.h"
#include "ui/present/chart/csv.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/grid_svg.h"

#include <ctype.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* In cells: the least in which every view shows all its panels, and the size of one panel alone. */
enum { VIEW_WIDTH = 160, VIEW_HEIGHT = 45, PANEL_WIDTH = 92, PANEL_HEIGHT = 27 };

static bool ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, ending);
}

bool export_check_name(const char *path, Error *error) {
    return ends_in(path, ".svg") || ends_in(path, ".csv") ||
           fail_usage(error, "%s must end in .svg for a picture, or .csv for its numbers", path);
}

/* Returns how many charts there are. */
static int record_at(App *app, int width, int height, Rect layout) {
    Canvas canvas = grid_reset(&app->grid, width, height);
    app->grid.recording = true;
    app_draw_view(app, canvas, layout.width, layout.height);
    return app->grid.plot_count;
}

/* A maximised panel is known by its place in the layout on screen, so that layout is kept. */
static void record(App *app) {
    Rect layout = app->body;
    if (!app->maximised) {
        layout.width = max_int(layout.width, VIEW_WIDTH);
        layout.height = max_int(layout.height, VIEW_HEIGHT);
    }
    if (!app->maximised)
        record_at(app, layout.width, layout.height, layout);
    else if (record_at(app, PANEL_WIDTH, PANEL_HEIGHT, layout) >
             2) /* Many charts need more room. */
        record_at(app, VIEW_WIDTH, VIEW_HEIGHT, layout);
}

static void settle(App *app) {
    for (app_update(app); jobs_state(app->jobs).kind; app_update(app))
        poll(&(struct pollfd){.fd = jobs_descriptor(app->jobs), .events = POLLIN}, 1, -1);
}

static bool show_tab(App *app, const char *name, Error *error) {
    const View *tabs[MAX_VIEWS];
    Phrase names = {0};
    for (int i = 0, count = app_tabs(app, tabs); i < count; i++) {
        if (!name || !strcasecmp(name, tabs[i]->name)) {
            app->view = tabs[i];
            return true;
        }
        phrase_add(&names, "%s%c%s", i ? ", " : "", tolower(*tabs[i]->name), tabs[i]->name + 1);
    }
    for (int i = 0, count = app_tabs(app, tabs); i < count; i++) {
        app->view = tabs[i];
        const char *page;
        for (int k = 0; tabs[i]->show_page && (page = tabs[i]->show_page(app, k)); k++) {
            if (!strcasecmp(name, page))
                return true;
            phrase_add(&names, ", %s", page);
        }
    }
    return fail_usage(error, "this study has no view named '%s'; it has %s", name, names.text);
}

static bool maximise(App *app, const char *title, Error *error) {
    record(app);
    const Grid *grid = &app->grid;
    Phrase titles = {0};
    for (int anywhere = 0; anywhere < 2; anywhere++)
        for (int i = 0; i < grid->panel_count; i++) {
            const char *found = strcasestr(grid->panels[i].title.text, title);
            if (found && (anywhere || found == grid->panels[i].title.text)) {
                app_maximise(app, i + 1);
                return true;
            }
            if (anywhere)
                phrase_join(&titles, grid->panels[i].title.text);
        }
    return fail_usage(error, "that view has no panel named '%s'; it has %s", title, titles.text);
}

bool export_prepare(App *app, const char *view, const char *panel, Error *error) {
    if (!show_tab(app, view, error))
        return false;
    app->body = (Rect){.width = VIEW_WIDTH, .height = VIEW_HEIGHT};
    if (app->view->begin)
        app->view->begin(app);
    settle(app);
    return !panel || maximise(app, panel, error);
}

static const char *title_at(const Grid *grid, Rect rect) {
    const PanelRecord *panel = grid_panel_at(grid, rect.x, rect.y);
    return panel ? panel->title.text : "";
}

static void write_csv(const Grid *grid, FILE *out) {
    csv_heading(out);
    for (const PlotRecord *plot = grid->plots; plot < grid->plots + grid->plot_count; plot++)
        csv_chart(out, title_at(grid, plot->whole), plot->chart);
    for (const ValueRecord *at = grid->values; at < grid->values + grid->value_count; at++)
        csv_value(out, title_at(grid, at->rect), at->series, at->item, at->value);
}

static void write_svg(const App *app, const Svg *svg) {
    const Study *study = app_study(app);
    const char *path = session_path(app->session);
    Phrase title = phrase_of("%s of %s", app->view->name,
                             path ? basename(path) : study->setup.problem ?: "a demo");
    Phrase facts = phrase_of("%s · %s", goal_phrase(&study->setup).text, count_phrase(study).text);
    Phrase context = context_phrase(&study->setup.space);
    if (*context.text)
        phrase_add(&facts, " · at %s", context.text);
    grid_write_svg(&app->grid, svg, title.text, app->maximised ? NULL : facts.text);
}

bool export_view(App *app, const char *path, Error *error) {
    bool numbers = ends_in(path, ".csv");
    Svg svg = {.theme = THEME_LIGHT};
    if (!export_check_name(path, error) || !check_not_study(path, error) ||
        !theme_from_environment(&svg.theme, error))
        return false;
    if (file_has_content(path) &&
        !file_starts_with(path, numbers ? "panel,series," : "<svg xmlns='"))
        return fail(error, "%s exists and is not a picture of cairn's; choose another name", path);
    Output output;
    if (!output_open(&output, path, error))
        return false;
    /* Views draw less for a poor terminal, which is no concern of a file's. */
    int colours = theme_colours();
    bool unicode = theme_unicode();
    theme_set(TRUE_COLOURS, true);
    record(app);
    theme_set(colours, unicode);
    svg.out = output.out;
    if (numbers)
        write_csv(&app->grid, output.out);
    else
        write_svg(app, &svg);
    return output_finish(&output, path, error);
}
