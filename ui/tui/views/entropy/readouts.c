/* The Entropy view's distributions and figures. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double optimum_quantile(const Entropy *entropy, double share) {
    const Optima *optima = &entropy->drawn.optima;
    double sorted[MOST_OPTIMA];
    memcpy(sorted, optima->values, optima->count * sizeof *sorted);
    sort_ascending(sorted, optima->count);
    return quantile_of(sorted, optima->count, share);
}

Numeral optimum_numeral(const Entropy *entropy, double value) {
    return number_within(value,
                         (optimum_quantile(entropy, 0.75) - optimum_quantile(entropy, 0.25)) / 10);
}

Phrase optimum_range(const Entropy *entropy) {
    return phrase_of("f* %s to %s", optimum_numeral(entropy, optimum_quantile(entropy, 0.05)).text,
                     optimum_numeral(entropy, optimum_quantile(entropy, 0.95)).text);
}

void draw_optimum_values(const Entropy *entropy, Canvas canvas) {
    enum { BINS = 16 };
    const Optima *optima = &entropy->drawn.optima;
    Canvas inside = panel_draw(&canvas, INK_GOAL, "How good f* may be");
    if (!optima->count)
        return;
    const Trial *leader = study_best(entropy->drawn.model->study, 0);
    double best = leader ? leader->values[0] : NAN;
    Axis axis = {optimum_quantile(entropy, 0.05), optimum_quantile(entropy, 0.95), .name = "f*"};
    axis_include(&axis, best);
    axis = axis_padded(axis, 0.1);
    double borders[BINS + 1], mass[BINS] = {0};
    for (int i = 0; i <= BINS; i++)
        borders[i] = axis_value(&axis, (double)i / BINS);
    int limited = 0;
    for (int i = 0; i < optima->count; i++) {
        limited += optima->values[i] != optima->origins[i].unlimited;
        double bin = BINS * axis_share(&axis, optima->values[i]);
        if (bin >= 0 && bin < BINS)
            mass[(int)bin]++;
    }
    /* The marks have a row of their own, where the bars do not hide them. */
    Chart *marks = plot_axes(cut_top(&inside, 1), axis, (Axis){0, 1}, 0).chart;
    chart_density(plot_axes(inside, axis, (Axis){0, 1}, LABEL_X).chart,
                  PEN(.name = "draws", .ink = INK_GOAL),
                  &(Density){.borders = borders, .mass = mass, .count = BINS});
    for (int end = 0; end < 2; end++)
        if (fabs(axis_share(&axis, optimum_quantile(entropy, end)) - 0.5) > 0.5)
            chart_point(marks, PEN(.name = "furthest draw", .ink = INK_GOAL),
                        optimum_quantile(entropy, end), 0.5, 0);
    chart_point(marks, PEN(.name = "best result", .ink = INK_GOOD, .marker = L'●'), best, 0.5, 0);
    if (entropy->supposed.slice && entropy->supposed.hypothesis.kind != GAIN_PES)
        chart_point(marks, PEN(.name = "supposed", .ink = INK_GOAL, .marker = L'★'),
                    entropy->supposed.hypothesis.value, 0.5, 0);
    if (leader && canvas.width > 13 + text_width(optimum_numeral(entropy, best).text) +
                                     text_width(optimum_range(entropy).text))
        draw_format(canvas, 1, canvas.height - 1, STYLE(INK_GOOD), " ● best %s ",
                    optimum_numeral(entropy, best).text);
    panel_caption(canvas, STYLE(INK_GOAL), optimum_range(entropy).text);
    if (limited)
        panel_badge(canvas, STYLE(INK_FAINT),
                    phrase_of("%.0f%% at limit", 100.0 * limited / optima->count).text);
}

static void draw_bars(Canvas canvas, Axis axis, int labels, const Detail *detail, Pen pen,
                      double entropy) {
    draw_format(canvas, 0, 0, STYLE(INK_TEXT), "H %s %.2f", pen.name, entropy);
    canvas_value(canvas, "entropy", pen.name, entropy);
    cut_top(&canvas, canvas.height > 4);
    chart_density(
        plot_axes(canvas, axis, (Axis){0, 1}, labels).chart, pen,
        &(Density){.borders = detail->borders, .mass = detail->mass, .count = VALUE_BARS});
}

static Phrase gain_phrase(const EntropyChange *change, int kind) {
    const char *known = LOOKS[kind].about;
    double gain = change->gain;
    if (change->known)
        return phrase_of("This result is known exactly, so to measure it again tells nothing.");
    if (fabs(gain) < 0.02)
        return phrase_of("Knowing %s would hardly change its width.", known);
    return phrase_of("Knowing %s would make this %s times %s.", known,
                     number_rounded(exp(fabs(gain)), 2).text,
                     gain > 0 ? "narrower" : "wider; on average it narrows");
}

void draw_narrowing(const App *app, const Entropy *entropy, Canvas canvas) {
    const Conditioned *supposed = &entropy->supposed;
    Canvas inside = canvas_inset(
        panel_draw(&canvas, INK_MODEL,
                   canvas.width < 36 ? "3. At the cursor" : "3. A measurement at the cursor"),
        1, 0);
    if (!supposed->narrowed || !model_suits(supposed->slice->model, app_study(app)))
        return;
    const EntropyChange *narrowing = &supposed->narrowing;
    Axis axis = {narrowing->before.measured_low, narrowing->before.measured_high};
    axis_include(&axis, narrowing->after.measured_low);
    axis_include(&axis, narrowing->after.measured_high);
    Ink ink = LOOKS[supposed->hypothesis.kind].ink;
    if (inside.height > 16)
        draw_wrapped(cut_bottom(&inside, 4), 1, STYLE(INK_DIM),
                     gain_phrase(narrowing, supposed->hypothesis.kind).text);
    axis = axis_limited(axis_padded(axis, 0.2), &app_study(app)->setup.outcomes[0]);
    const Outcome *outcome = &app_study(app)->setup.outcomes[0];
    axis.name = outcome->name;
    if (outcome->has_limits && inside.width >= 34 &&
        (narrowing->before.measured_low <= outcome->least ||
         narrowing->before.measured_high >= outcome->most))
        draw_right(inside, 0, STYLE(INK_FAINT), "heaped at a limit");
    draw_bars(cut_top(&inside, (inside.height - 1) / 2), axis, 0, &narrowing->before,
              PEN(.name = "before", .ink = INK_MODEL), narrowing->entropy_before);
    draw_bars(inside, axis, LABEL_X, &narrowing->after, PEN(.name = "after", .ink = ink),
              narrowing->entropy_after);
    canvas_value(canvas, "gain", NULL, narrowing->gain);
    panel_caption(canvas, STYLE(ink, 0, BOLD), phrase_of("gain %.2f nat", narrowing->gain).text);
}

double greatest_gain(const Slice *slice, int kind) {
    double greatest = 0;
    for (int i = 0; slice && i < slice->rows * slice->columns; i++)
        greatest = fmax(greatest, slice->layers[kind][i]);
    return greatest;
}

static double agreement(const Slice *a, const Slice *b, Layer layer) {
    double *first = allocate(2 * a->count, sizeof *first), *second = first + a->count;
    for (int i = 0; i < a->count; i++) {
        first[i] = a->layers[layer][a->places[i]];
        second[i] = b->layers[layer][a->places[i]];
    }
    double correlation = correlation_of(first, second, a->count);
    free(first);
    return correlation;
}

static void draw_measure(Canvas *canvas, const char *label, const char *figure, double share,
                         Ink ink) {
    Canvas row = cut_top(canvas, 1);
    draw_text(cut_left(&row, 9), 0, 0, STYLE(ink), label);
    draw_right(cut_right(&row, 8), 0, STYLE(INK_STRONG, 0, BOLD), figure);
    if (row.width >= 5)
        draw_meter(row, share, ink);
    canvas_text_value(row, label, NULL, figure);
}

static void draw_time(Canvas *canvas, const char *label, double seconds, double longest, Ink ink) {
    Phrase figure = phrase_of(
        seconds < 1 ? "%s ms" : "%s s",
        number_rounded(seconds < 1 ? 1e3 * seconds : seconds, seconds < 0.1 ? 2 : 3).text);
    draw_measure(canvas, label, figure.text, seconds / longest, ink);
}

static void draw_heading(Canvas *canvas, bool roomy, const char *text) {
    if (roomy)
        draw_text(cut_top(canvas, 2), 0, 1, STYLE(INK_FAINT), text);
}

void draw_comparison(const App *app, const Entropy *entropy, Canvas canvas) {
    const SampledGains *averaged = &entropy->averaged;
    const Slice *passed = surfaces_of(app)->slice;
    Canvas inside =
        canvas_inset(panel_draw(&canvas, INK_STRONG,
                                canvas.width < 34 ? "Compared" : "Sampled against one pass"),
                     1, 0);
    if (!passed || !slice_is(averaged->slice, passed->model, &passed->cut)) {
        draw_notice(inside, "sampling…");
        return;
    }
    bool roomy = inside.height >= 11;
    Phrase count = phrase_of("%d/%d", averaged->samples, SEARCH_SAMPLES);
    draw_measure(&inside, "draws", count.text, (double)averaged->samples / SEARCH_SAMPLES,
                 INK_GOAL);
    draw_heading(&inside, roomy, "Time for all three surfaces");
    draw_time(&inside, "sampled", averaged->seconds, averaged->seconds, INK_DIM);
    draw_time(&inside, "one pass", passed->seconds, averaged->seconds, INK_MODEL);
    draw_heading(&inside, roomy,
                 surfaces_of(app)->held < 0 ? "Agreement, as a correlation"
                                            : "Correlation on this slice");
    bool slight = false, apart = false;
    for (int layer = 0; layer < GAIN_KINDS; layer++) {
        double correlation = agreement(passed, averaged->slice, layer);
        bool faint = greatest_gain(passed, layer) < SLIGHT_GAIN;
        slight |= faint;
        apart |= !faint && correlation < 0.4;
        Phrase label = phrase_of("%s%s", LOOKS[layer].title, roomy ? "" : " corr");
        Phrase figure = phrase_of(isnan(correlation) ? "–" : "%.2f", correlation);
        draw_measure(&inside, label.text, figure.text, fmax(correlation, 0),
                     faint ? INK_FAINT : LOOKS[layer].ink);
    }
    Phrase lead = phrase_of("%.0f× faster", averaged->seconds / passed->seconds);
    panel_caption(canvas, STYLE(INK_ACCENT, 0, BOLD), lead.text);
    const char *summary =
        apart && averaged->samples == SEARCH_SAMPLES
            ? "They differ: the draws are few, and the networks do not agree everywhere."
        : slight ? "Grey: gains here are under 0.1 nat, and mostly the networks' own error, so "
                   "agreement means little."
        : !snapshot_is_exact(passed->model->snapshot, 0)
            ? "Step 4 averages step 3's gain over the optima. A repeat can gain too, by showing "
              "how noisy results are."
            : "Step 4 averages the gain of step 3 over the optima of step 1. The α-PFN has "
              "learnt to predict that.";
    if (draw_wrapped(canvas_part(inside, 0, 0, inside.width, 0), 1, STYLE(0), summary) <=
        inside.height)
        draw_wrapped(inside, 1, STYLE(INK_DIM), summary);
}
