/* The three levels of difficulty, and what DC-MFPI makes of them: the task's sets the threshold,
 * and the configuration's the horizon. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>

/* What a score leads to, and would if it were 1 or 8. */
typedef struct {
    Phrase name, now, easiest, hardest;
    Ink ink;
} Consequence;

static Consequence consequence_of(const ThawForecast *forecast, DifficultyLevel level) {
    const DifficultyEffect *now = &forecast->effect, *easiest = &forecast->if_easiest,
                           *hardest = &forecast->if_hardest;
    double detail = fabs(easiest->threshold - hardest->threshold) / 20;
    if (level == LEVEL_TASK)
        return (Consequence){
            .name = phrase_of("threshold"),
            .now = phrase_of("%s", number_within(now->threshold, detail).text),
            .easiest = phrase_of("%s", number_within(easiest->threshold, detail).text),
            .hardest = phrase_of("%s", number_within(hardest->threshold, detail).text),
            .ink = INK_GOAL};
    if (level == LEVEL_CONFIG)
        return (Consequence){.name = phrase_of("horizon"),
                             .now = phrase_of("+%d", now->ahead),
                             .easiest = phrase_of("+%d", easiest->ahead),
                             .hardest = phrase_of("+%d", hardest->ahead),
                             .ink = INK_TEXT};
    return (Consequence){
        .easiest = phrase_of("easy"), .hardest = phrase_of("hard"), .ink = INK_FAINT};
}

static void draw_slider(Canvas row, double score) {
    double share = (score - EASIEST_SCORE) / (HARDEST_SCORE - EASIEST_SCORE);
    draw_meter(row, share, INK_MODEL);
    if (!isnan(score))
        draw_glyph(row, (int)lround(clamp(share, 0, 1) * (row.width - 1)), 0, L'●',
                   STYLE(INK_MODEL));
}

/* Returns the column after it. */
static int draw_score(Canvas row, const char *name, double score) {
    int x = draw_text(row, 0, 0, STYLE(INK_TEXT, 0, BOLD), name) + 1;
    return isnan(score) ? draw_text(row, x, 0, STYLE(INK_FAINT),
                                    row.width > 30 ? "needs two steps" : "none yet")
                        : draw_format(row, x, 0, STYLE(INK_MODEL, 0, BOLD), "%.1f", score);
}

static void draw_consequence(Canvas row, const Consequence *consequence) {
    int start = draw_right(row, 0, STYLE(consequence->ink, 0, BOLD), consequence->now.text);
    if (*consequence->name.text)
        draw_right(cut_left(&row, start - 1), 0, STYLE(INK_DIM),
                   phrase_of("→ %s", consequence->name.text).text);
}

static void draw_features(const Difficulty *difficulty, DifficultyLevel level, Canvas rows) {
    enum { MOST_FEATURES = 3 };
    for (int i = LEVEL_FEATURES[level], k = 0; i < LEVEL_FEATURES[level + 1]; i++, k++) {
        Canvas column = cut_share(&rows, MOST_FEATURES - k);
        draw_text(column, 0, 0, STYLE(INK_FAINT), FEATURE_NAMES[i]);
        draw_text(column, 0, 1, STYLE(INK_DIM),
                  isnan(difficulty->features[i]) ? "–"
                                                 : number_rounded(difficulty->features[i], 2).text);
    }
}

/* Its score and consequence, then the way from 1 to 8, and with room the features behind it. */
static void draw_level(const ThawForecast *forecast, DifficultyLevel level, Canvas rows) {
    static const char *const MEANINGS[DIFFICULTY_LEVELS] = {
        [LEVEL_TASK] = "The harder the task, the smaller the gain that DC-MFPI asks for.",
        [LEVEL_CONFIG] = "The harder the configuration, the fewer epochs it looks ahead.",
        [LEVEL_CURVE] = "The curve's score changes neither the threshold nor the horizon."};
    enum { END_WIDTH = 7 };
    double score = forecast->difficulty.scores[level];
    Consequence consequence = consequence_of(forecast, level);
    Canvas row = cut_top(&rows, 1);
    draw_score(row, LEVEL_NAMES[level], score);
    draw_consequence(row, &consequence);
    row = cut_top(&rows, 1);
    draw_text(cut_left(&row, max_int(END_WIDTH, text_width(consequence.easiest.text) + 1)), 0, 0,
              STYLE(consequence.ink), consequence.easiest.text);
    draw_right(cut_right(&row, max_int(END_WIDTH, text_width(consequence.hardest.text) + 1)), 0,
               STYLE(consequence.ink), consequence.hardest.text);
    draw_slider(row, score);
    if (rows.height >= 2)
        draw_features(&forecast->difficulty, level, cut_top(&rows, 2));
    if (rows.height >= 2)
        draw_text(rows, 0, 0, STYLE(INK_TEXT), MEANINGS[level]);
}

/* A row for each score, and one under it for its consequence. */
static void draw_brief(const ThawForecast *forecast, Canvas inside) {
    for (int level = 0; level < DIFFICULTY_LEVELS; level++) {
        Consequence consequence = consequence_of(forecast, level);
        Canvas row = cut_top(&inside, 1);
        double score = forecast->difficulty.scores[level];
        cut_left(&row,
                 draw_score(row, level == LEVEL_CONFIG ? "config" : LEVEL_NAMES[level], score) + 1);
        if (!isnan(score))
            draw_slider(cut_right(&row, inside.width - 11), score);
        if (*consequence.name.text)
            draw_consequence(cut_top(&inside, 1), &consequence);
    }
}

static void record(const ThawForecast *forecast, Canvas inside) {
    const struct {
        const char *name;
        const DifficultyEffect *effect;
    } effects[] = {{.name = "DC-MFPI", .effect = &forecast->effect},
                   {.name = "DC-MFPI if easiest", .effect = &forecast->if_easiest},
                   {.name = "DC-MFPI if hardest", .effect = &forecast->if_hardest}};
    for (int i = 0; i < DIFFICULTY_LEVELS; i++)
        canvas_value(inside, "difficulty", LEVEL_NAMES[i], forecast->difficulty.scores[i]);
    for (int i = 0; i < DIFFICULTY_FEATURES; i++)
        canvas_value(inside, "feature", FEATURE_NAMES[i], forecast->difficulty.features[i]);
    for (int i = 0; i < COUNT_OF(effects); i++) {
        canvas_value(inside, effects[i].name, "threshold", effects[i].effect->threshold);
        canvas_value(inside, effects[i].name, "epochs ahead", effects[i].effect->ahead);
        canvas_value(inside, effects[i].name, "horizon", effects[i].effect->horizon);
    }
}

void draw_difficulty(const CurvesState *curves, Canvas canvas) {
    enum { WIDTH_FOR_SLIDERS = 34, MOST_WIDTH = 100, MOST_ROWS = 8 };
    const ThawForecast *forecast = &curves->selection.forecast;
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Difficulty"), 1, 0);
    if (!curves->selection.modelled) {
        draw_notice(inside, "comes with the first value");
        return;
    }
    record(forecast, inside);
    bool in_use = curves_rule(&curves->decision) == ACQUISITION_DC_MFPI;
    panel_badge(canvas, STYLE(INK_FAINT), canvas.width > 32 ? "1 easy, 8 hard" : "1 to 8");
    panel_caption(canvas, STYLE(in_use ? acquisition_ink(ACQUISITION_DC_MFPI) : INK_FAINT),
                  in_use ? "→ as DC-MFPI asks" : "→ if DC-MFPI chose");
    if (inside.width < WIDTH_FOR_SLIDERS || inside.height < 2 * DIFFICULTY_LEVELS) {
        draw_brief(forecast, inside);
        return;
    }
    int rows = min_int(inside.height / DIFFICULTY_LEVELS, MOST_ROWS);
    inside = canvas_centre(inside, min_int(inside.width, MOST_WIDTH), rows * DIFFICULTY_LEVELS);
    for (int level = 0; level < DIFFICULTY_LEVELS; level++)
        draw_level(forecast, level, cut_top(&inside, rows));
}
