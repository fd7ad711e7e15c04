/* Pictures along one parameter at a time: the rules in a stack, and the profiles side by side. */
#include "models/support/stats.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/widgets/panel.h"

#include <assert.h>
#include <math.h>

/* Its name goes in the margin, or in the corner where there is room for ticks. */
static void draw_strip(const App *app, Surfaces *surfaces, Canvas strip, Layer layer, int labels) {
    Picture picture = picture_of(app, surfaces->slice, layer);
    bool leads = layer == leading_layer(app, surfaces);
    Phrase name =
        phrase_of("%s%s", layer == LAYER_IN_USE ? "Score" : LOOKS[layer].title, leads ? " ●" : "");
    Axis scale = is_gain(layer) ? gain_scale(app, surfaces) : picture_scale(&picture);
    scale.name = is_gain(layer)           ? "nats"
                 : layer == LAYER_EI      ? "EI"
                 : layer == LAYER_IN_SPEC ? "chance"
                                          : scale.name;
    picture_frame(app, &picture, strip, scale, labels);
    if (labels & LABEL_Y)
        chart_text(picture.plot.chart,
                   PEN(.ink = LOOKS[layer].ink, .label = name.text, .strong = true, .flush = true),
                   picture.plot.x.low, picture.plot.y.high);
    else
        draw_text(strip, 0, picture.plot.area.height - 1, STYLE(LOOKS[layer].ink, 0, BOLD),
                  name.text);
    if (picture.slice && (picture.slice->modelled || layer == LAYER_IN_USE)) {
        picture_paint(&picture, false);
        picture_mark_picks(app, &picture);
    }
    picture_mark_cursor(&picture);
}

void draw_rule_lines(const App *app, Surfaces *surfaces, Canvas canvas) {
    Layer layers[RULE_LAYERS] = {one_rule_layer(app, surfaces)};
    int count = 1;
    Phrase title = rule_title(app, layers[0]);
    if (surfaces->rules == RULES_EACH) {
        title = phrase_of("PES, MES, JES and EI");
        for (count = 0; count < RULE_LAYERS; count++)
            layers[count] = count;
    } else if (any_outcome_bounded(&app_study(app)->setup)) {
        layers[count++] = LAYER_IN_SPEC;
    }
    Canvas inside = panel_draw(&canvas, INK_STRONG, "%s", title.text);
    if (surfaces->rules == RULES_EACH)
        panel_badge(canvas, STYLE(INK_FAINT),
                    phrase_of("the first three from 0 to %s nats",
                              number_rounded(gain_scale(app, surfaces).high, 2).text)
                        .text);
    else if (LOOKS[layers[0]].brief)
        panel_badge(canvas, STYLE(INK_FAINT), LOOKS[layers[0]].brief);
    int rows = (inside.height - axis_rows(canvas)) / count;
    cut_top(&inside, inside.height - axis_rows(canvas) -
                         count * rows); /* Equal scales need equal heights. */
    for (int i = 0; i < count; i++) {
        bool last = i + 1 == count;
        draw_strip(app, surfaces, cut_top(&inside, last ? inside.height : rows), layers[i],
                   LABEL_ALIGNED | (rows > 2 ? LABEL_Y : 0) | (last ? LABEL_X : 0));
    }
    if (!canvas.grid->recording)
        panel_caption(
            canvas, STYLE(INK_DIM),
            phrase_of("%s →", app_study(app)->setup.space.params[surfaces->cut.across].name).text);
}

static Axis range_of(const Picture *picture, Layer layer) {
    SliceLayer of = picture_layer(picture);
    of.layer = layer;
    return layer_range(of);
}

static void widen(Axis *axis, Axis other) {
    axis->low = fmin(axis->low, other.low);
    axis->high = fmax(axis->high, other.high);
}

Axis scale_of_lines(const Picture *pictures, int count) {
    enum { LOG_RATIO = 10 };
    const Outcome *outcome = &pictures->study->setup.outcomes[pictures->cut->outcome];
    Axis scale = axis_empty(false), means = scale, lows = scale;
    for (const Picture *picture = pictures; picture < pictures + count; picture++)
        if (picture->slice) {
            widen(&scale, picture_scale(picture));
            widen(&means, range_of(picture, LAYER_MEAN));
            widen(&lows, range_of(picture, LAYER_LOW));
            widen(&lows, range_of(picture, LAYER_TRUTH));
        }
    bool uneven =
        outcome->goal != GOAL_MAXIMIZE && means.low > 0 && means.high > LOG_RATIO * means.low;
    double least = fmax(fmin(lows.low, means.low), means.low / 2);
    if (uneven && lows.low >= 0)
        scale = axis_padded((Axis){.low = least, .high = scale.high, .log = true}, 0.04);
    else if (uneven)
        scale = (Axis){.low = fmax(lows.low, -means.low),
                       .high = scale.high,
                       .knee = fmax(means.low, means.high / 100)};
    scale = axis_padded(scale, 0);
    scale.name = outcome->name;
    return scale;
}

static const Slice *profile_along(const Surfaces *surfaces, int param) {
    for (int i = 0; i < surfaces->sheets.count; i++)
        if (surfaces->sheets.slices[i]->cut.across == param)
            return surfaces->sheets.slices[i];
    return NULL;
}

/* What the profiles have in common. */
typedef struct {
    Axis values;
    Layer rule;
    double peak; /* of that rule's score */
} ProfileScales;

static ProfileScales find_scales(const App *app, const Surfaces *surfaces, const int *params,
                                 int count) {
    assert(count > 0);
    ProfileScales scales = {.rule = one_rule_layer(app, surfaces)};
    SliceSpec cuts[MOST_PROFILES];
    Picture pictures[MOST_PROFILES];
    for (int i = 0; i < count; i++) {
        cuts[i] = surfaces->cut;
        cuts[i].across = params[i];
        pictures[i] = picture_along(app, &cuts[i], profile_along(surfaces, params[i]), LAYER_MEAN);
        scales.peak = fmax(scales.peak, range_of(&pictures[i], scales.rule).high);
    }
    scales.values = scale_of_lines(pictures, count);
    /* Where less is better, the lines would run along the floor, through the rule's score. */
    if (app_study(app)->setup.outcomes[app->outcome].goal == GOAL_MINIMIZE)
        scales.values.low = axis_padded(scales.values, 0.25).low;
    return scales;
}

static void draw_rule_beneath(const Picture *picture, ProfileScales scales) {
    const Slice *slice = picture->slice;
    double shares[LINE_SAMPLES];
    if (!slice || !(scales.peak > 0) || scales.rule == LAYER_SPREAD)
        return;
    for (int i = 0; i < slice->columns; i++)
        shares[i] = clamp(slice->layers[scales.rule][i] / scales.peak, 0, 1);
    chart_marginal(
        picture->plot.chart,
        PEN(.name = phrase_of("%s, as a share of its peak", LOOKS[scales.rule].title).text,
            .ink = LOOKS[scales.rule].ink),
        slice->across, shares, slice->columns);
}

static void draw_profile(const App *app, Surfaces *surfaces, Canvas canvas, int index,
                         ProfileScales scales, int labels) {
    const Param *param = &app_study(app)->setup.space.params[index];
    SliceSpec cut = surfaces->cut;
    cut.across = index;
    bool moving = index == surfaces->cut.across;
    Picture picture = picture_along(app, &cut, profile_along(surfaces, index), LAYER_MEAN);
    Canvas inside = panel_draw(&canvas, param->context ? INK_GIVEN : INK_STRONG, "%s", param->name);
    if (moving)
        panel_light(canvas, INK_ACCENT);
    panel_badge(canvas, STYLE(moving ? INK_ACCENT : INK_DIM),
                setting_text(param, cut.through[index], 4, &(Numeral){0}));
    picture_frame(app, &picture, inside, scales.values, labels);
    picture_paint(&picture, false);
    draw_rule_beneath(&picture, scales);
    picture_mark_trials(&picture);
    const Choices *choices = current_choices(app, surfaces);
    const Proposal *next = choices && !pending_trial(app) ? proposal_of(&choices->next) : NULL;
    if (next && cut_shows(&cut, &picture.study->setup.space, next->point))
        chart_point(picture.plot.chart, PEN(.name = "next", .ink = INK_ACCENT, .marker = L'□'),
                    axis_place(&picture.plot.x, next->point[index]), scales.values.low, 0);
    picture_mark_cursor(&picture);
}

void draw_profiles(const App *app, Surfaces *surfaces, Canvas canvas) {
    enum { LEAST_WIDTH = 24, TALL = 28 };
    int most_across = clamp_int(canvas.width / LEAST_WIDTH, 1, 4), params[MOST_PROFILES];
    Phrase about = phrase_of(" through the cursor");
    int count = page_profiles(app, surfaces,
                              most_across * (most_across == 4 && canvas.height >= TALL ? 3 : 2),
                              params, &about);
    int rows = (count + most_across - 1) / most_across;
    ProfileScales scales = find_scales(app, surfaces, params, count);
    Canvas key = cut_top(&canvas, axis_rows(canvas));
    int x = draw_format(key, 1, 0, STYLE(INK_MODEL, 0, BOLD), "Predicted %s",
                        app_study(app)->setup.outcomes[app->outcome].name);
    x = draw_text(key, x, 0, STYLE(INK_DIM), about.text);
    if (surfaces->cut.zoom)
        x = draw_format(key, x, 0, STYLE(INK_ACCENT), ", zoom ×%d", 1 << surfaces->cut.zoom);
    if (scales.peak > 0 && scales.rule != LAYER_SPREAD)
        draw_right(canvas_part(key, x + 1, 0, key.width - x - 2, 1), 0,
                   STYLE(LOOKS[scales.rule].ink),
                   phrase_of("▄ %s", rule_title(app, scales.rule).text).text);
    for (int done = 0; rows; rows--) {
        Canvas row = cut_top(&canvas, canvas.height / rows);
        for (int left = (count - done + rows - 1) / rows; left; left--)
            draw_profile(app, surfaces, cut_share(&row, left), params[done++], scales, LABEL_BOTH);
    }
}
