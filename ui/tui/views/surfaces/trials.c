/* The panels about trials: the next, the latest and the leaders. */
#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/live.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>

enum { EXACT = 17 }; /* digits */

static int brief_digits(const Space *space) {
    return space->count > 4 ? 3 : 4;
}

/* Settings as running text, from column x. Returns the rows that they need. */
static int flow_settings(Canvas canvas, int x, const Space *space, const double *point, int digits,
                         Style values) {
    int y = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        Numeral numeral;
        if (isnan(point[i]))
            continue;
        const char *value = digits == EXACT ? param_write(param, point[i], &numeral)
                                            : setting_text(param, point[i], digits, &numeral);
        int width = text_width(param->name) + 1 + text_width(value);
        if (x && x + width > canvas.width) {
            x = 0;
            y++;
        }
        draw_text(canvas, draw_format(canvas, x, y, STYLE(INK_DIM), "%s=", param->name), y, values,
                  value);
        x += width + 1;
    }
    if (y >= canvas.height && canvas.height)
        draw_glyph(canvas, canvas.width - 1, canvas.height - 1, L'…', STYLE(INK_DIM));
    return y + 1;
}

void draw_brief_settings(Canvas canvas, const Space *space, const double *point) {
    if (canvas.width > 0)
        flow_settings(canvas, 0, space, point, brief_digits(space), STYLE(INK_DIM));
}

static void draw_plan(Canvas inside, const Space *space, const double *point, const char *reason) {
    int y = 0, spared = inside.height > 7 ? 3 : 1;
    for (int i = 0; i < space->count; i++)
        y += !isnan(point[i]);
    if (y <= inside.height - spared || inside.grid->recording)
        y = draw_settings(inside, space, point, NULL, max_int(inside.height - spared, 1));
    else
        y = flow_settings(inside, 0, space, point, EXACT, STYLE(INK_STRONG, 0, BOLD));
    y += draw_wrapped(canvas_part(inside, 0, 0, inside.width, 0), y, STYLE(0), reason) <
         inside.height;
    if (draw_wrapped(inside, y, STYLE(INK_DIM), reason) > inside.height && y < inside.height)
        draw_glyph(inside, inside.width - 1, inside.height - 1, L'…', STYLE(INK_DIM));
}

void draw_next(const App *app, const Surfaces *surfaces, Canvas canvas) {
    const Study *study = app_study(app);
    const Trial *trial = pending_trial(app);
    const Choices *choices = current_choices(app, surfaces);
    const char *key = study->setup.problem || app->live ? "Space" : trial ? "Enter" : "n";
    const char *label = *key == 'S' ? "runs it" : trial ? "types its result" : "takes it";
    bool running = trial && live_running(app->live, trial->id);
    Canvas inside =
        canvas_inset(trial ? panel_draw(&canvas, INK_WARN,
                                        running ? "Trial %d is running" : "Run trial %d", trial->id)
                           : panel_draw(&canvas, INK_STRONG, "Next"),
                     1, 0);
    if (trial) {
        panel_light(canvas, INK_WARN);
        if (study_count(study, TRIAL_PENDING) > 1)
            panel_hint(canvas, false, "- +", "others");
        draw_plan(inside, &study->setup.space, trial->point, reason_text(trial->reason));
    } else if (unknown_context(&study->setup.space)) {
        draw_notice(inside, "n asks for the context, and then suggests a trial");
    } else if (choices && proposal_of(&choices->next)) {
        draw_plan(inside, &study->setup.space, proposal_of(&choices->next)->point,
                  proposal_of(&choices->next)->reason);
    } else {
        draw_notice(inside, choices ? error_phrase(&choices->refusal).text : "…");
        return;
    }
    if (!running && !unless_changeable(app))
        panel_hint(canvas, true, key, label);
}

/* The longest level, or a number with all its digits. */
static double wide_setting(const Param *param) {
    double widest = param_at(param, 1 / M_PI);
    for (int i = 0; param->kind == PARAM_CATEGORY && i < param_choices(param); i++)
        if (text_width(param_write(param, param_choice(param, i), &(Numeral){0})) >
            text_width(param_write(param, widest, &(Numeral){0})))
            widest = param_choice(param, i);
    return widest;
}

/* The rows for a point beneath its value; none if it goes on the same row. It does not depend on
 * the point, so that the panels keep their places. */
static int point_rows(const Space *space, int width) {
    enum { MOST_ROWS = 3, VALUE_WIDTH = 28 };
    double widest[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        widest[i] = wide_setting(&space->params[i]);
    Canvas unseen = {.width = width - 2};
    if (flow_settings(unseen, VALUE_WIDTH, space, widest, brief_digits(space), STYLE(0)) == 1)
        return 0;
    return min_int(flow_settings(unseen, 0, space, widest, brief_digits(space), STYLE(0)),
                   MOST_ROWS);
}

static void draw_leader(Canvas *inside, const Space *space, const double *point, Ink ink,
                        Phrase value, Phrase rest) {
    Canvas row = cut_top(inside, 1);
    int x = draw_text(row, 0, 0, STYLE(ink, 0, BOLD), value.text),
        rows = point_rows(space, row.width);
    x = draw_format(row, x, 0, STYLE(INK_TEXT), " %s", rest.text);
    Canvas place = rows ? cut_top(inside, rows) : row;
    cut_left(&place, rows ? 2 : x + 1);
    draw_brief_settings(place, space, point);
}

int leaders_height(const App *app, int width) {
    const Study *study = app_study(app);
    if (app->outcome >= setup_objectives(&study->setup))
        return 2;
    return 2 + 2 * (1 + point_rows(&study->setup.space, width - 4)) +
           (study_best_outside(study, app->outcome) != NULL) +
           (study_best_awaiting(study, app->outcome) != NULL);
}

static void draw_leader_texts(const App *app, const Surfaces *surfaces, Canvas *inside) {
    const Study *study = app_study(app);
    const Space *space = &study->setup.space;
    const Trial *leader = study_best(study, app->outcome);
    const Choices *choices = current_choices(app, surfaces);
    int rows = 1 + point_rows(space, inside->width);
    if (leader) {
        canvas_value(*inside, "measured", NULL, leader->values[app->outcome]);
        draw_leader(inside, space, leader->point, INK_GOOD,
                    phrase_of("● %s", value_numeral(leader->values[app->outcome]).text),
                    phrase_of("measured in trial %d", leader->id));
    } else {
        draw_wrapped(cut_top(inside, rows), 0, STYLE(INK_DIM), no_best_text(study));
    }
    if (choices && choices->has_best) {
        canvas_value(*inside, "predicted", NULL, choices->at_best.mean);
        draw_leader(inside, space, choices->best, INK_MODEL,
                    phrase_of("★ %s", estimate_phrase(&choices->at_best).text),
                    phrase_of("predicted"));
    } else if (!choices) {
        cut_top(inside, rows);
    }
    Phrase outside = better_outside_phrase(study, app->outcome);
    if (*outside.text)
        draw_format(cut_top(inside, 1), 0, 0, STYLE(INK_WARN), "outside the space: %s",
                    outside.text);
    const Trial *unconfirmed = study_best_awaiting(study, app->outcome);
    if (unconfirmed)
        draw_format(cut_top(inside, 1), 0, 0, STYLE(INK_WARN), "○ %s in trial %d awaits values",
                    value_numeral(unconfirmed->values[app->outcome]).text, unconfirmed->id);
}

void draw_leaders(const App *app, const Surfaces *surfaces, Canvas canvas, bool progress) {
    bool objective = app->outcome < setup_objectives(&app_study(app)->setup);
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_GOOD,
                                            !objective ? "Results"
                                            : progress ? "Best so far"
                                                       : "Best"),
                                 1, 0);
    if (objective)
        draw_leader_texts(app, surfaces, &inside);
    if (progress || !objective) {
        plot_progress(app, inside, NAN);
        caption_progress(app, canvas);
    }
}

typedef struct {
    const App *app;
    int outcomes[2], outcome_count;
    const Trial *leaders[2];
    const int *order;
} LatestTrials;

static void fill_value(const LatestTrials *latest, const Trial *trial, int which, Item *item) {
    const Setup *setup = &app_study(latest->app)->setup;
    int outcome = latest->outcomes[which];
    if (trial->status != TRIAL_DONE)
        item_set(item, status_ink(trial->status), "%s", trial_status_name(trial->status));
    else if (isnan(trial->values[outcome]))
        item_set(item, INK_FAINT, "%s", missing_text(setup, trial, outcome));
    else
        item_set(item,
                 trial == latest->leaders[which]                         ? INK_GOOD
                 : trial_standing(setup, trial) == STANDING_MISSES_BOUND ? INK_BAD
                 : !trial_counts(setup, trial) || trial_outside(setup, trial) ||
                         !point_in_context(&setup->space, trial->point)
                     ? INK_FAINT
                     : INK_TEXT,
                 "%s", number_rounded(trial->values[outcome], 5).text);
}

static void fill_latest(const void *context, int row, int column, Item *item) {
    const LatestTrials *latest = context;
    const Study *study = app_study(latest->app);
    bool setting = column > latest->outcome_count;
    int index = setting ? latest->order[column - 1 - latest->outcome_count] : 0;
    const Param *param = &study->setup.space.params[index];
    item->right = !setting || param->kind != PARAM_CATEGORY;
    if (row == LISTING_HEADING) {
        item_set(item, INK_FAINT, "%s",
                 setting  ? param->name
                 : column ? study->setup.outcomes[latest->outcomes[column - 1]].name
                          : "#");
        return;
    }
    const Trial *trial = &study->trials[study->count - 1 - row];
    if (setting)
        item_set(item, INK_FAINT, "%s", setting_text(param, trial->point[index], 3, &(Numeral){0}));
    else if (column)
        fill_value(latest, trial, column - 1, item);
    else
        item_set(item, INK_FAINT, "%d", trial->id);
}

void draw_latest(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    LatestTrials latest = {.app = app,
                           .outcomes = {app->outcome, outcome_beside(app, surfaces_of(app))},
                           .order = surfaces_of(app)->order};
    latest.outcome_count = 1 + (latest.outcomes[1] >= 0);
    for (int i = 0; i < latest.outcome_count; i++)
        if (latest.outcomes[i] < setup_objectives(&study->setup))
            latest.leaders[i] = study_best(study, latest.outcomes[i]);
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Latest");
    ListingSource source = {.rows = min_int(inside.height - 1, study->count),
                            .columns = 1 + latest.outcome_count,
                            .fill = fill_latest,
                            .context = &latest,
                            .no_selection = true};
    for (const int *param = latest.order; *param >= 0; param++)
        source.columns++;
    listing_draw(&(Listing){0}, inside, &source);
}
