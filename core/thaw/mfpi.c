/* Multi-fidelity probability of improvement: one step for the configuration most likely to pass a
 * threshold at a horizon. DC-MFPI (DABO) sets both by difficulty; MFPI-random (ifBO) draws them. */
#include "core/thaw/rule.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

static void prepare_by_difficulty(RuleState *state, Random *random) {
    (void)random;
    state->threshold = difficulty_threshold(state->model, difficulty_of_task(state->difficulty));
}

static void prepare_at_random(RuleState *state, Random *random) {
    state->ahead = 1 + random_below(random, state->timeline.steps);
    double best = state->model->likely_best;
    state->threshold = best + pow(10, -4 + 3 * random_uniform(random)) * (1 - best);
}

static double config_difficulty(const RuleState *state, const ThawOption *option) {
    return difficulty_of(state->difficulty, option->trial, option->point).scores[LEVEL_CONFIG];
}

static int steps_ahead(const RuleState *state, const ThawOption *option) {
    return state->ahead ?: difficulty_steps(&state->timeline, config_difficulty(state, option));
}

static void score(const RuleState *state, ThawOption *options, int count) {
    ScratchMark mark = scratch_mark();
    ThawQuery *queries = scratch(count, sizeof *queries);
    Forecast *forecasts = scratch(count, sizeof *forecasts);
    for (int i = 0; i < count; i++) {
        int step = timeline_step(&state->timeline, option_epoch(&options[i]));
        options[i].horizon =
            timeline_epoch(&state->timeline, step + steps_ahead(state, &options[i]));
        queries[i] = thaw_model_query(state->model, options[i].token, options[i].horizon);
    }
    thaw_model_forecasts(queries, count, forecasts);
    for (int i = 0; i < count; i++) {
        options[i].forecast = forecasts[i];
        options[i].keeps =
            thaw_model_keeps(state->model, options[i].trial, options[i].point, options[i].horizon);
        options[i].score = options[i].keeps * forecast_above(&forecasts[i], state->threshold);
        options[i].steps = 1;
    }
    scratch_release(mark);
}

static char *explain(const RuleState *state, const ThawOption *option) {
    char *chance = option_chance_text(state, option);
    char *text =
        state->ahead
            ? format_text("%s, with horizon and threshold drawn at random", chance)
            : format_text("%s, at task difficulty %.1f and configuration difficulty %.1f", chance,
                          difficulty_of_task(state->difficulty), config_difficulty(state, option));
    free(chance);
    return text;
}

const ThawRule RULE_DC_MFPI = {.forecasts = true,
                               .heeds_difficulty = true,
                               .prepare = prepare_by_difficulty,
                               .score = score,
                               .explain = explain};
const ThawRule RULE_MFPI_RANDOM = {
    .forecasts = true, .prepare = prepare_at_random, .score = score, .explain = explain};
