/* The Entropy view's maps and lines. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

/* How much an optimum at `place` counts at the index-th of an axis's samples. */
static double nearness(const Axis *axis, int index, int count, double place, double blur) {
    double sample = heatmap_sample(axis, index, count);
    if (isnan(place))
        return 1.0 / count;
    if (axis->choices)
        return fabs(place - sample) < 0.5 * (axis->high - axis->low) / count + 1e-9;
    return exp(-0.5 * square((axis_share(axis, place) - axis_share(axis, sample)) / blur));
}

/* The optima's density over the slice's axes, whatever their other settings. It peaks at 1. */
static double *density_of(const Slice *slice, const Optima *optima) {
    const Space *space = &slice->model->study->setup.space;
    int cells = slice->rows * slice->columns;
    bool line = slice->cut.up < 0;
    double *density = allocate(cells, sizeof *density), peak = 0, across[LINE_SAMPLES], x, y;
    for (int i = 0; i < optima->count; i++) {
        cut_locate(&slice->cut, space, optima->points + i * space->count, &x, &y);
        for (int column = 0; column < slice->columns; column++)
            across[column] = nearness(&slice->x, column, slice->columns, x, line ? 0.008 : 0.035);
        for (int row = 0; row < slice->rows; row++) {
            double up = line ? 1 : nearness(&slice->y, row, slice->rows, y, 0.035);
            for (int column = 0; column < slice->columns; column++)
                density[row * slice->columns + column] += up * across[column];
        }
    }
    for (int i = 0; i < cells; i++)
        peak = fmax(peak, density[i]);
    for (int i = 0; i < cells; i++)
        density[i] /= peak;
    return density;
}

/* Colours are even, unlike picture_paint()'s, so that equal values look alike in every panel. */
static void paint_evenly(const Picture *picture, const double *values, Axis scale, Ramp ramp,
                         bool colour_bar) {
    chart_map(picture->plot.chart, &(Heatmap){.values = values,
                                              .columns = picture->slice->columns,
                                              .rows = picture->slice->rows,
                                              .scale = scale,
                                              .ramp = ramp,
                                              .no_hatching = picture->cut->ternary,
                                              .no_colour_bar = !colour_bar});
}

/* On a line the two panels share a scale, which holds most of the sampled f*. */
static Axis line_scale(const App *app, const Entropy *entropy) {
    Picture plain = picture_of(app, surfaces_of(app)->slice, LAYER_MEAN);
    Axis scale = picture_scale(&plain);
    axis_include(&scale, optimum_quantile(entropy, 0.08));
    axis_include(&scale, optimum_quantile(entropy, 0.92));
    if (entropy->supposed.slice)
        axis_include(&scale, entropy->supposed.hypothesis.value);
    return axis_padded(scale, 0.03);
}

static void mark_hypothesis(const Picture *picture, const Hypothesis *hypothesis, int kind) {
    const Plot *plot = &picture->plot;
    double x = axis_place(&plot->x, hypothesis->point[picture->cut->across]);
    Pen pen = {.name = "supposed optimum", .ink = INK_GOAL, .marker = L'★', .strong = true};
    if (picture->cut->up >= 0 && kind != GAIN_MES)
        picture_mark(picture, hypothesis->point, pen, 0);
    else if (picture->cut->up < 0 && kind == GAIN_PES)
        chart_rule(plot->chart, pen, ALONG_X, x);
    else if (picture->cut->up < 0 && kind == GAIN_MES)
        chart_rule(plot->chart, pen, ALONG_Y, hypothesis->value);
    else if (picture->cut->up < 0)
        chart_point(plot->chart, pen, x, hypothesis->value, 0);
}

/* Some of the functions, every optimum as a dot, and beneath them where the optima lie. */
static void draw_functions(const App *app, const Entropy *entropy, Picture *picture, Canvas inside,
                           int labels) {
    const Slice *slice = picture->slice;
    const Optima *optima = &entropy->drawn.optima;
    picture_frame(app, picture, inside, line_scale(app, entropy), labels);
    Chart *chart = picture->plot.chart;
    bool cramped = picture->plot.area.width < 40; /* Dots would then pass for parts of lines. */
    int shown = cramped || !theme_has_backgrounds() ? 1 : SHOWN_FUNCTIONS;
    for (int i = 0; i < shown; i++)
        chart_line(chart,
                   PEN(.name = phrase_of("draw %d", i + 1).text, .ink = ramp_ink(RAMP_MODEL, 0.4)),
                   slice->across, entropy->supposed.functions + i * slice->columns, slice->columns);
    double *density = density_of(slice, optima);
    chart_marginal(chart, PEN(.name = "density of x*", .ink = INK_GOAL), slice->across, density,
                   slice->columns);
    free(density);
    for (int i = 0, width = picture->study->setup.space.count; !cramped && i < optima->count; i++)

        chart_point(chart, PEN(.name = "drawn optimum", .ink = INK_GOAL),
                    axis_place(&slice->x, optima->points[i * width + slice->cut.across]),
                    optima->values[i], 0);
    chart_line(chart, PEN(.name = "supposed function", .ink = INK_GOAL, .strong = true),
               slice->across, entropy->supposed.functions + SHOWN_FUNCTIONS * slice->columns,
               slice->columns);
}

static void draw_density(const App *app, const Entropy *entropy, Picture *picture, Canvas inside,
                         int labels) {
    const Slice *slice = picture->slice;
    double *density = density_of(slice, &entropy->drawn.optima);
    /* The root lets a faint chance show beside a strong one. What the slice rules out stays so,
     * unless other settings put optima there. */
    for (int i = 0; i < slice->rows * slice->columns; i++) {
        bool ruled_out =
            isnan(slice->layers[LAYER_MEAN][i]) && (slice->cut.ternary || density[i] < 0.04);
        density[i] = ruled_out ? NAN : sqrt(density[i]);
    }
    picture_frame(app, picture, inside, (Axis){0, 1}, labels);
    paint_evenly(picture, density, (Axis){.high = 1, .name = "root density of x*"}, RAMP_GOAL,
                 false);
    free(density);
}

static bool can_draw(const Entropy *entropy, const Picture *picture) {
    return picture->slice && entropy->drawn.optima.count &&
           model_suits(entropy->drawn.model, picture->study);
}

void draw_optima(const App *app, const Entropy *entropy, Canvas canvas, int labels,
                 bool beside_values) {
    Picture picture = picture_of(app, entropy->supposed.slice, LAYER_MEAN);
    Canvas inside =
        panel_draw(&canvas, INK_GOAL,
                   canvas.width < 48 ? "1. Where x* may be" : "1. Where the optimum x* may be");
    if (!can_draw(entropy, &picture)) {
        draw_notice(inside, "drawing functions that fit the results…");
        return;
    }
    Phrase badge = {0};
    if (picture.cut->up < 0 || canvas.width >= 60)
        phrase_add(&badge, "%d draws", entropy->drawn.optima.count);
    if (picture.cut->up >= 0)
        phrase_join(&badge, canvas.width < 34 ? "√" : "√ density");
    panel_badge(canvas, STYLE(INK_FAINT), badge.text);
    (picture.cut->up < 0 ? draw_functions : draw_density)(app, entropy, &picture, inside, labels);
    if (beside_values)
        picture_caption(&picture, canvas, labels);
    else
        panel_caption(canvas, STYLE(INK_GOAL), optimum_range(entropy).text);
    picture_mark_trials(&picture);
    if (entropy->supposed.hypothesis.sample >= 0)
        mark_hypothesis(&picture, &entropy->supposed.hypothesis, GAIN_JES);
    picture_mark_cursor(&picture);
}

/* With at most `most` of its settings, which are those on the axes. */
static Phrase hypothesis_phrase(const Entropy *entropy, const Picture *picture, int most) {
    const Hypothesis *hypothesis = &entropy->supposed.hypothesis;
    const Space *space = &picture->study->setup.space;
    const SliceSpec *cut = picture->cut;
    int all[] = {cut->third, cut->across, cut->up, -1}, *axes = all + !cut->ternary, shown = 0;
    Phrase phrase = {0};
    for (; hypothesis->kind != GAIN_MES && shown < most && axes[shown] >= 0; shown++)
        phrase_add(&phrase, "%s%.12s", shown ? ", " : "x* ",
                   setting_text(&space->params[axes[shown]], hypothesis->point[axes[shown]], 3,
                                &(Numeral){0}));
    if (shown && shown < space->count - context_count(space))
        phrase_add(&phrase, ", …");
    if (hypothesis->kind != GAIN_PES)
        phrase_add(&phrase, "%sf* %s", *phrase.text ? " · " : "",
                   optimum_numeral(entropy, hypothesis->value).text);
    return phrase;
}

void draw_supposed(const App *app, const Entropy *entropy, Canvas canvas, int labels) {
    static const char *const PARTS[] = {
        [GAIN_PES] = "x*", [GAIN_MES] = "f*", [GAIN_JES] = "x* and f*"};
    Picture picture = picture_of(app, entropy->supposed.slice, LAYER_MEAN);
    Picture plain = picture_of(app, surfaces_of(app)->slice, LAYER_MEAN);
    const Hypothesis *hypothesis =
        picture.slice ? &entropy->supposed.hypothesis : &entropy->hypothesis;
    Canvas inside = panel_draw(&canvas, INK_GOAL, "2. Suppose %s", PARTS[hypothesis->kind]);
    if (!can_draw(entropy, &picture))
        return;
    panel_badge(canvas, STYLE(INK_FAINT),
                hypothesis->sample >= 0 ? phrase_of("of draw %d", hypothesis->sample + 1).text
                                        : "of your own");
    bool line = picture.cut->up < 0;
    labels = app->maximised ? LABEL_BOTH : labels;
    picture_frame(app, &picture, inside, line ? line_scale(app, entropy) : picture_scale(&picture),
                  labels);
    picture_paint(&picture, canvas.width >= 40);
    for (int i = 0; line && plain.slice && !plain.slice->x.choices && i < 2; i++)
        chart_line(picture.plot.chart,
                   PEN(.name = i ? "95% before" : "5% before", .ink = INK_FAINT),
                   plain.slice->across, plain.slice->layers[i ? LAYER_HIGH : LAYER_LOW],
                   plain.slice->columns);
    int shown = 3, room = canvas.width - (line || canvas.width < 40 ? 4 : 32);
    while (shown && text_width(hypothesis_phrase(entropy, &picture, shown).text) > room)
        shown--;
    panel_caption(canvas, STYLE(INK_GOAL), hypothesis_phrase(entropy, &picture, shown).text);
    picture_mark_trials(&picture);
    mark_hypothesis(&picture, hypothesis, hypothesis->kind);
    picture_mark_cursor(&picture);
}

static void draw_gain(const App *app, Picture *picture, Axis scale, Canvas canvas, Canvas inside,
                      int labels) {
    const Slice *slice = picture->slice;
    picture_frame(app, picture, inside, scale, app->maximised ? LABEL_BOTH : labels);
    if (picture->cut->up < 0)
        picture_paint(picture, true);
    else
        paint_evenly(picture, slice->layers[picture->layer], picture->scale,
                     LOOKS[picture->layer].ramp, true);
    picture_caption(picture, canvas, LABEL_BOTH);
    picture_mark_trials(picture);
    if (slice == surfaces_of(app)->slice)
        picture_mark_picks(app, picture);
    else if (greatest_gain(slice, picture->layer) > 0)
        picture_mark_peak(picture, NULL);
    picture_mark_cursor(picture);
}

void draw_pair(const App *app, const Entropy *entropy, int kind, Canvas sampled, Canvas passed,
               int labels) {
    const LayerStyle *look = &LOOKS[kind];
    Picture slow = picture_of(app, entropy->averaged.slice, kind);
    Picture quick = picture_of(app, surfaces_of(app)->slice, kind);
    Canvas slow_inside = panel_draw(&sampled, look->ink, "4. %s, sampled", look->title);
    Canvas quick_inside = panel_draw(&passed, look->ink, "5. %s, one pass", look->title);
    if (kind == entropy->hypothesis.kind)
        panel_light(sampled, look->ink);
    double high = fmax(greatest_gain(slow.slice, kind), greatest_gain(quick.slice, kind));
    /* On a line, the peak keeps clear of the border. */
    Axis scale = {.high = fmax(high, SLIGHT_GAIN) * (quick.cut->up < 0 ? 1.1 : 1)};
    if (quick.slice && quick.slice->modelled)
        draw_gain(app, &quick, scale, passed, quick_inside, labels);
    panel_badge(passed, STYLE(INK_FAINT), "α-PFN");
    if (!slow.slice) {
        draw_notice(slow_inside, "the gain, averaged over the draws");
        return;
    }
    Phrase count = phrase_of("mean of %d", entropy->averaged.samples);
    panel_badge(sampled, STYLE(INK_FAINT), count.text);
    draw_gain(app, &slow, scale, sampled, slow_inside, LABEL_BOTH);
}
