/* The Race view: every acquisition on the study's problem, from the same starts, as it happens. */
#include "models/support/memory.h"
#include "ui/tui/views/race/race.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/form.h"

#include <stdlib.h>

enum { MOST_SEEDS = 100, MOST_BUDGET = 2000 };

/* A study that learns from sources races a warm start against a cold one. */
static RacePlan first_plan(const App *app) {
    const Study *study = app_study(app);
    return study->source_count
               ? race_warm_plan(&study->setup, app->acquisition ?: study->setup.acquisition)
               : race_usual_plan(&study->setup);
}

static void release_race(void *data) {
    SharedRace *shared = *(SharedRace **)data;
    if (!shared || --shared->holders)
        return;
    race_free(shared->race);
    free(shared);
}

static void run(void *data, Progress *progress) {
    Race *race = (*(SharedRace **)data)->race;
    do
        progress->permille = 1000 * race_spent(race) / race_plan(race)->budget;
    while (race_advance(race, &progress->cancel));
}

static void announce(App *app, void *data) {
    const Race *race = (*(SharedRace **)data)->race;
    const RaceView *view = app_state(app, &RACE_VIEW);
    int order[ACQUISITION_COUNT];
    if (race != view->shared->race)
        return;
    race_rank(race, view->point, race_spent(race), order);
    Phrase news = phrase_of("the race is over, with %s in front",
                            entrant_title(race_plan(race), order[0]).text);
    for (int rule = 0; rule < race_plan(race)->rule_count; rule++)
        if (rule != order[0] &&
            2 * race_time_ahead(race, view->point, rule, race_spent(race)) > race_spent(race))
            phrase_add(&news, "; %s led for most of it", entrant_title(race_plan(race), rule).text);
    app_say(app, INK_GOOD, "%s", news.text);
}

static const JobKind RACING = {.label = "racing",
                               .size = sizeof(SharedRace *),
                               .work = run,
                               .finish = announce,
                               .release = release_race,
                               .on_request = true};

static void resume(App *app, RaceView *view) {
    view->shared->holders++;
    jobs_start(app->jobs, &RACING, &view->shared, NULL);
}

static bool start(App *app, RaceView *view, RacePlan plan, Error *error) {
    plan.recommends = view->point == RACE_RECOMMENDED;
    Race *race = race_new(&app_study(app)->setup, NULL, plan, error);
    if (!race)
        return false;
    release_race(&view->shared);
    view->shared = duplicate(&(SharedRace){race, 1}, 1, sizeof(SharedRace));
    resume(app, view);
    return true;
}

static bool is_over(const Race *race) {
    return race_spent(race) == race_plan(race)->budget;
}

static void start_or_pause(App *app) {
    RaceView *view = view_state(app);
    Error error;
    if (jobs_running(app->jobs, &RACING))
        jobs_cancel(app->jobs, &RACING);
    else if (view->shared && is_over(view->shared->race))
        app_say(app, INK_DIM, "the race is over; = sets up another");
    else if (view->shared)
        resume(app, view);
    else if (!start(app, view, first_plan(app), &error))
        app_report(app, false, &error);
}

void show_race(App *app) {
    app->view = &RACE_VIEW;
    app->message[0] = 0;
    start_or_pause(app);
}

static bool submit_plan(App *app, Form *form, Error *error) {
    RacePlan plan = first_plan(app);
    return form_int(form, 0, 1, MOST_SEEDS, &plan.seeds, error) &&
           form_int(form, 1, 2, MOST_BUDGET, &plan.budget, error) &&
           start(app, app_state(app, &RACE_VIEW), plan, error);
}

static void open_plan_form(App *app) {
    const RaceView *view = view_state(app);
    RacePlan plan = view->shared ? *race_plan(view->shared->race) : first_plan(app);
    Form *form = form_open(app, "A new race", NULL, submit_plan, 0);
    form_add(form, (Field){.label = "seeds",
                           .text = number_exact(plan.seeds).text,
                           .enter = ENTER_MOVES_ON,
                           .help = "How many searches each acquisition makes."});
    form_add(form, (Field){.label = budget_unit(app_study(app)),
                           .text = number_exact(plan.budget).text,
                           .help = "The length of each search."});
}

static void draw(App *app, void *state, Canvas canvas) {
    RaceView *view = state;
    bool running = jobs_running(app->jobs, &RACING);
    RacePlan plan = view->shared ? *race_plan(view->shared->race) : first_plan(app);
    if (view->shared && race_spent(view->shared->race))
        draw_race(app, view, running, canvas);
    else
        draw_start_line(app, &plan, view->point, running, canvas);
}

static const char *unless_begun(const App *app) {
    const RaceView *view = view_state(app);
    return view->shared && race_spent(view->shared->race) ? NULL : "the race has not begun";
}

/* Up and down follow the standings, and left and right the panels. */
static void select_rule(App *app) {
    RaceView *view = view_state(app);
    const Race *race = view->shared->race;
    int count = race_plan(race)->rule_count, order[ACQUISITION_COUNT] = {0}, at = 0;
    for (int i = 0; i < count; i++)
        order[i] = i;
    if (key_is(&app->key, "Up Down"))
        race_rank(race, view->point, race_spent(race), order);
    while (at < count - 1 && order[at] != view->selected)
        at++;
    view->selected = order[(at + (key_is(&app->key, "Up Left") ? count - 1 : 1)) % count];
}

static void click(App *app) {
    RaceView *view = view_state(app);
    for (int rule = 0; rule < ACQUISITION_COUNT; rule++)
        if (canvas_holds(view->panels[rule], app->key.x, app->key.y))
            view->selected = rule;
}

static void toggle_scale(App *app) {
    ((RaceView *)view_state(app))->linear ^= true;
}

/* Recommending slows a race, so it is done only on request. The searches come out the same. */
static void toggle_point(App *app) {
    RaceView *view = view_state(app);
    const RacePlan *plan = view->shared ? race_plan(view->shared->race) : NULL;
    Error error;
    view->point = view->point == RACE_MEASURED ? RACE_RECOMMENDED : RACE_MEASURED;
    bool again = plan && view->point == RACE_RECOMMENDED && !plan->recommends;
    app_say(app, INK_ACCENT, "%s the %s", again ? "the same race again, scoring" : "scoring",
            POINT_NAMES[view->point]);
    if (again && !start(app, view, *plan, &error)) {
        view->point = RACE_MEASURED;
        app_report(app, false, &error);
    }
}

static bool suits(const App *app) {
    return !race_unsuited(&app_study(app)->setup);
}

static void release(void *state) {
    release_race(&((RaceView *)state)->shared);
}

static const KeyAction ACTIONS[] = {
    {"race", "Space p", "start the race, pause it, or carry on", start_or_pause, NULL, 0,
     "race or pause"},
    {"single out", "Up Down Left Right", "show another acquisition's band", select_rule,
     unless_begun, 0, "single out"},
    {"new race", "=", "start again, with other seeds or another budget", open_plan_form, NULL, 0,
     "new race"},
    {"score", "v", "score the recommended point, or the best result", toggle_point, NULL, 0,
     "score"},
    {"scale", "L", "show regret on a logarithmic scale, or a linear one", toggle_scale,
     unless_begun, 0, "scale"},
    {0},
};

const View RACE_VIEW = {
    .name = "Race",
    .about =
        "Each acquisition searches this problem afresh, once for each seed; the study stays as it "
        "is. Regret is how far the best result so far, or the point that the model recommends, "
        "truly falls short of the optimum, so lower "
        "is better. A line is the median over the seeds, a band their middle half, and • one seed. "
        "▽ lies below the scale.",
    .suits = suits,
    .state_size = sizeof(RaceView),
    .draw = draw,
    .mouse = click,
    .begin = show_race,
    .release = release,
    .actions = ACTIONS,
};
