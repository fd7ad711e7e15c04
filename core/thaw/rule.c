#include "core/thaw/rule.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A gain counts only up to this share of the best run's lead. Otherwise the forecasts' long tails
 * would send most epochs of a long search to runs that are far behind. */
static const double MOST_GAIN = 0.15;

ThawOption option_of(const ThawModel *model, const Trial *run, const double *point,
                     const ThawToken *token) {
    return (ThawOption){
        .kind = OPTION_RANKED,
        .trial = run,
        .point = run ? run->point : point,
        .token = token,
        .epoch_seconds = model && model->costs ? costs_epoch_seconds(model->costs, run, point) : 0,
        .weight = 1,
        .score = 1,
        .steps = 1};
}

int option_reach(const Timeline *timeline, const ThawOption *option) {
    int reach = timeline_reach(timeline, option->trial);
    if (!option->epoch_seconds)
        return reach;
    double paid = (timeline->seconds_left - timeline->restart_seconds) / option->epoch_seconds;
    if (timeline_repeats(timeline, option->trial))
        paid -= option_epoch(option);
    return (int)fmin(reach, fmax(paid, 1));
}

double rule_epochs_left(const RuleState *state) {
    const Timeline *timeline = &state->timeline;
    if (!state->model || !state->model->costs)
        return state->epochs_left;
    double seconds = costs_usual_seconds(state->model->costs) +
                     timeline->restart_seconds / max_int(timeline->least, timeline->stride);
    return fmin(timeline->seconds_left / seconds, state->epochs_left ?: INFINITY);
}

static void score_gains(const ThawModel *model, const Timeline *timeline, double level,
                        ThawOption *options, int count, bool bounded) {
    int horizons = thaw_model_horizons(model), size = count * horizons;
    double enough = bounded ? fmin(level + MOST_GAIN * peaks_lead(model->regression), 1) : 1;
    ScratchMark mark = scratch_mark();
    int *epochs = scratch(size, sizeof *epochs);
    ThawQuery *queries = scratch(size, sizeof *queries);
    Forecast *forecasts = scratch(size, sizeof *forecasts);
    for (int i = 0; i < size; i++) {
        const ThawOption *option = &options[i / horizons];
        int ahead = timeline ? option_reach(timeline, option) : model->timeline.span;
        epochs[i] = thaw_model_horizon(model, option_epoch(option), ahead, i % horizons);
        queries[i] = thaw_model_query(model, option->token, epochs[i]);
    }
    thaw_model_forecasts(queries, size, forecasts);
    /* The furthest horizon first: it usually wins, and then the others' bounds need no forecast. */
    for (int i = size - 1; i >= 0; i--) {
        ThawOption *option = &options[i / horizons];
        bool furthest = i % horizons == horizons - 1;
        double gain =
                   forecast_excess(&forecasts[i], level) - forecast_excess(&forecasts[i], enough),
               keeps = 1;
        gain = fmax(gain, 0);
        if (bounded && (furthest || gain > option->score))
            gain *= keeps = thaw_model_keeps(model, option->trial, option->point, epochs[i]);
        if (furthest || gain > option->score) {
            option->score = gain;
            option->keeps = keeps;
            option->horizon = epochs[i];
            option->forecast = forecasts[i];
        }
    }
    scratch_release(mark);
}

void score_by_improvement(const ThawModel *model, const Timeline *timeline, double level,
                          ThawOption *options, int count) {
    score_gains(model, timeline, level, options, count, true);
}

ThawOption find_leader(const ThawModel *model, const Timeline *timeline) {
    ThawOption runs[MODEL_RUNS], leader = {0};
    int count = 0;
    for (int i = 0; i < model->count; i++)
        if (model->contending[i])
            runs[count++] = option_of(model, model->trials[i], NULL, &model->tokens[i]);
    score_gains(model, timeline, 0, runs, count, false);
    for (int i = 0; i < count; i++)
        if (runs[i].score > leader.score)
            leader = runs[i];
    return leader;
}

/* In the user's units, with more digits where the values lie close together far from zero. */
static Numeral value_text(const RuleState *state, double place) {
    const MetricScale *scale = &state->model->scale;
    double value = scale_from_unit(scale, place);
    double coarseness = log10(fmax(fabs(value) / scale->unit, 1));
    return number_rounded(value, (int)clamp(4 + coarseness, 4, 15));
}

char *bounds_text(const Setup *setup) {
    char *text = duplicate_text("");
    for (const Outcome *other = setup->outcomes + 1; other < setup->outcomes + setup->outcome_count;
         other++) {
        if (!outcome_has_bounds(other))
            continue;
        bool both = isfinite(other->low) && isfinite(other->high), most = isfinite(other->high);
        char *before = text;
        text = format_text("%s%s%s%s%s %s %s", before, *before ? " and " : "",
                           both ? number_rounded(other->low, 4).text : "", both ? " ≤ " : "",
                           other->name, most ? "≤" : "≥",
                           number_rounded(most ? other->high : other->low, 4).text);
        free(before);
    }
    return text;
}

char *option_chance_text(const RuleState *state, const ThawOption *option) {
    double percent = 100 * forecast_above(&option->forecast, state->threshold);
    const char *name = state->study->setup.outcomes[0].name;
    /* A long name would push the figures out of a Proposal's reason. */
    return format_text("%s%s%% chance of %s %s %s at epoch %d",
                       percent < 0.1  ? "under "
                       : percent > 99 ? "over "
                                      : "",
                       number_rounded(clamp(percent, 0.1, 99), percent < 1 ? 1 : 2).text,
                       strlen(name) <= 80 ? name : "a value",
                       state->model->scale.sign > 0 ? "above" : "below",
                       value_text(state, state->threshold).text, option->horizon);
}
