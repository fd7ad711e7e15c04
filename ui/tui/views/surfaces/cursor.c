/* The cursor, and the Surfaces view's other actions. */
#include "core/domain/domain.h"
#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/widgets/form.h"

#include <math.h>
#include <string.h>

enum { COARSE = 5 };

static void go_to(Surfaces *surfaces, const double *point) {
    for (int i = 0; i < surfaces->width; i++)
        if (!isnan(point[i]))
            surfaces->cut.through[i] = point[i];
}

/* Where the cursor is of most use. A slice follows the best trial rather than each new choice,
 * which would have it computed twice. */
static const double *point_of_interest(const App *app, const Surfaces *surfaces) {
    const Trial *trial = pending_trial(app);
    if (!trial && surfaces->held < 0) {
        const Choices *choices = current_choices(app, surfaces);
        return choices && proposal_of(&choices->next) ? proposal_of(&choices->next)->point : NULL;
    }
    const Study *study = app_study(app);
    if (!trial)
        trial =
            study_best(study, app->outcome < setup_objectives(&study->setup) ? app->outcome : 0);
    return trial ? trial->point : NULL;
}

/* In a ternary plot the corners' parts give way while they can; otherwise all do, but the one that
 * was `moved`. */
static void keep_total(Surfaces *surfaces, const Space *space, int moved) {
    SliceSpec *cut = &surfaces->cut;
    bool held[MAX_PARAMS];
    for (int all = !cut->ternary; all < 2; all++) {
        for (int i = 0; i < space->count; i++)
            held[i] = i == moved || (!all && !cut_has_axis(cut, i));
        mixture_balance(&surfaces->suited.mixture, space, held, cut->through);
    }
}

void cursor_update(const App *app, Surfaces *surfaces) {
    const Setup *setup = &app_study(app)->setup;
    SliceSpec *cut = &surfaces->cut;
    const Param *params = setup->space.params;
    page_update(app, surfaces);
    cut->outcome = app->outcome;
    cut->truth = app->show_truth && setup->problem;
    if (app->trial != surfaces->seen_trial) {
        /* Picked in another view, it is what the user wants to see. */
        surfaces->placed = app->position == surfaces->seen_position && app_trial(app);
        if (surfaces->placed)
            go_to(surfaces, app_trial(app)->point);
    }
    surfaces->seen_trial = app->trial;
    surfaces->seen_position = app->position;
    const double *point = surfaces->placed ? NULL : point_of_interest(app, surfaces);
    if (point)
        go_to(surfaces, point);
    for (int i = 0; i < surfaces->width; i++) {
        const Param *param = &params[i];
        if (param->context &&
            (!cut_has_axis(cut, i) || !surfaces->placed || isnan(cut->through[i])))
            cut->through[i] = param->now;
        else if (!param_contains(param, cut->through[i]))
            cut->through[i] = param->kind == PARAM_CATEGORY ? param_choice(param, 0)
                                                            : param_snap(param, cut->through[i]);
    }
    if (cut->ternary || surfaces->page == MAP_PROFILES)
        keep_total(surfaces, &setup->space, -1);
    if (!cut->zoom || !cut_shows(cut, &setup->space, cut->through))
        memcpy(cut->centre, cut->through, sizeof cut->centre);
}

bool cursor_settings(const App *app, double *point) {
    const Setup *setup = &app_study(app)->setup;
    SliceSpec cut = surfaces_of(app)->cut;
    for (int i = 0; i < setup->space.count; i++)
        if (setup->space.params[i].context)
            cut.through[i] = setup->space.params[i].now;
    Constraints *constraints = constraints_new(setup, &(Error){0});
    bool permitted = cut_point(&cut, setup, constraints, point);
    constraints_free(constraints);
    return permitted;
}

/* The setting at a place on the parameter's axis, no finer than the screen can point. */
static double setting_at(const SliceSpec *cut, const Param *param, double place) {
    Axis axis = axis_of_param(param);
    double value = axis_setting(&axis, place);
    if (axis.choices)
        return value;
    double finest = ldexp(param->log ? value / 20 : axis.high / 200 - axis.low / 200, -cut->zoom);
    double grain = pow(10, floor(log10(finest)));
    return param_snap(param, round_digits(round(value / grain) * grain, 14));
}

static void put_setting(const App *app, Surfaces *surfaces, int index, double value) {
    surfaces->cut.through[index] = value;
    surfaces->placed = true;
    if (surfaces->cut.ternary || surfaces->page == MAP_PROFILES)
        keep_total(surfaces, &app_study(app)->setup.space, index);
}

static void nudge(const App *app, Surfaces *surfaces, int index, int steps, int steps_in_all) {
    const Param *param = &app_study(app)->setup.space.params[index];
    const SliceSpec *cut = &surfaces->cut;
    Axis axis = axis_of_param(param);
    double from = cut->through[index], value = from, place = axis_place(&axis, from);
    if (axis.choices)
        value = axis_setting(&axis, (isnan(place) ? 0 : place) + steps);
    else if (surfaces->page == MAP_TABLE && cut_has_axis(cut, index))
        value = table_setting(
            param, clamp_int(table_level(param, from) + steps, 0, table_levels(param) - 1));
    steps_in_all <<= cut->zoom;
    /* A coarse step may need more than one move to reach its next value. */
    for (int moves = 1; !axis.choices && value == from && moves < steps_in_all; moves++) {
        double share = axis_share(&axis, place) + (double)moves * steps / steps_in_all;
        value = setting_at(cut, param, axis_value(&axis, clamp(share, 0, 1)));
    }
    put_setting(app, surfaces, index, value);
}

/* Returns whether the cursor moved. It stays out of what a part's own range cuts off. */
static bool mix_at(const App *app, Surfaces *surfaces, double x, double y) {
    static const double GRAIN = 0.01;
    const Space *space = &app_study(app)->setup.space;
    SliceSpec *cut = &surfaces->cut, whole = *cut;
    double point[MAX_PARAMS];
    memcpy(point, cut->through, sizeof point);
    if (cut->zoom) { /* The place may lie beyond the zoomed triangle, which then follows. */
        double centre_x, centre_y;
        whole.zoom = 0;
        cut_locate(&whole, space, cut->centre, &centre_x, &centre_y);
        x = centre_x + ldexp(x - centre_x, -cut->zoom);
        y = centre_y + ldexp(y - centre_y, -cut->zoom);
    }
    cut_mix(&whole, space, x, y, ldexp(GRAIN, -cut->zoom), point);
    surfaces->placed = true;
    for (int i = 0; i < space->count; i++)
        if (cut_has_axis(cut, i) && !param_contains(&space->params[i], point[i]))
            return false;
    bool moved = !point_equal(space, point, cut->through);
    memcpy(cut->through, point, sizeof point);
    return moved;
}

static void nudge_mixture(const App *app, Surfaces *surfaces, double across, double up) {
    double x, y;
    cut_locate(&surfaces->cut, &app_study(app)->setup.space, surfaces->cut.through, &x, &y);
    for (int moves = 1; moves * fabs(across + up) <= 1; moves++)
        if (mix_at(app, surfaces, x + moves * across, y + moves * up))
            return;
}

void move_cursor(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    const SliceSpec *cut = &surfaces->cut;
    const Key *key = &app->key;
    int columns = 20, rows = 10;
    for (int i = 0; i < surfaces->plot_count; i++) {
        columns = max_int(columns, surfaces->plots[i].area.width);
        rows = max_int(rows, surfaces->plots[i].area.height);
    }
    int sign = key_is(key, "Left Down h j S-Left S-Down") ? -1 : 1;
    int steps = sign * (key->name[0] == 'S' ? COARSE : 1);
    bool across = key_is(key, "Left Right h l S-Left S-Right");
    if (cut->ternary)
        nudge_mixture(app, surfaces, across ? (double)steps / columns : 0,
                      across ? 0 : (double)steps / rows);
    else if (across || (surfaces->page == MAP_TABLE && cut->up < 0))
        nudge(app, surfaces, cut->across, steps, columns);
    else if (surfaces->page == MAP_PROFILES)
        next_profile(app, -sign);
    else if (cut->up >= 0)
        nudge(app, surfaces, cut->up, steps, rows);
}

static void click_table(const App *app, Surfaces *surfaces) {
    const Param *params = app_study(app)->setup.space.params;
    const SliceSpec *cut = &surfaces->cut;
    TableWindow window = surfaces->table_window;
    double x, y;
    if (!plot_locate(&surfaces->table_plot, app->key.x, app->key.y, &x, &y))
        return;
    int down = cut->up < 0 ? cut->across : cut->up;
    put_setting(app, surfaces, down, table_setting(&params[down], window.row + (int)lround(y)));
    if (cut->up >= 0)
        put_setting(app, surfaces, cut->across,
                    table_setting(&params[cut->across], window.column + (int)lround(x)));
}

void cursor_mouse(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    SliceSpec *cut = &surfaces->cut;
    const Param *params = app_study(app)->setup.space.params;
    if (surfaces->page == MAP_TABLE)
        click_table(app, surfaces);
    for (int i = 0; i < surfaces->plot_count; i++) {
        double x, y;
        if (!plot_locate(&surfaces->plots[i], app->key.x, app->key.y, &x, &y))
            continue;
        if (cut->ternary) {
            mix_at(app, surfaces, x, y);
            continue;
        }
        if (surfaces->page == MAP_PROFILES)
            cut->across = surfaces->plot_params[i];
        put_setting(app, surfaces, cut->across, setting_at(cut, &params[cut->across], x));
        if (cut->up >= 0)
            put_setting(app, surfaces, cut->up, setting_at(cut, &params[cut->up], y));
    }
}

void move_held(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    nudge(app, surfaces, surfaces->held, key_is(&app->key, ", WheelDown") ? -1 : 1, 20);
}

static bool submit_place(App *app, Form *form, Error *error) {
    Surfaces *surfaces = surfaces_of(app);
    double point[MAX_PARAMS];
    const Space *space = &app_study(app)->setup.space;
    if (!read_what_if_form(form, space, point, error))
        return false;
    for (int line = 0; line < form_count(form); line++) {
        int i = form_tag(form, line);
        if (i >= space->count || isnan(point[i]))
            continue;
        const Param *param = &space->params[i];
        if (param->context && !cut_has_axis(&surfaces->cut, i) && form_changed(form, line))
            return form_blame(form, line) ||
                   fail(error, "%s is a context, which C changes", param->name);
        if (!param_contains(param, point[i]))
            return form_blame(form, line) ||
                   fail(error, "%s is outside the range of %s", form_text(form, line), param->name);
    }
    go_to(surfaces, point);
    surfaces->placed = true;
    bool typed[MAX_PARAMS] = {0}; /* Of a mixture, the parts that were not typed make up the sum. */
    for (int line = 0; line < form_count(form); line++)
        if (form_tag(form, line) < space->count)
            typed[form_tag(form, line)] = form_changed(form, line);
    mixture_balance(&surfaces->suited.mixture, space, typed, surfaces->cut.through);
    return true;
}

void open_place_form(App *app) {
    open_what_if_form(app, surfaces_of(app)->cut.through, submit_place);
}

static const char *unless_best(const App *app) {
    const Choices *choices = current_choices(app, view_state(app));
    return choices && choices->has_best ? NULL : "there is no best prediction yet";
}

static void go_to_best(App *app) {
    Surfaces *surfaces = view_state(app);
    go_to(surfaces, surfaces->choices.best);
    surfaces->placed = true;
}

static void take_cursor(App *app) {
    if (!need_context(app, take_cursor))
        return;
    double point[MAX_PARAMS];
    Error error;
    Domain *domain = domain_new(&app_study(app)->setup, NULL, &error);
    bool runnable = domain && cursor_settings(app, point) && domain_settle(domain, point);
    domain_free(domain);
    if (runnable)
        app_report(app, action_propose(app->session, point, 0, &app->trial, &error), &error);
    else
        app_say(app, INK_WARN, "the constraints rule out the cursor's settings");
}

static void take_choice(App *app) {
    const Key *key = &app->key;
    if (need_context(app, take_choice))
        start_asking(app, &(Request){.acquisition = key_is(key, "P")   ? ACQUISITION_PES
                                                    : key_is(key, "M") ? ACQUISITION_MES
                                                    : key_is(key, "J") ? ACQUISITION_JES
                                                                       : ACQUISITION_EI});
}

static const char *unless_built_in(const App *app) {
    return app_study(app)->setup.problem ? NULL : "only a built-in problem has a known truth";
}

static void toggle_truth(App *app) {
    app->show_truth = !app->show_truth;
}

const KeyAction SURFACES_ACTIONS[] = {
    {"truth", "t", "show or hide the true function and the regret", toggle_truth, unless_built_in,
     0, "truth"},
    CURSOR_ACTIONS,
    {"page", "v", "show the next kind of picture: slice, ternary, table or profiles", next_page,
     unless_pages, 0, "page"},
    {"zoom", "Z", "look closer round the cursor, closer still, and then at everything", change_zoom,
     unless_zoomable, 0, "zoom"},
    {"take cursor", "c", "make the cursor's settings the next trial", take_cursor, NULL, CHANGES,
     "take cursor"},
    {"take PES", "P", "run what would tell most about where the best is", take_choice, NULL,
     CHANGES},
    {"take MES", "M", "run what would tell most about how good the best is", take_choice, NULL,
     CHANGES},
    {"take JES", "J", "run what would tell most about both", take_choice, NULL, CHANGES},
    {"take EI", "E", "run what is expected to improve most", take_choice, NULL, CHANGES},
    {"go to best", "*", "put the cursor on the best prediction", go_to_best, unless_best},
    SLICE_ACTIONS,
    {0},
};
