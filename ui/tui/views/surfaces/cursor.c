/* The cursor, the slice's axes, and the Surfaces view's other actions. */
#include "core/domain/domain.h"
#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/widgets/form.h"

#include <math.h>

enum { COARSE = 5 };

static bool is_axis(const SliceSpec *cut, int index) {
    return index == cut->across || index == cut->up;
}

/* A context has a range to draw once the trials have differed in it. */
static bool can_be_axis(const Param *param) {
    return !param->context || (param->kind == PARAM_CATEGORY ? param_choices(param) > 1
                                                             : isfinite(param->high - param->low) &&
                                                                   param->low < param->high);
}

/* The next parameter after `from` that is on neither axis, or -1. A context may be put on an axis,
 * but the slice is never moved along one. */
static int next_off_axes(const Surfaces *surfaces, const Space *space, int from, bool for_axis) {
    for (int step = 1; step <= space->count; step++) {
        int i = (from + step) % space->count;
        if (!is_axis(&surfaces->cut, i) &&
            (for_axis ? can_be_axis(&space->params[i]) : !space->params[i].context))
            return i;
    }
    return -1;
}

/* The first two parameters that can vary, if there are as many. */
static void choose_axes(Surfaces *surfaces, const Space *space) {
    int varying[2] = {0, -1}, found = 0;
    while (varying[0] + 1 < space->count && space->params[varying[0]].context)
        varying[0]++;
    for (int i = 0; i < space->count && found < 2; i++)
        if (!space->params[i].context && param_choices(&space->params[i]) != 1)
            varying[found++] = i;
    surfaces->width = space->count;
    surfaces->contexts = context_count(space);
    surfaces->cut.across = varying[0];
    surfaces->cut.up = varying[1];
    surfaces->held = next_off_axes(surfaces, space, -1, false);
    surfaces->placed = false;
    for (int i = 0; i < space->count; i++)
        surfaces->cut.through[i] =
            space->params[i].context ? NAN : param_at(&space->params[i], 0.5);
}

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
        return choices && choices->next.count ? choices->next.items[0].point : NULL;
    }
    const Study *study = app_study(app);
    if (!trial)
        trial =
            study_best(study, app->outcome < setup_objectives(&study->setup) ? app->outcome : 0);
    return trial ? trial->point : NULL;
}

void cursor_update(const App *app, Surfaces *surfaces) {
    const Setup *setup = &app_study(app)->setup;
    SliceSpec *cut = &surfaces->cut;
    const Param *params = setup->space.params;
    if (surfaces->width != setup->space.count ||
        surfaces->contexts != context_count(&setup->space) || !can_be_axis(&params[cut->across]) ||
        (cut->up >= 0 && !can_be_axis(&params[cut->up])))
        choose_axes(surfaces, &setup->space);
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
        if (param->context && (!is_axis(cut, i) || !surfaces->placed || isnan(cut->through[i])))
            cut->through[i] = param->now;
        else if (!param_contains(param, cut->through[i]))
            cut->through[i] = param->kind == PARAM_CATEGORY ? param_choice(param, 0)
                                                            : param_snap(param, cut->through[i]);
    }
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
static double setting_at(const Param *param, double place) {
    Axis axis = axis_of_param(param);
    double value = axis_setting(&axis, place);
    if (axis.choices)
        return value;
    double grain =
        pow(10, floor(log10(param->log ? value / 20 : axis.high / 200 - axis.low / 200)));
    return param_snap(param, round_digits(round(value / grain) * grain, 14));
}

static void nudge(const App *app, Surfaces *surfaces, int index, int steps, int steps_in_all) {
    const Param *param = &app_study(app)->setup.space.params[index];
    Axis axis = axis_of_param(param);
    double *value = &surfaces->cut.through[index], from = *value, place = axis_place(&axis, from);
    surfaces->placed = true;
    if (axis.choices) {
        *value = axis_setting(&axis, (isnan(place) ? 0 : place) + steps);
        return;
    }
    /* A coarse step may need more than one move to reach its next value. */
    for (int moves = 1; *value == from && moves < steps_in_all; moves++) {
        double share = axis_share(&axis, place) + (double)moves * steps / steps_in_all;
        *value = setting_at(param, axis_value(&axis, clamp(share, 0, 1)));
    }
}

void move_cursor(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    const Key *key = &app->key;
    Canvas area = {0};
    for (int i = 0; i < surfaces->plot_count; i++)
        if (surfaces->plots[i].area.width > area.width)
            area = surfaces->plots[i].area;
    int steps = key_is(key, "Left Down h j S-Left S-Down") ? -1 : 1;
    steps *= key->name[0] == 'S' ? COARSE : 1;
    if (key_is(key, "Left Right h l S-Left S-Right"))
        nudge(app, surfaces, surfaces->cut.across, steps, max_int(area.width, 20));
    else if (surfaces->cut.up >= 0)
        nudge(app, surfaces, surfaces->cut.up, steps, max_int(area.height, 10));
}

void cursor_mouse(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    SliceSpec *cut = &surfaces->cut;
    const Param *params = app_study(app)->setup.space.params;
    for (int i = 0; i < surfaces->plot_count; i++) {
        double x, y;
        if (!plot_locate(&surfaces->plots[i], app->key.x, app->key.y, &x, &y))
            continue;
        surfaces->placed = true;
        cut->through[cut->across] = setting_at(&params[cut->across], x);
        if (cut->up >= 0)
            cut->through[cut->up] = setting_at(&params[cut->up], y);
    }
}

const char *unless_plane(const App *app) {
    const Surfaces *surfaces = surfaces_of(app);
    return surfaces->cut.up >= 0 ||
                   next_off_axes(surfaces, &app_study(app)->setup.space, -1, true) >= 0
               ? NULL
               : "this study has one parameter";
}

const char *unless_held(const App *app) {
    return surfaces_of(app)->held >= 0 ? NULL : "every parameter is on an axis";
}

/* With nothing held, x swaps the axes. y also passes through having no second axis. */
void change_axis(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    SliceSpec *cut = &surfaces->cut;
    const Space *space = &app_study(app)->setup.space;
    int *axis = key_is(&app->key, "x") ? &cut->across : &cut->up;
    int next = next_off_axes(surfaces, space, *axis, true);
    if (axis == &cut->up) {
        cut->up = next > cut->up ? next : -1;
    } else if (next >= 0) {
        cut->across = next;
    } else {
        next = cut->up;
        cut->up = cut->across;
        cut->across = next;
    }
    if (surfaces->held < 0 || is_axis(cut, surfaces->held))
        surfaces->held = next_off_axes(surfaces, space, -1, false);
    if (*axis >= 0 && space->params[*axis].context)
        app_say(app, INK_ACCENT, "%s is only looked along: suggestions keep the context at hand",
                space->params[*axis].name);
}

void change_held(App *app) {
    Surfaces *surfaces = surfaces_of(app);
    surfaces->held = next_off_axes(surfaces, &app_study(app)->setup.space, surfaces->held, false);
    app_say(app, INK_ACCENT, ", and . now move %s",
            app_study(app)->setup.space.params[surfaces->held].name);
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
        if (param->context && !is_axis(&surfaces->cut, i) && form_changed(form, line))
            return form_blame(form, line) ||
                   fail(error, "%s is a context, which C changes", param->name);
        if (!param_contains(param, point[i]))
            return form_blame(form, line) ||
                   fail(error, "%s is outside the range of %s", form_text(form, line), param->name);
    }
    go_to(surfaces, point);
    surfaces->placed = true;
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
