/* The Curves view's keys and mouse: looking about, and overruling the decisions. */
#include "core/domain/results.h"
#include "core/simulation/demo.h"
#include "models/support/stats.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/live.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/widgets/form.h"

static void select_trial(App *app, CurvesState *curves, int id) {
    app->trial = curves->seen_trial = id;
    curves->candidate = 0;
}

/* Up goes to the curve above, whichever way is better. */
static void select_curve(App *app) {
    CurvesState *curves = view_state(app);
    const Study *study = app_study(app);
    const int *order = curves->overview.order;
    int rank = 0, stride = key_stride(&app->key, 10);
    while (study->trials[order[rank]].id != app->trial)
        rank++;
    rank += study->setup.outcomes[0].goal == GOAL_MINIMIZE ? -stride : stride;
    select_trial(app, curves, study->trials[order[clamp_int(rank, 0, study->count - 1)]].id);
}

static void select_best(App *app) {
    CurvesState *curves = view_state(app);
    const Trial *best = study_best(app_study(app), 0);
    if (best)
        select_trial(app, curves, best->id);
    else
        app_say(app, INK_WARN, "%s", no_best_text(app_study(app)));
}

static const char *unless_ranked(const App *app) {
    const NextDecision *decision = &((const CurvesState *)view_state(app))->decision;
    return !decision->model || !model_suits(decision->model, app_study(app))
               ? "the candidates are still being ranked"
           : decision->candidate_count ? NULL
                                       : "nothing is left to train";
}

static void look_at(App *app, CurvesState *curves, int row) {
    int trial = curves->decision.candidates[row].trial;
    curves->ranking.selected = row;
    if (trial)
        select_trial(app, curves, trial);
    else
        curves->candidate = row + 1;
}

/* The first press looks at the row where the list stands. */
static void select_candidate(App *app) {
    CurvesState *curves = view_state(app);
    const NextDecision *decision = &curves->decision;
    int row = curves->ranking.selected, trial = decision->candidates[row].trial;
    if (curves->candidate || (trial && trial == app->trial))
        row += key_is(&app->key, "Left") ? -1 : 1;
    look_at(app, curves, clamp_int(row, 0, decision->candidate_count - 1));
}

void curves_mouse(App *app) {
    CurvesState *curves = view_state(app);
    const Trial *nearest = chart_nearest(app, curves, app->key.x, app->key.y);
    if (nearest)
        select_trial(app, curves, nearest->id);
    else if (!unless_ranked(app) && listing_key(&curves->ranking, &app->key))
        look_at(app, curves,
                min_int(curves->ranking.selected, curves->decision.candidate_count - 1));
}

static const char *unless_chosen(const App *app) {
    return curves_new_candidate(view_state(app)) ? NULL : unless_selected(app);
}

static const char *unless_trial(const App *app) {
    return curves_new_candidate(view_state(app))
               ? "this configuration has not been started: t starts it"
               : unless_selected(app);
}

static const char *unless_training(const App *app) {
    const char *refusal = unless_trial(app);
    return refusal || app_trial(app)->status == TRIAL_PENDING
               ? refusal
               : "only a run that is training can be frozen";
}

static void pass_to_run(App *app) {
    if (app->live)
        live_adopt(app->live, app->trial);
}

static void thaw(App *app) {
    const ThawCandidate *unstarted = curves_new_candidate(view_state(app));
    Error error;
    bool done = unstarted ? action_propose(app->session, unstarted->point, unstarted->to_epoch,
                                           &app->trial, &error)
                          : action_thaw(app->session, app->trial, 0, &error);
    if (app_report(app, done, &error))
        pass_to_run(app);
}

static bool submit_thaw(App *app, Form *form, Error *error) {
    int epoch = 0;
    if (!form_int(form, 0, 1, app_study(app)->setup.epochs, &epoch, error) ||
        !action_thaw(app->session, form_subject(form), epoch, error))
        return false;
    app->trial = form_subject(form);
    pass_to_run(app);
    return app_report(app, true, NULL);
}

static void open_thaw_form(App *app) {
    Phrase title =
        phrase_of("Thaw trial %d, which has run %d epochs", app->trial, app_trial(app)->epochs_run);
    form_add(form_open(app, title.text, NULL, submit_thaw, app->trial),
             (Field){.label = "until epoch",
                     .text = number_exact(app_study(app)->setup.epochs).text,
                     .help = "The last epoch to train.",
                     .required = true});
}

static void freeze(App *app) {
    Error error;
    app_report(app, action_freeze(app->session, app->trial, &error), &error);
}

static void next_zoom(App *app) {
    CurvesState *curves = view_state(app);
    curves->zoom = (curves->zoom + 1) % ZOOM_COUNT;
}

/* Values that are stretched go on a log scale, then a linear one, and back. */
static void next_scale(App *app) {
    CurvesState *curves = view_state(app);
    bool log = curves->plot.y.log, bent = curves->plot.y.knee > 0;
    bool positive = curves->overview.ranges[curves->zoom].low > 0;
    if (key_is(&app->key, "x"))
        curves->other_epochs ^= true;
    else if (log || (bent && !positive))
        curves->scale = SCALE_LINEAR;
    else if (curves->scale != SCALE_FITTED && (curves->fitted_bends || !positive))
        curves->scale = SCALE_FITTED;
    else if (positive)
        curves->scale = SCALE_LOG;
    else
        app_say(app, INK_WARN, "a log scale needs values above 0");
    if (curves->scale != SCALE_FITTED && bent)
        curves->fitted_bends = true;
}

static const char *unless_drawn(const App *app) {
    return curve_problem_find(app_study(app)->setup.problem)
               ? NULL
               : "only the curves demos have curves that the diffusion model drew";
}

static void toggle_truth(App *app) {
    app->show_truth ^= true;
}

const KeyAction CURVES_ACTIONS[] = {
    {"select curve", "Up Down PageUp PageDown WheelUp WheelDown",
     "select the curve above or below; a click does too", select_curve, unless_selected, WAITS,
     "curve"},
    {"thaw", "t", "train it a tenth of a run further, or start a new one", thaw, unless_chosen,
     CHANGES, "thaw"},
    {"freeze", "z", "stop it at the epochs that it has", freeze, unless_training, CHANGES,
     "freeze"},
    {"drop", "d", "never train it again", drop_trial, unless_trial, CHANGES, "drop"},
    {"thaw until", "T", "train it up to an epoch that you type", open_thaw_form, unless_trial,
     CHANGES},
    {"look ahead", "Left Right", "look at the candidates in turn, new ones too", select_candidate,
     unless_ranked, WAITS, "candidates"},
    {"select best", "*", "select the best run", select_best, unless_selected, WAITS},
    {"zoom", "Z", "show only the leaders' later epochs, then every value, then the usual",
     next_zoom, NULL, 0, "zoom"},
    {"log scale", "y x", "y puts the values on a log scale, or off it; x the epochs", next_scale},
    {"drawn curves", "D", "show the task's whole curves, as the diffusion model drew them",
     toggle_truth, unless_drawn, 0, "drawn curves"},
    {0},
};
