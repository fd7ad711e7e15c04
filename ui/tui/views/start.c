/* The start screen: recent studies, a new one, and the demos, each with a picture. */
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/seed.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/demos.h"
#include "ui/tui/recent.h"
#include "ui/tui/views/curves/sample.h"
#include "ui/tui/views/story.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"

#include <string.h>

/* The rows are the recent studies, then FORMS, then the demos. */
typedef struct {
    bool loaded;
    Recent recent[MAX_RECENT];
    int recent_count;
    Listing listing;
    CurveSample sample;
    Story story;
} Start;

static const struct {
    const char *name, *about;
    void (*open)(App *app);
} FORMS[] = {
    {"New study…", "your own experiment, with results typed by hand", open_new_study_form},
    {"From a table…", "your own experiment, starting from old results", open_table_study_form},
    {"Open a file…", "a study that is not listed here", open_file_form},
    {"Formula…", "a function that you type", open_formula_form},
};

static int first_demo(const Start *start) {
    return start->recent_count + COUNT_OF(FORMS);
}

/* The drawn task that is selected, or NULL. */
static const CurveProblem *selected_curves(const Start *start) {
    int demo = start->listing.selected - first_demo(start);
    return demo >= 0 ? curve_problem_find(demo_problem(demo_at(demo).name)) : NULL;
}

static const JobKind SAMPLING = {
    .label = "drawing curves", .size = sizeof(CurveSample), .work = sample_compute};

static const JobKind TELLING = {.label = "searching", .size = sizeof(Story), .work = story_compute};

static void update(App *app, void *state) {
    Start *start = state;
    app->from_start = true;
    if (!start->loaded) {
        start->recent_count = recent_load(start->recent);
        jobs_start(app->jobs, &TELLING, &(Story){0}, &start->story);
    }
    start->loaded = true;
    start->listing.rows = first_demo(start) + demo_count();
    const CurveProblem *curves = selected_curves(start);
    if (curves && curves != start->sample.problem && !jobs_running(app->jobs, &SAMPLING))
        jobs_start(app->jobs, &SAMPLING, &(CurveSample){.problem = curves}, &start->sample);
}

static void release(void *state) {
    Start *start = state;
    recent_free(start->recent, start->recent_count);
}

static void fill(const void *context, int row, int column, Item *item) {
    const Start *start = context;
    int form = row - start->recent_count, demo = row - first_demo(start);
    if (column == 0)
        item_set(item, INK_FAINT, "%s",
                 demo == 0   ? "demos"
                 : form == 0 ? "start"
                 : row == 0  ? "recent"
                             : "");
    else if (demo >= 0)
        item_set(item, column == 1 ? INK_TEXT : INK_DIM, "%s",
                 column == 1 ? demo_at(demo).name : demo_at(demo).about);
    else if (form >= 0)
        item_set(item, column == 1 ? INK_ACCENT : INK_DIM, "%s",
                 column == 1 ? FORMS[form].name : FORMS[form].about);
    else if (column == 1)
        item_set(item, INK_STRONG, "%s", basename(start->recent[row].path));
    else
        item_set(item, INK_DIM, "%s · %s", age_phrase(start->recent[row].changed).text,
                 start->recent[row].summary);
}

static void draw_banner(Canvas canvas) {
    static const char *const STONES[] = {"      ▄▆▄", "    ▄▆▇▇▆▃", "   ▃▆▇▇▇▇▆▄", " ▄▆▇▇▇▇▇▇▆▃",
                                         "▃▆▇▇▇▇▇▇▇▇▇▆▄"};
    static const char *const LETTERS[] = {
        "              ▀            ", "▄▀▀▀▀  ▀▀▀▀▄ ▀█  █▄▀▀ █▄▀▀▄", "█     ▄▀▀▀▀█  █  █    █   █",
        " ▀▀▀▀  ▀▀▀▀▀ ▀▀▀ ▀    ▀   ▀"};
    static const char MOTTO[] = "optimisation, one visible step at a time";
    if (canvas.height < COUNT_OF(STONES) || !theme_unicode()) {
        draw_centred(canvas, canvas.height / 2 - 1, STYLE(INK_STRONG, 0, BOLD), "c a i r n");
        draw_centred(canvas, canvas.height / 2, STYLE(INK_DIM), MOTTO);
        return;
    }
    canvas = canvas_centre(canvas, 17 + text_width(MOTTO), COUNT_OF(STONES));
    for (int y = 0; y < COUNT_OF(STONES); y++)
        draw_text(canvas, 0, y, STYLE(ramp_ink(RAMP_VALUE, 0.9 - 0.17 * y)), STONES[y]);
    for (int y = 0; y < COUNT_OF(LETTERS); y++)
        draw_text(canvas, 17, y, STYLE(INK_STRONG), LETTERS[y]);
    draw_text(canvas, 17, COUNT_OF(LETTERS), STYLE(INK_DIM), MOTTO);
}

/* The problem over its first two parameters, with the others a third of the way along. */
static void draw_problem(const Problem *problem, Canvas canvas) {
    enum { SIDE = 96 };
    double values[SIDE * SIDE];
    Axis axes[2], scale = axis_empty(false);
    double point[MAX_PARAMS], across[SIDE];
    int rows = problem->dimensions > 1 ? SIDE : 1;
    for (int i = 0; i < max_int(problem->dimensions, 2); i++) {
        const double *bounds = problem->bounds[problem->cube || i >= problem->dimensions ? 0 : i];
        point[i] = (2 * bounds[0] + bounds[1]) / 3;
        if (i < 2)
            axes[i] = (Axis){bounds[0], bounds[1]};
    }
    for (int i = 0; i < rows * SIDE; i++) {
        point[0] = across[i % SIDE] = heatmap_sample(&axes[0], i % SIDE, SIDE);
        point[1] = heatmap_sample(&axes[1], i / SIDE, SIDE);
        axis_include(&scale, values[i] = problem->value(point, problem->dimensions));
    }
    Canvas inside = panel_draw(&canvas, INK_STRONG, "%s", problem->name);
    Plot plot =
        plot_axes(inside, axes[0], rows > 1 ? axes[1] : axis_padded(scale, 0.05), LABEL_BOTH);
    Heatmap map = {.values = values,
                   .columns = SIDE,
                   .rows = rows,
                   .scale = axis_padded(scale, 0),
                   .ramp = RAMP_VALUE,
                   .reversed = problem->goal == GOAL_MINIMIZE};
    if (rows > 1) {
        heatmap_balance(&map);
        chart_map(plot.chart, &map);
    } else {
        chart_line(plot.chart, PEN(.ink = INK_GOAL), across, values, SIDE);
    }
    panel_badge(canvas, STYLE(INK_DIM), phrase_of("%d-D", problem->dimensions).text);
}

static void draw_recent(const Recent *recent, Canvas canvas) {
    Canvas inside =
        canvas_inset(panel_draw(&canvas, INK_STRONG, "%s", basename(recent->path)), 1, 0);
    int y = draw_wrapped(inside, 0, STYLE(INK_TEXT), recent->summary);
    cut_top(&inside, draw_wrapped(inside, y, STYLE(INK_FAINT), recent->path) + 1);
    if (!recent->count) {
        draw_notice(inside, "It had no results when it was last on screen.");
        return;
    }
    Axis values = axis_empty(false);
    double trials[RECENT_RESULTS], best[RECENT_RESULTS];
    for (int i = 0; i < recent->count; i++) {
        trials[i] = recent->results[i].trial;
        best[i] = recent->results[i].best;
        axis_include(&values, recent->results[i].value);
        axis_include(&values, best[i]);
    }
    Chart *chart = chart_new((Axis){.high = trials[recent->count - 1] + 1, .whole = true},
                             axis_padded(values, 0.05));
    for (int i = 0; i < recent->count; i++)
        chart_point(chart, PEN(.ink = INK_FAINT, .marker = L'•'), trials[i],
                    recent->results[i].value, 0);
    chart_steps(
        chart,
        PEN(.ink = INK_GOOD, .strong = true, .label = value_numeral(best[recent->count - 1]).text),
        trials, best, recent->count);
    plot_chart(inside, chart, LABEL_BOTH);
    panel_caption(canvas, STYLE(INK_DIM), "the best so far, by trial");
}

static void draw_preview(const Start *start, Canvas canvas) {
    int row = start->listing.selected, demo = row - first_demo(start);
    const Problem *problem = demo >= 0 ? problem_find(demo_problem(demo_at(demo).name)) : NULL;
    if (problem)
        draw_problem(problem, canvas);
    else if (selected_curves(start))
        draw_sample(&start->sample, selected_curves(start), canvas);
    else if (row < start->recent_count)
        draw_recent(&start->recent[row], canvas);
    else
        draw_story(&start->story, canvas);
}

static void draw(App *app, void *state, Canvas canvas) {
    (void)app;
    enum { LIST_WIDTH = 80, LEAST_PREVIEW = 36, GUIDE_ROWS = 10 };
    Start *start = state;
    if (canvas.width >= LIST_WIDTH + LEAST_PREVIEW)
        draw_preview(start, cut_right(&canvas, canvas.width - LIST_WIDTH));
    /* The banner gives way before any kind of demo goes out of sight. */
    int spare = canvas.height - 2 - first_demo(start) - demo_highlights();
    int unused = canvas.height - 2 - start->listing.rows;
    bool guided = unused >= GUIDE_ROWS + 7;
    draw_banner(cut_top(&canvas, guided        ? unused - GUIDE_ROWS
                                 : unused >= 7 ? unused
                                 : spare >= 6  ? 6
                                               : 2));
    if (guided) {
        Canvas guide = cut_bottom(&canvas, GUIDE_ROWS);
        draw_wrapped(canvas_inset(panel_draw(&guide, INK_STRONG, "How it works"), 1, 0), 0,
                     STYLE(INK_TEXT), START_VIEW.about);
    }
    listing_draw(&start->listing, panel_draw(&canvas, INK_STRONG, "Where to begin"),
                 &(ListingSource){.rows = start->listing.rows,
                                  .columns = 3,
                                  .fill = fill,
                                  .context = start,
                                  .no_heading = true});
}

static void open_selected(App *app) {
    const Start *start = view_state(app);
    int row = start->listing.selected, demo = row - first_demo(start);
    Error error;
    Setup setup = {0};
    Session *session = NULL;
    if (row >= start->recent_count && demo < 0)
        FORMS[row - start->recent_count].open(app);
    else if (demo < 0 && (session = session_open(start->recent[row].path, &error)))
        app_open(app, session);
    else if (demo < 0 || !demo_setup(demo_at(demo).name, seed_draw(), &setup, &error) ||
             !open_demo(app, demo_at(demo).name, &setup, &error))
        app_report(app, false, &error);
}

static void select_row(App *app) {
    listing_key(&((Start *)view_state(app))->listing, &app->key);
}

/* A click on the selected row opens it. */
static void click(App *app) {
    Listing *listing = &((Start *)view_state(app))->listing;
    int before = listing->selected;
    if (listing_key(listing, &app->key) && app->key.kind == KEY_CLICKED &&
        listing->selected == before)
        open_selected(app);
}

static const KeyAction ACTIONS[] = {
    {"select", "Up Down PageUp PageDown Home End WheelUp WheelDown", "move through the list",
     select_row, NULL, 0, "choose"},
    {"open", "Enter", "open what is selected", open_selected, NULL, 0, "open"},
    {"new study", "n", "set up an experiment of your own", open_new_study_form, NULL, 0,
     "new study"},
    {"from a table", "t", "set up an experiment from a table of old results", open_table_study_form,
     NULL, 0, "from a table"},
    {"open file", "o", "open a study by its file name", open_file_form, NULL, 0, "open a file"},
    {"formula", "f", "optimise a function that you type", open_formula_form, NULL, 0, "formula"},
    {0},
};

const View START_VIEW = {
    .name = "Start",
    .about = "cairn finds the best settings of an experiment in few trials.\n\n1. Say what you can "
             "vary, and what you measure.\n2. Press n, and cairn suggests settings.\n3. Run them, "
             "press Enter, and type the result.\n\nEach result sharpens the picture, and the next "
             "suggestion. Every change is saved and can be undone. To watch first, pick a demo and "
             "press Space.",
    .state_size = sizeof(Start),
    .update = update,
    .draw = draw,
    .mouse = click,
    .release = release,
    .actions = ACTIONS,
};
