/* The Race view's charts and standings. */
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/race/race.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>

enum { ROOMY_WIDTH = 120, ROOMY_HEIGHT = 30, ALL_COLUMNS = 38, CHART_POINTS = 200 };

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

static bool has_warm_start(const RacePlan *plan) {
    return plan->warm[0];
}

Phrase entrant_title(const RacePlan *plan, int rule) {
    return has_warm_start(plan) ? phrase_of("%s", race_entrant_name(plan, rule))
                                : acquisition_title(plan->rules[rule]);
}

static EntrantLook entrant_look(const RacePlan *plan, int rule) {
    static const EntrantLook WARM = {
        .ink = INK_GIVEN,
        .about = "Starts from three earlier campaigns on shifted copies of the problem."};
    static const EntrantLook COLD = {.ink = INK_DIM,
                                     .about = "The same rule, starting from nothing."};
    if (has_warm_start(plan))
        return plan->warm[rule] ? WARM : COLD;
    EntrantLook look = RULES[plan->rules[rule]];
    look.ink = acquisition_ink(plan->rules[rule]);
    return look;
}

/* One frame's figures, at up to CHART_POINTS places along the race. */
typedef struct {
    const Race *race;
    const RacePlan *plan;
    RacePoint point;
    bool running;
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
    if (race->y.log && !race_score(race->race, race->point, rule, race->spent).median)
        chart_point(chart, PEN(.name = "no regret", .ink = ink_of(race, rule)), race->spent, 0, 0);
}

static void draw_curves(const App *app, const RaceChart *chart, int selected, Canvas canvas) {
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Regret of the %s", POINT_NAMES[chart->point]);
    Chart *lines = chart_new(chart->x, chart->y);
    bool duel = chart->plan->rule_count == 2;
    if (duel)
        draw_band(chart, lines, !selected);
    draw_band(chart, lines, selected);
    for (int rank = chart->plan->rule_count - 1; rank >= 0; rank--)
        if (chart->order[rank] != selected)
            draw_median(chart, lines, chart->order[rank], true, false);
    draw_median(chart, lines, selected, true, true);
    plot_chart(inside, lines, LABEL_BOTH);
    Phrase caption = phrase_of("%s →", budget_unit(app_study(app)));
    Phrase badge = phrase_of("median of %d seeds, and the middle half for %s", chart->plan->seeds,
                             duel ? "each" : title_of(chart, selected).text);
    if (!canvas.grid->recording) /* A picture names its axes. */
        panel_caption(canvas, STYLE(INK_DIM), caption.text);
    panel_badge(canvas, STYLE(INK_FAINT), canvas.width >= 90 ? badge.text : "medians");
}

static void draw_searches(const RaceChart *race, Chart *chart, int rule) {
    double regrets[CHART_POINTS];
    for (int seed = 0; seed < race->plan->seeds; seed++) {
        for (int i = 0; i < race->points; i++)
            regrets[i] =
                race_regret(race->race, race->point, rule, seed, (int)race->at[i]) ?: race->y.low;
        chart_line(chart,
                   PEN(.name = phrase_of("search %d", seed + 1).text, .ink = ink_of(race, rule),
                       .no_key = true),
                   race->at, regrets, race->points);
    }
}

/* One rule's median and band, or given room every search, and where each has got to. */
static void draw_rule_panel(const RaceChart *chart, int rule, bool selected, Canvas canvas) {
    enum { WIDE = 60, FEW_SEEDS = 16 };
    Canvas inside = panel_draw(&canvas, ink_of(chart, rule), "%s", title_of(chart, rule).text);
    bool each = inside.width >= WIDE && chart->plan->seeds <= FEW_SEEDS;
    if (selected)
        panel_light(canvas, ink_of(chart, rule));
    Plot plot = plot_axes(inside, chart->x, chart->y, LABEL_BOTH);
    if (each) {
        panel_badge(canvas, STYLE(INK_FAINT), "every search");
        draw_searches(chart, plot.chart, rule);
    } else {
        draw_band(chart, plot.chart, rule);
        draw_median(chart, plot.chart, rule, false, false);
    }
    for (int seed = 0; seed < chart->plan->seeds; seed++)
        chart_point(plot.chart, PEN(.name = "seed", .ink = ink_of(chart, rule), .marker = L'•'),
                    chart->spent, race_regret(chart->race, chart->point, rule, seed, chart->spent),
                    0);
}

static void draw_place(const RaceChart *chart, int rank, bool selected, Canvas row) {
    int rule = chart->order[rank];
    RaceScore score = race_score(chart->race, chart->point, rule, chart->spent);
    canvas_value(row, "median regret", title_of(chart, rule).text, score.median);
    canvas_value(row, "leads", title_of(chart, rule).text, score.wins);
    uint8_t lit = selected ? LIT : 0;
    draw_fill(row, ' ', STYLE(0, selected ? INK_CHOSEN : INK_NONE, lit));
    if (row.width >= ALL_COLUMNS) {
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
    double scatter = inside.height > 3 * count ? 0.6 : 0; /* so that equal regrets all show */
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
                        race_regret(race->race, race->point, rule, seed, race->spent),
                        row + scatter * ((seed + 0.5) / race->plan->seeds - 0.5), 0);
        chart_point(
            chart, PEN(.name = "median", .ink = ink_of(race, rule), .marker = L'│', .strong = true),
            race_score(race->race, race->point, rule, race->spent).median, row, 0);
    }
    panel_badge(canvas, STYLE(INK_FAINT), "│ median");
}

/* Half a remark is worse than none. */
static void draw_if_it_fits(Canvas *canvas, int y, Style style, const char *text) {
    if (draw_wrapped(canvas_part(*canvas, 0, 0, canvas->width, 0), y, style, text) <=
        canvas->height)
        cut_top(canvas, draw_wrapped(*canvas, y, style, text));
}

static void draw_standings(const App *app, const RaceChart *chart, int selected, Canvas canvas) {
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Standings"), 1, 0);
    bool running = chart->running;
    Phrase count =
        phrase_of("%d of %d %s", chart->spent, chart->plan->budget, budget_unit(app_study(app)));
    panel_badge(canvas, STYLE(running ? INK_ACCENT : INK_WARN),
                running                              ? "running"
                : chart->spent < chart->plan->budget ? "paused"
                                                     : "over");
    draw_text(cut_top(&inside, 1), 0, 0, STYLE(INK_TEXT), count.text);
    draw_meter(cut_top(&inside, 2), (double)chart->spent / chart->plan->budget, INK_ACCENT);
    draw_right(cut_top(&inside, 1), 0, STYLE(INK_FAINT),
               inside.width >= ALL_COLUMNS ? "regret leads    ms" : "regret");
    for (int rank = 0; rank < chart->plan->rule_count; rank++)
        draw_place(chart, rank, chart->order[rank] == selected, cut_top(&inside, 1));
    RaceScore score = race_score(chart->race, chart->point, selected, chart->spent);
    Phrase half = phrase_of("Middle half: %s to %s", number_rounded(score.low, 2).text,
                            number_rounded(score.high, 2).text);
    draw_text(inside, 0, 1, STYLE(ink_of(chart, selected), 0, BOLD),
              title_of(chart, selected).text);
    int y = draw_wrapped(inside, 2, STYLE(INK_TEXT), entrant_look(chart->plan, selected).about);
    Phrase ahead = phrase_of("Ahead at %d of %d %s",
                             race_time_ahead(chart->race, chart->point, selected, chart->spent),
                             chart->spent, budget_unit(app_study(app)));
    cut_top(&inside, y);
    draw_if_it_fits(&inside, 0, STYLE(INK_DIM), half.text);
    draw_if_it_fits(&inside, 0, STYLE(INK_DIM), ahead.text);
    if (inside.width >= ALL_COLUMNS)
        draw_if_it_fits(&inside, 1, STYLE(INK_FAINT),
                        "Leads: the seeds that it is winning. ms: time to choose. Where bands "
                        "overlap, the order may be luck.");
}

/* The true function along its first two parameters, with any others at the middle of their range.
 */
static void draw_course(const Setup *setup, Canvas canvas) {
    enum { SIDE = 48, COUNT = SIDE * SIDE };
    const Param *params = setup->space.params;
    int width = setup->space.count, count = width > 1 ? COUNT : 4 * SIDE,
        columns = width > 1 ? SIDE : count;
    double *points = allocate(count, width * sizeof *points), values[COUNT];
    for (int i = 0; i < count; i++) {
        int column = i % columns, row = i / columns;
        for (int k = 0; k < width; k++)
            points[i * width + k] = param_at(&params[k], k == 0   ? column / (columns - 1.0)
                                                         : k == 1 ? row / (SIDE - 1.0)
                                                                  : 0.5);
    }
    problem_values(setup, points, count, values);
    Axis scale = axis_empty(false);
    for (int i = 0; i < count; i++)
        axis_include(&scale, values[i]);
    scale = axis_padded(scale, width > 1 ? 0 : 0.05);
    scale.name = setup->outcomes[0].name;
    Canvas inside = panel_draw(&canvas, INK_GOAL, "The truth, which no search is told");
    Chart *chart = plot_axes(inside, axis_of_param(&params[0]),
                             width > 1 ? axis_of_param(&params[1]) : scale, LABEL_BOTH)
                       .chart;
    Heatmap map = {.values = values,
                   .columns = SIDE,
                   .rows = SIDE,
                   .scale = scale,
                   .ramp = RAMP_VALUE,
                   .reversed = setup->outcomes[0].goal == GOAL_MINIMIZE};
    if (width > 1) {
        heatmap_balance(&map);
        chart_map(chart, &map);
    } else {
        chart_line(chart, PEN(.name = "truth", .ink = INK_GOAL, .strong = true), points, values,
                   count);
    }
    if (width > 2)
        panel_badge(canvas, STYLE(INK_FAINT), "a slice through the middle");
    free(points);
}

void draw_start_line(const App *app, const RacePlan *plan, RacePoint point, bool starting,
                     Canvas canvas) {
    const Setup *setup = &app_study(app)->setup;
    bool pictured = !setup->epochs && canvas.width >= ROOMY_WIDTH && canvas.height >= ROOMY_HEIGHT;
    if (pictured) {
        Canvas entrants = cut_top(&canvas, plan->rule_count + 6);
        draw_course(setup, canvas);
        canvas = entrants;
    }
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Race"), 1, 0);
    inside = pictured ? inside : canvas_centre(inside, 72, plan->rule_count + 9);
    Phrase text = phrase_of("Each searches %s afresh, with %d seeds and %d %s, and is scored by "
                            "the %s. Your study stays as it is.",
                            setup->problem, plan->seeds, plan->budget, budget_unit(app_study(app)),
                            POINT_NAMES[point]);
    for (int rule = 0; rule < plan->rule_count; rule++) {
        EntrantLook look = entrant_look(plan, rule);
        Canvas about = inside;
        draw_text(cut_left(&about, 13), 0, 0, STYLE(look.ink, 0, BOLD),
                  entrant_title(plan, rule).text);
        cut_top(&inside, draw_wrapped(about, 0, STYLE(INK_DIM), look.about));
    }
    draw_text(inside, 0, draw_wrapped(inside, 1, STYLE(INK_TEXT), text.text) + 1,
              STYLE(INK_ACCENT, 0, BOLD), starting ? "On their marks…" : "Space starts the race");
}

void draw_race(const App *app, RaceView *view, bool running, Canvas canvas) {
    RaceChart *chart = allocate(1, sizeof *chart);
    chart_fill(chart, view, race_spent(view->shared->race));
    chart->x.name = budget_unit(app_study(app));
    chart->running = running;
    int count = chart->plan->rule_count;
    bool roomy = canvas.width >= ROOMY_WIDTH && canvas.height >= ROOMY_HEIGHT;
    Canvas panels = cut_bottom(&canvas, roomy ? canvas.height * 3 / 10 : 0);
    for (int rule = 0; rule < count; rule++) {
        view->panels[rule] = cut_share(&panels, count - rule);
        if (roomy)
            draw_rule_panel(chart, rule, rule == view->selected, view->panels[rule]);
    }
    Canvas side = cut_right(&canvas, canvas.width >= ROOMY_WIDTH ? 42 : 27);
    /* The seeds get what the standings leave, in equal rows, between their border and axis. */
    int rows = (side.height - (count + 16) - 3) / count;
    Canvas seeds = cut_bottom(&side, rows > 0 ? rows * count + 3 : 0);
    draw_standings(app, chart, view->selected, side);
    draw_curves(app, chart, view->selected, canvas);
    if (seeds.height)
        draw_seeds(chart, seeds);
    free(chart);
}
