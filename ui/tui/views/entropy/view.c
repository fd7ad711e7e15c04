/* The Entropy view: where each panel goes, and what the user supposes. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <string.h>

static void draw_roomy(const App *app, const Entropy *entropy, Canvas canvas) {
    Canvas side = cut_right(&canvas, SIDE_WIDTH);
    int row = canvas.height * 29 / 100;
    Canvas passed = cut_bottom(&canvas, row), sampled = cut_bottom(&canvas, row);
    draw_optima(app, entropy, cut_share(&canvas, 2), LABEL_BOTH, true);
    draw_supposed(app, entropy, canvas, LABEL_BOTH);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        draw_pair(app, entropy, kind, cut_share(&sampled, GAIN_KINDS - kind),
                  cut_share(&passed, GAIN_KINDS - kind), LABEL_BOTH);
    draw_narrowing(app, entropy, cut_top(&side, canvas.height));
    draw_comparison(app, entropy, cut_bottom(&side, 16));
    draw_optimum_values(entropy, side);
}

/* Two pairs of pictures. In a narrow window each pair has its y axis once, on the left. */
static void draw_compact(const App *app, const Entropy *entropy, Canvas canvas) {
    enum { MARGIN = 5 };
    bool wide = canvas.width >= 110;
    int labels = wide ? LABEL_BOTH : LABEL_X;
    Canvas side = cut_right(&canvas, wide ? canvas.width / 4 : 23);
    Canvas passed = cut_bottom(&canvas, max_int(canvas.height * 45 / 100, 8));
    int left = (canvas.width + (wide ? 0 : MARGIN)) / 2;
    Canvas sampled = cut_left(&passed, left);
    draw_optima(app, entropy, cut_left(&canvas, left), LABEL_BOTH, false);
    draw_supposed(app, entropy, canvas, labels);
    draw_narrowing(app, entropy, cut_top(&side, canvas.height));
    draw_pair(app, entropy, entropy->hypothesis.kind, sampled, passed, labels);
    draw_comparison(app, entropy, side);
}

/* The steps, in the order of the panels that will show them. */
static void draw_steps(Canvas canvas) {
    static const struct {
        Ink ink;
        const char *text;
    } STEPS[] = {
        {INK_GOAL, "Draw functions that fit the results, and note their optima."},
        {INK_GOAL, "Suppose that one of those optima is the true one."},
        {INK_MODEL, "A measurement is then easier to foresee: that is the gain."},
        {INK_JES, "Average the gain over the optima, at every point."},
        {INK_JES, "The α-PFN has learnt to predict that average in one pass."},
    };
    for (int i = 0; i < COUNT_OF(STEPS); i++)
        draw_text(canvas, draw_format(canvas, 0, i, STYLE(STEPS[i].ink, 0, BOLD), "%d. ", i + 1), i,
                  STYLE(INK_DIM), STEPS[i].text);
}

/* The lesson in words, over the trials that it is waiting for. */
static void draw_unready(const App *app, const char *reason, Canvas canvas) {
    Surfaces *surfaces = surfaces_of(app);
    Canvas words = cut_top(&canvas, 9);
    Canvas inside =
        canvas_inset(panel_draw(&words, INK_STRONG, "Entropy search, step by step"), 1, 0);
    draw_format(cut_top(&inside, 1), 0, 0, STYLE(INK_STRONG, 0, BOLD), "Nothing to show yet: %s.",
                reason);
    draw_text(cut_bottom(&inside, 1), 0, 0, STYLE(INK_ACCENT),
              app_study(app)->setup.problem ? "Space takes a step; take five or so."
                                            : "n suggests a trial, and Enter takes its result.");
    draw_steps(inside);
    if (opening_applies(app))
        draw_first_trials(app, surfaces, canvas);
    else
        draw_layer(app, surfaces, canvas, LAYER_SPREAD, LABEL_BOTH);
}

/* What picks the trials instead. */
static void draw_unsuited(const App *app, const char *reason, Canvas canvas) {
    Surfaces *surfaces = surfaces_of(app);
    Phrase text = phrase_of("No optima to sample: %s. Below is the rule in use.", reason);
    Canvas words = cut_top(&canvas, 2 + draw_wrapped(canvas_part(canvas, 0, 0, canvas.width - 4, 0),
                                                     0, STYLE(0), text.text));
    draw_wrapped(canvas_inset(panel_draw(&words, INK_STRONG, "Entropy search"), 1, 0), 0,
                 STYLE(INK_TEXT), text.text);
    if (opening_applies(app)) {
        draw_first_trials(app, surfaces, canvas);
        return;
    }
    draw_layer(app, surfaces,
               surfaces->cut.up < 0 ? cut_top(&canvas, canvas.height / 2) : cut_share(&canvas, 2),
               LAYER_MEAN, LABEL_BOTH);
    draw_layer(app, surfaces, canvas, one_rule_layer(app, surfaces), LABEL_BOTH);
}

static void draw(App *app, void *state, Canvas canvas) {
    Surfaces *surfaces = surfaces_of(app);
    const char *unready = entropy_unready(app);
    bool roomy = is_roomy(canvas) && canvas.height >= 40;
    surfaces->plot_count = 0;
    draw_cursor_line(app, surfaces, read_cursor(app, surfaces),
                     app->maximised ? panel_spare_row(canvas) : cut_bottom(&canvas, 1));
    if (unready) {
        (optima_unsuited(&app_study(app)->setup) ? draw_unsuited : draw_unready)(app, unready,
                                                                                 canvas);
        return;
    }
    Phrase idle = entropy_idle(app);
    if (*idle.text)
        draw_text(cut_top(&canvas, 1), 1, 0, STYLE(INK_WARN), idle.text);
    (roomy ? draw_roomy : draw_compact)(app, state, canvas);
}

static void update(App *app, void *state) {
    Entropy *entropy = state;
    if (!entropy->opened)
        entropy->hypothesis.kind = GAIN_JES;
    entropy->opened = true;
    if (!optima_unsuited(&app_study(app)->setup)) /* Only the objective has an optimum. */
        app->outcome = 0;
    SURFACES_VIEW.update(app, surfaces_of(app));
    entropy_work(app, entropy);
}

static const char *unless_drawn(const App *app) {
    const char *unready = entropy_unready(app);
    return unready || has_optima(app, view_state(app)) ? unready
                                                       : "the optima are still being sampled";
}

static void pick_sample(App *app) {
    Entropy *entropy = view_state(app);
    int count = entropy->drawn.optima.count, *sample = &entropy->hypothesis.sample;
    *sample = *sample < 0 ? 0 : (*sample + (key_is(&app->key, "<") ? count - 1 : 1)) % count;
}

static void change_kind(App *app) {
    Hypothesis *hypothesis = &((Entropy *)view_state(app))->hypothesis;
    hypothesis->kind = (hypothesis->kind + 1) % GAIN_KINDS;
    app_say(app, LOOKS[hypothesis->kind].ink, "supposing %s, as %s does",
            LOOKS[hypothesis->kind].about, LOOKS[hypothesis->kind].title);
}

static void suppose_cursor(App *app) {
    Entropy *entropy = view_state(app);
    Hypothesis *hypothesis = &entropy->hypothesis;
    double point[MAX_PARAMS] = {0};
    if (!cursor_settings(app, point)) {
        app_say(app, INK_WARN, "the constraints rule out the cursor's settings");
        return;
    }
    if (!optimum_is_possible(app->model->snapshot, point, NAN)) {
        app_say(app, INK_WARN, "the results rule out an optimum at the cursor");
        return;
    }
    if (hypothesis->sample >= 0)
        hypothesis->value = optimum_quantile(entropy, 0.5);
    hypothesis->sample = -1;
    hypothesis->kind = hypothesis->kind == GAIN_MES ? GAIN_JES : hypothesis->kind;
    memcpy(hypothesis->point, point, sizeof hypothesis->point);
    app_say(app, INK_WARN,
            "supposing that the optimum is here; move the cursor to see what that "
            "tells elsewhere");
}

/* Within the sampled range, as the network has never been told of an optimum that
 * the results already beat. */
static void change_value(App *app) {
    Entropy *entropy = view_state(app);
    Hypothesis *hypothesis = &entropy->hypothesis;
    double low = optimum_quantile(entropy, 0), high = optimum_quantile(entropy, 1);
    double step = (optimum_quantile(entropy, 0.9) - optimum_quantile(entropy, 0.1)) / 10;
    hypothesis->value =
        clamp(hypothesis->value + (key_is(&app->key, "(") ? -step : step), low, high);
    hypothesis->sample = -1;
    hypothesis->kind = hypothesis->kind == GAIN_PES ? GAIN_JES : hypothesis->kind;
}

static const KeyAction ACTIONS[] = {
    {"next draw", "> <", "suppose the next drawn optimum, or the one before", pick_sample,
     unless_drawn, 0, "next draw"},
    {"suppose what", "v", "suppose its place (PES), its value (MES), or both (JES)", change_kind,
     unless_drawn, 0, "x* or f*"},
    {"suppose here", "m", "suppose that the optimum is at the cursor", suppose_cursor, unless_drawn,
     0, "suppose here"},
    {"suppose value", ") (", "suppose a higher f*, or a lower", change_value, unless_drawn, 0,
     "raise f*"},
    CURSOR_ACTIONS,
    SLICE_ACTIONS,
    {0},
};

const View ENTROPY_VIEW = {
    .name = "Entropy",
    .about = "Entropy search, the slow way and the quick. 1: draw functions that fit the results, "
             "and note each one's optimum, at x* with the value f*. 2: suppose that one of them, "
             "★, is the true one. 3: a measurement at the cursor is then easier to foresee, and "
             "the fall in its entropy H is the gain. 4: average the gain over the draws, "
             "everywhere. 5: the α-PFN predicts that average in one pass. ▲ is a slice's peak, and "
             "◆ the trial that the rule would run (◇ off this slice).",
    .suits = suits_plain_study,
    .state_size = sizeof(Entropy),
    .update = update,
    .draw = draw,
    .mouse = cursor_mouse,
    .release = entropy_release,
    .actions = ACTIONS,
};
