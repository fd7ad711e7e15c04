#include "ui/tui/views/opening.h"

#include "core/domain/design.h"
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/setup_lines.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <string.h>

enum { MOST_PLANNED = 10, ROOMY_WIDTH = 120, ROOMY_HEIGHT = 30, SIDE_WIDTH = 44 };

bool opening_applies(const App *app) {
    const Study *study = app_study(app);
    if (study->source_count || study->count > MOST_OPENING_POINTS || app->show_truth ||
        study->setup.outcomes[app->outcome].formula)
        return false;
    if (study->setup.epochs)
        return !study_count_results(study, 0) && !app->live;
    return study_count(study, TRIAL_DONE) < 2 && !model_ready(app_model(app), app->outcome);
}

static void plan(void *data, Progress *progress) {
    Opening *opening = data;
    const Study *study = opening->model->study;
    Request request = {.count = min_int(design_size(&study->setup), MOST_PLANNED) - study->count,
                       .acquisition = opening->acquisition,
                       .cancel = &progress->cancel};
    if (request.count < 1 ||
        !model_suggest(opening->model->fitted, &request, &opening->planned, &(Error){0}))
        opening->planned = (Proposals){0};
}

void opening_release(void *opening) {
    proposals_free(&((Opening *)opening)->planned);
    model_release(((Opening *)opening)->model);
}

static const JobKind PLANNING = {.label = "planning the first trials",
                                 .size = sizeof(Opening),
                                 .work = plan,
                                 .release = opening_release};

void opening_update(App *app, Opening *opening) {
    SharedModel *model = app_model(app);
    if (model && opening_applies(app) && !jobs_running(app->jobs, &PLANNING) &&
        (opening->model != model || opening->acquisition != app->acquisition))
        jobs_start(app->jobs, &PLANNING,
                   &(Opening){.model = model_hold(model), .acquisition = app->acquisition},
                   opening);
}

int opening_points(const App *app, const Opening *opening,
                   const double *points[MOST_OPENING_POINTS]) {
    const Study *study = app_study(app);
    int count = 0;
    for (; count < min_int(study->count, MOST_OPENING_POINTS); count++)
        points[count] = study->trials[count].point;
    if (!opening->model || !model_suits(opening->model, study))
        return count;
    /* An older plan stands in, without those of its trials that have been taken since. */
    for (int i = count - opening->model->study->count;
         i >= 0 && i < opening->planned.count && count < MOST_OPENING_POINTS; i++)
        points[count++] = opening->planned.items[i].point;
    return count;
}

int opening_number(const App *app, int index) {
    const Study *study = app_study(app);
    if (index < study->count)
        return study->trials[index].id;
    return (study->count ? study->trials[study->count - 1].id : 0) + index - study->count + 1;
}

typedef struct {
    const App *app;
    const double *points[MOST_OPENING_POINTS];
    int count;
} FirstTrials;

static Ink ink_of(const FirstTrials *first, int index) {
    const Study *study = app_study(first->app);
    if (index >= study->count)
        return INK_DIM;
    TrialStatus status = study->trials[index].status;
    return status == TRIAL_DONE ? INK_STRONG : status_ink(status);
}

/* The number, the result or state, and then the settings. */
static void fill(const void *context, int row, int column, Item *item) {
    const FirstTrials *first = context;
    const Study *study = app_study(first->app);
    const Param *param = column >= 2 ? &study->setup.space.params[column - 2] : NULL;
    item->right = !param || param->kind != PARAM_CATEGORY;
    if (row == LISTING_HEADING) {
        item_set(item, INK_DIM, "%s",
                 param    ? param->name
                 : column ? study->setup.outcomes[first->app->outcome].name
                          : "trial");
        return;
    }
    const Trial *trial = row < study->count ? &study->trials[row] : NULL;
    double result = trial ? trial_result(&study->setup, trial, first->app->outcome, NULL) : NAN;
    if (param)
        item_set(item, trial ? INK_TEXT : INK_DIM, "%s",
                 setting_text(param, first->points[row][column - 2], 4, &(Numeral){0}));
    else if (!column)
        item_set(item, ink_of(first, row), "%d", opening_number(first->app, row));
    else if (!isnan(result))
        item_set(item, INK_STRONG, "%s", value_numeral(result).text);
    else
        item_set(item, trial ? ink_of(first, row) : INK_FAINT, "%s",
                 trial ? trial_status_name(trial->status) : "to come");
}

static void draw_table(const FirstTrials *first, Canvas canvas) {
    Canvas inside = panel_draw(&canvas, INK_STRONG, "The first trials");
    const Study *study = app_study(first->app);
    Listing listing = {.selected = min_int(study->count, first->count - 1)};
    listing_draw(&listing, inside,
                 &(ListingSource){.rows = first->count,
                                  .columns = 2 + study->setup.space.count,
                                  .fill = fill,
                                  .context = first,
                                  .no_selection = true});
    if (!study->setup.epochs)
        panel_hint(canvas, true, "b", "takes several at once");
}

static void draw_track(const FirstTrials *first, int index, Canvas canvas, int labels) {
    Axis axis = axis_of_param(&app_study(first->app)->setup.space.params[index]);
    Chart *chart = plot_axes(canvas, axis, (Axis){.low = -1, .high = 1}, labels).chart;
    chart_rule(chart, PEN(.ink = INK_BORDER), ALONG_Y, 0);
    for (int i = first->count - 1; i >= 0; i--) {
        Ink ink = ink_of(first, i);
        chart_point(chart,
                    PEN(.ink = ink == INK_DIM ? INK_ACCENT : ink, .marker = ink == INK_DIM ? L'◇'
                                                                            : ink == INK_WARN
                                                                                ? L'○'
                                                                                : L'●'),
                    axis_place(&axis, first->points[i][index]), 0, opening_number(first->app, i));
    }
}

static void draw_coverage(const FirstTrials *first, Canvas canvas) {
    const Space *space = &app_study(first->app)->setup.space;
    Canvas inside =
        canvas_inset(panel_draw(&canvas, INK_STRONG, "How they cover each parameter"), 1, 0);
    int chosen = 0, width = 0, least = canvas.grid->recording ? 3 : 2;
    for (int i = 0; i < space->count; i++) {
        chosen += !space->params[i].context;
        width = clamp_int(text_width(space->params[i].name) + 2, width, inside.width / 3);
    }
    int shown = min_int(chosen, inside.height / least);
    int pitch = inside.height / max_int(shown, 1);
    inside = canvas_centre(inside, inside.width, pitch * shown);
    if (shown < chosen)
        panel_caption(canvas, STYLE(INK_FAINT), phrase_of("and %d more", chosen - shown).text);
    for (int i = 0; i < space->count && shown > 0; i++) {
        if (space->params[i].context)
            continue;
        Canvas row = cut_top(&inside, pitch);
        shown--;
        row = canvas_centre(row, row.width, least);
        draw_text(cut_left(&row, width), 0, 0, STYLE(INK_TEXT), space->params[i].name);
        draw_track(first, i, row, LABEL_X);
    }
}

static void draw_step(Canvas *inside, bool due, const char *keys, const char *text) {
    Canvas rest = *inside, margin = cut_left(&rest, 9);
    draw_text(margin, 0, 0, STYLE(INK_WARN), due ? "▸" : "");
    draw_text(margin, 2, 0, STYLE(INK_ACCENT, 0, BOLD), key_label(keys).text);
    canvas_hotspot(cut_top(&margin, 1), keys);
    cut_top(inside, draw_wrapped(rest, 0, STYLE(due ? INK_STRONG : INK_DIM), text));
}

static void draw_guide(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "How to begin"), 1, 0);
    bool pending = pending_trial(app), epochs = study->setup.epochs;
    if (app->live) {
        draw_step(&inside, false, "p", "pauses the run, which gives the results");
    } else if (study->setup.problem) {
        draw_step(&inside, true, "Space", epochs ? "trains one run a little" : "runs one trial");
        draw_step(&inside, false, "p", "keeps going");
    } else {
        draw_step(&inside, !pending, "n",
                  epochs ? "says what to train" : "gives you a trial to run");
        draw_step(&inside, pending, "Enter",
                  epochs ? "takes each epoch's value" : "takes its result");
        draw_step(&inside, false, "i", "imports earlier results");
    }
    draw_step(&inside, false, "S", "changes ranges and goals");
    const char *unready =
        app_model(app) ? model_unready(app_model(app)->fitted, app->outcome) : NULL;
    Phrase note =
        phrase_of("The %s come once results differ: %s.", epochs ? "forecasts" : "model's maps",
                  unready ?: "there is no model yet");
    if (draw_wrapped(canvas_part(inside, 0, 0, inside.width, 0), 1, STYLE(0), note.text) <=
        inside.height)
        draw_wrapped(inside, 1, STYLE(INK_FAINT), note.text);
}

static void add_line(void *context, const char *title, const char *text) {
    Canvas *inside = context, rest = *inside;
    draw_text(cut_left(&rest, 12), 0, 0, STYLE(INK_FAINT), title);
    cut_top(inside,
            draw_wrapped(rest, 0, STYLE(strcmp(title, "outcome") ? INK_TEXT : INK_STRONG), text));
}

static void draw_setup(const App *app, Canvas canvas) {
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "The study"), 1, 0);
    setup_lines(&app_study(app)->setup, add_line, &inside);
}

void draw_opening(const App *app, const Opening *opening, Canvas canvas, Canvas *next,
                  Canvas *picture) {
    FirstTrials first = {.app = app};
    first.count = opening_points(app, opening, first.points);
    int settings = app_study(app)->setup.space.count;
    if (canvas.width < ROOMY_WIDTH || canvas.height < ROOMY_HEIGHT) {
        Canvas side = cut_right(&canvas, min_int(SIDE_WIDTH, canvas.width / 2));
        draw_guide(app, cut_bottom(&side, clamp_int(side.height - settings - 6, 6, 10)));
        *next = side;
        Canvas upper = cut_top(&canvas, canvas.height * 3 / 5);
        draw_table(&first, canvas);
        if (picture)
            *picture = upper;
        else
            draw_coverage(&first, upper);
        return;
    }
    Canvas side = cut_right(&canvas, SIDE_WIDTH);
    *next = cut_top(&side, min_int(settings + 8, side.height / 2));
    draw_guide(app, cut_top(&side, 9));
    Canvas lower = cut_bottom(&canvas, MOST_PLANNED + 3);
    if (picture)
        *picture = canvas;
    draw_setup(app, picture ? cut_right(&lower, lower.width * 9 / 20) : side);
    draw_coverage(&first, picture ? side : canvas);
    draw_table(&first, lower);
}
