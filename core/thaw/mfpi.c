/* Multi-fidelity probability of improvement: one step for the configuration most likely to pass a
 * threshold at a horizon. DC-MFPI (DABO) sets both by difficulty; MFPI-random (ifBO) draws them. */
#include "core/thaw/rule.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

static void set_threshold(Aim *aim, double exponent) {
    aim->threshold = aim->model->best + pow(10, exponent) * (1 - aim->model->best);
}

static void aim_by_difficulty(Aim *aim, Random *random) {
    (void)random;
    set_threshold(aim, -1 - aim->model->tokens[0].difficulty.scores[LEVEL_TASK] / 4);
}

static void aim_at_random(Aim *aim, Random *random) {
    aim->ahead = 1 + random_below(random, aim->timeline.steps);
    set_threshold(aim, -4 + 3 * random_uniform(random));
}

static int steps_ahead(const Aim *aim, const Choice *option) {
    double difficulty = option->token->difficulty.scores[LEVEL_CONFIG];
    return aim->ahead ?: max_int(1, (int)(aim->timeline.steps * exp(-difficulty / 32)));
}

static void judge(const Aim *aim, Choice *options, int count) {
    ScratchMark mark = scratch_mark();
    CurveQuery *queries = scratch(count, sizeof *queries);
    Forecast *forecasts = scratch(count, sizeof *forecasts);
    for (int i = 0; i < count; i++) {
        int step = timeline_step(&aim->timeline, option_epoch(&options[i]));
        options[i].horizon = timeline_epoch(&aim->timeline, step + steps_ahead(aim, &options[i]));
        queries[i] = thaw_model_query(aim->model, options[i].token, options[i].horizon);
    }
    da_pfn_forecast(queries, count, forecasts);
    for (int i = 0; i < count; i++) {
        options[i].forecast = forecasts[i];
        options[i].score = forecast_above(&forecasts[i], aim->threshold);
        options[i].steps = 1;
    }
    scratch_release(mark);
}

static char *explain(const Aim *aim, const Choice *option) {
    const float *scores = option->token->difficulty.scores;
    char *chance = option_chance_text(aim, option);
    char *text = aim->ahead
                     ? format_text("%s, with horizon and threshold drawn at random", chance)
                     : format_text("%s, at task difficulty %.1f and configuration difficulty %.1f",
                                   chance, scores[LEVEL_TASK], scores[LEVEL_CONFIG]);
    free(chance);
    return text;
}

const Rule RULE_DC_MFPI = {true, aim_by_difficulty, judge, explain};
const Rule RULE_MFPI_RANDOM = {true, aim_at_random, judge, explain};
