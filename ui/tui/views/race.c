/* The Race view: every acquisition on the study's problem, from the same starts, as it happens. */
#include "core/simulation/race.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/form.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <stdlib.h>

enum {
    ROOMY_WIDTH = 120,
    ROOMY_HEIGHT = 30,
    MOST_SEEDS = 100,
    MOST_BUDGET = 2000,
    CHART_POINTS = 200
};

typedef struct {
    Ink ink;
    const char *about;
} EntrantLook;

static const EntrantLook RULES[ACQUISITION_COUNT] = {
    [ACQUISITION_AUTO] = {.about = "cairn's default, which mixes the others' moves."},
    [ACQUISITION_PES] = {.about = "Tries what tells most about where the optimum is."},
    [ACQUISITION_MES] = {.about = "Tries what tells most about how good the optimum is."},
    [ACQUISITION_JES] = {.about = "Tries what tells most about its place and its value."},
    [ACQUISITION_EI] = {.about = "Tries what is expected to improve most on the best."},
    [ACQUISITION_RANDOM] = {.about = "Learns nothing from results: the one to beat."},
    [ACQUISITION_DC_MFPI] = {.about =
                                 "Trains the run likeliest to improve, looking as far ahead as the "
                                 "difficulty allows."},
    [ACQUISITION_MFPI_RANDOM] =
        {.about = "The same forecasts, but with a horizon and a threshold drawn at "
                  "random."},
    [ACQUISITION_HALVING] = {.about = "Trains many runs a little, and the best of them more."},
};

static const char *const POINT_NAMES[] = {
    [RACE_MEASURED] = "best result", [RACE_RECOMMENDED] = "recommended point"};

/* The view and its job each hold the race, since either may end first. */
typedef struct {
    Race *race;
    int holders;
} SharedRace;

typedef struct {
    SharedRace *shared; /* NULL before the first start */
    int selected;       /* a rule's index in the plan */
    RacePoint point;
    bool linear;
    Canvas panels[ACQUISITION_COUNT]; /* as last drawn, for the mouse */
} RaceView;

static bool has_warm_start(const RacePlan *plan) {
    return plan->warm[0];
}

static Phrase entrant_title(const RacePlan *plan, int rule) {
    return has_warm_start(plan) ? phrase_of("%s", race_entrant_name(plan, rule))
                                : acquisition_title(plan->rules[rule]);
}

static EntrantLook entrant_look(const RacePlan *plan, int rule) {
    static const EntrantLook WARM = {
        .ink = INK_GIVEN,
        .about = "Starts from three earlier campaigns on shifted copies of the problem."};
    static const EntrantLook COLD = {.ink = INK_STRONG,
                                     .about = "The same rule, starting from nothing."};
    if (has_warm_start(plan))
        return plan->warm[rule] ? WARM : COLD;
    EntrantLook look = RULES[plan->rules[rule]];
    look.ink = acquisition_ink(plan->rules[rule]);
    return look;
}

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
    app_say(app, INK_GOOD, "the race is over, with %s in front",
            entrant_title(race_plan(race), order[0]).text);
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

/* One frame's figures, at up to CHART_POINTS places along the race. */
typedef struct {
    const Race *race;
    const RacePlan *plan;
    RacePoint point;
    int spent, points;
    int order[ACQUISITION_COUNT];
    Axis x, y;
    double at[CHART_POINTS];
    double low[ACQUISITION_COUNT][CHART_POINTS], median[ACQUISITION_COUNT][CHART_POINTS],
        high[ACQUISITION_COUNT][CHART_POINTS];
} RaceChart;

/* No regret at all has no place on a logarithmic axis, so it lies along the floor. */
static double floored(const RaceChart *chart, double regret) {
    return regret < chart->y.low ? chart->y.low : regret;
}

static void chart_fill(RaceChart *chart, const RaceView *view, int spent) {
    const Race *race = view->shared->race;
    bool linear = view->linear;
    *chart = (RaceChart){.race = race,
                         .plan = race_plan(race),
                         .point = view->point,
                         .spent = spent,
                         .points = min_int(spent, CHART_POINTS),
                         .y = axis_empty(!linear)};
    chart->x = (Axis){0, chart->plan->budget, .whole = true};
    race_rank(race, chart->point, spent, chart->order);
    for (int i = 0; i < chart->points; i++) {
        chart->at[i] = 1 + (int)((spent - 1.0) * i / max_int(chart->points - 1, 1));
        for (int rule = 0; rule < chart->plan->rule_count; rule++) {
            RaceScore score = race_score(race, chart->point, rule, (int)chart->at[i]);
            axis_include(&chart->y, chart->low[rule][i] = score.low);
            axis_include(&chart->y, chart->median[rule][i] = score.median);
            axis_include(&chart->y, chart->high[rule][i] = score.high);
        }
    }
    chart->y = axis_padded(chart->y, 0.04);
    chart->y.low = linear ? 0 : chart->y.low;
    chart->y.name = "regret";
    for (int rule = 0; rule < chart->plan->rule_count; rule++)
        for (int i = 0; i < chart->points; i++) {
            chart->low[rule][i] = floored(chart, chart->low[rule][i]);
            chart->median[rule][i] = floored(chart, chart->median[rule][i]);
            chart->high[rule][i] = floored(chart, chart->high[rule][i]);
        }
}

static Ink ink_of(const RaceChart *chart, int rule) {
    return entrant_look(chart->plan, rule).ink;
}

static Phrase title_of(const RaceChart *chart, int rule) {
    return entrant_title(chart->plan, rule);
}

static void draw_band(const RaceChart *race, Chart *chart, int rule) {
    Phrase name = phrase_of("%s, middle half", title_of(race, rule).text);
    chart_band(chart, PEN(.name = name.text, .ink = ink_of(race, rule), .wash = WASH_PALE),
               race->at, race->low[rule], race->high[rule], race->points);
}

static void draw_median(const RaceChart *race, Chart *chart, int rule, bool labelled, bool strong) {
    Phrase title = title_of(race, rule);
    chart_line(chart,
               PEN(.name = title.text, .ink = ink_of(race, rule),
                   .label = labelled ? title.text : NULL, .strong = strong),
               race->at, race->median[rule], race->points);
}

static void draw_curves(const App *app, const RaceChart *chart, int selected, Canvas canvas) {
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Regret of the %s", POINT_NAMES[chart->point]);
    Chart *lines = chart_new(chart->x, chart->y);
    draw_band(chart, lines, selected);
    for (int rank = chart->plan->rule_count - 1; rank >= 0; rank--)
        if (chart->order[rank] != selected)
            draw_median(chart, lines, chart->order[rank], true, false);
    draw_median(chart, lines, selected, true, true);
    plot_chart(inside, lines, LABEL_BOTH);
    Phrase caption = phrase_of("%s →", budget_unit(app_study(app)));
    Phrase badge = phrase_of("median of %d seeds, and the middle half for %s", chart->plan->seeds,
                             title_of(chart, selected).text);
    if (!canvas.grid->recording) /* A picture names its axes. */
        panel_caption(canvas, STYLE(INK_DIM), caption.text);
    panel_badge(canvas, STYLE(INK_FAINT), canvas.width >= 90 ? badge.text : "medians");
}

/* One rule's band and median, and where each of its seeds has got to. */
static void draw_rule_panel(const RaceChart *chart, int rule, bool selected, Canvas canvas) {
    Canvas inside = panel_draw(&canvas, ink_of(chart, rule), "%s", title_of(chart, rule).text);
    if (selected)
        panel_light(canvas, ink_of(chart, rule));
    Plot plot = plot_axes(inside, chart->x, chart->y, LABEL_X);
    draw_band(chart, plot.chart, rule);
    draw_median(chart, plot.chart, rule, false, false);
    for (int seed = 0; seed < chart->plan->seeds; seed++)
        chart_point(
            plot.chart, PEN(.name = "seed", .ink = ink_of(chart, rule), .marker = L'•'),
            chart->spent,
            floored(chart, race_regret(chart->race, chart->point, rule, seed, chart->spent)), 0);
}

static void draw_place(const RaceChart *chart, int rank, bool selected, Canvas row) {
    int rule = chart->order[rank];
    RaceScore score = race_score(chart->race, chart->point, rule, chart->spent);
    canvas_value(row, "median regret", title_of(chart, rule).text, score.median);
    canvas_value(row, "leads", title_of(chart, rule).text, score.wins);
    uint8_t lit = selected ? LIT : 0;
    draw_fill(row, ' ', STYLE(0, selected ? INK_CHOSEN : INK_NONE, lit));
    if (row.width >= 38) {
        draw_right(cut_right(&row, 6), 0, STYLE(INK_DIM, 0, lit),
                   phrase_of("%.1f", 1e3 * score.seconds).text);
        draw_right(cut_right(&row, 6), 0, STYLE(INK_TEXT, 0, lit),
                   phrase_of("%.1f", score.wins).text);
    }
    draw_right(cut_right(&row, 9), 0, STYLE(INK_STRONG, 0, lit | BOLD),
               number_rounded(score.median, 2).text);
    draw_text(row, draw_format(row, 0, 0, STYLE(INK_FAINT, 0, lit), "%d ", rank + 1), 0,
              STYLE(ink_of(chart, rule), 0, lit | BOLD), title_of(chart, rule).text);
}

/* Where every search has got to, with a row for each rule in the order of the standings. */
static void draw_seeds(const RaceChart *race, Canvas canvas) {
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Every seed");
    int count = race->plan->rule_count;
    Phrase titles[ACQUISITION_COUNT];
    const char *rows[ACQUISITION_COUNT];
    Axis regrets = axis_empty(race->y.log);
    for (int row = 0; row < count; row++) {
        titles[row] = title_of(race, race->order[count - 1 - row]);
        rows[row] = titles[row].text;
        for (int seed = 0; seed < race->plan->seeds; seed++)
            axis_include(&regrets, race_regret(race->race, race->point, row, seed, race->spent));
    }
    regrets = axis_padded(regrets, 0.05);
    regrets.low = regrets.log ? regrets.low : 0;
    regrets.name = "regret";
    Axis rules = axis_of_labels(rows, count);
    rules.name = "acquisition";
    Chart *chart = plot_axes(inside, regrets, rules, LABEL_BOTH).chart;
    for (int row = 0; row < count; row++) {
        int rule = race->order[count - 1 - row];
        for (int seed = 0; seed < race->plan->seeds; seed++)
            chart_point(chart, PEN(.name = "seed", .ink = ink_of(race, rule), .marker = L'•'),
                        race_regret(race->race, race->point, rule, seed, race->spent), row, 0);
        chart_point(
            chart, PEN(.name = "median", .ink = ink_of(race, rule), .marker = L'│', .strong = true),
            race_score(race->race, race->point, rule, race->spent).median, row, 0);
    }
    panel_badge(canvas, STYLE(INK_FAINT), "│ median");
}

static void draw_standings(const App *app, const RaceChart *chart, int selected, Canvas canvas) {
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Standings"), 1, 0);
    bool roomy = inside.height >= 17, running = jobs_running(app->jobs, &RACING);
    Phrase count =
        phrase_of("%d of %d %s", chart->spent, chart->plan->budget, budget_unit(app_study(app)));
    panel_badge(canvas, STYLE(running ? INK_ACCENT : INK_WARN),
                running                              ? "running"
                : chart->spent < chart->plan->budget ? "paused"
                                                     : "over");
    draw_text(cut_top(&inside, 1), 0, 0, STYLE(INK_TEXT), count.text);
    draw_meter(cut_top(&inside, 2), (double)chart->spent / chart->plan->budget, INK_ACCENT);
    draw_right(cut_top(&inside, 1), 0, STYLE(INK_FAINT),
               inside.width >= 38 ? "regret leads    ms" : "regret");
    for (int rank = 0; rank < chart->plan->rule_count; rank++)
        draw_place(chart, rank, chart->order[rank] == selected, cut_top(&inside, 1));
    RaceScore score = race_score(chart->race, chart->point, selected, chart->spent);
    Phrase half = phrase_of("Half of its seeds lie between %s and %s.",
                            number_rounded(score.low, 2).text, number_rounded(score.high, 2).text);
    draw_text(inside, 0, 1, STYLE(ink_of(chart, selected), 0, BOLD),
              title_of(chart, selected).text);
    int y = draw_wrapped(inside, 2, STYLE(INK_TEXT), entrant_look(chart->plan, selected).about);
    y = draw_wrapped(inside, y, STYLE(INK_DIM), half.text);
    if (!roomy)
        return;
    draw_wrapped(inside, y + 1, STYLE(INK_FAINT),
                 "Leads: the seeds in which it is ahead. ms: its time to choose. Where bands "
                 "overlap, the order may be luck.");
}

static void draw_waiting(const App *app, const RaceView *view, Canvas canvas) {
    RacePlan plan = first_plan(app);
    Canvas inside = canvas_centre(panel_draw(&canvas, INK_STRONG, "Race"), 70, plan.rule_count + 9);
    Canvas heading = cut_top(&inside, 4);
    Phrase text = {0};
    for (int rule = 0; rule < plan.rule_count; rule++)
        phrase_add(&text, "%s%s",
                   !rule                        ? ""
                   : rule + 1 < plan.rule_count ? ", "
                                                : " and ",
                   entrant_title(&plan, rule).text);
    phrase_add(&text,
               " each search %s afresh, with %d seeds and %d %s, and are scored by the %s. Your "
               "study stays as it is.",
               app_study(app)->setup.problem, plan.seeds, plan.budget, budget_unit(app_study(app)),
               POINT_NAMES[view->point]);
    for (int rule = 0; rule < plan.rule_count; rule++) {
        EntrantLook look = entrant_look(&plan, rule);
        Canvas about = inside;
        draw_text(cut_left(&about, 13), 0, 0, STYLE(look.ink, 0, BOLD),
                  entrant_title(&plan, rule).text);
        cut_top(&inside, draw_wrapped(about, 0, STYLE(INK_DIM), look.about));
    }
    draw_centred(cut_bottom(&inside, 2), 0, STYLE(INK_ACCENT, 0, BOLD),
                 jobs_running(app->jobs, &RACING) ? "On their marks…" : "Space starts the race");
    draw_wrapped(heading, 0, STYLE(INK_TEXT), text.text);
}

static void draw(App *app, void *state, Canvas canvas) {
    RaceView *view = state;
    int spent = view->shared ? race_spent(view->shared->race) : 0;
    if (!spent) {
        draw_waiting(app, view, canvas);
        return;
    }
    RaceChart *chart = allocate(1, sizeof *chart);
    chart_fill(chart, view, spent);
    chart->x.name = budget_unit(app_study(app));
    bool roomy = canvas.width >= ROOMY_WIDTH && canvas.height >= ROOMY_HEIGHT;
    Canvas panels = cut_bottom(&canvas, roomy ? canvas.height * 3 / 10 : 0);
    for (int rule = 0, count = chart->plan->rule_count; rule < count; rule++) {
        view->panels[rule] = cut_share(&panels, count - rule);
        if (roomy)
            draw_rule_panel(chart, rule, rule == view->selected, view->panels[rule]);
    }
    Canvas side = cut_right(&canvas, canvas.width >= ROOMY_WIDTH ? 42 : 27);
    int rows = chart->plan->rule_count + 3;
    Canvas seeds = cut_bottom(&side, side.height >= 2 * rows + 13 ? rows : 0);
    draw_standings(app, chart, view->selected, side);
    draw_curves(app, chart, view->selected, canvas);
    if (seeds.height)
        draw_seeds(chart, seeds);
    free(chart);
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
     "what is scored"},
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
        "is better. A line is the median over the seeds, a band their middle half, and • one seed.",
    .suits = suits,
    .state_size = sizeof(RaceView),
    .draw = draw,
    .mouse = click,
    .begin = show_race,
    .release = release,
    .actions = ACTIONS,
};
