/* The default rule: expected improvement at the furthest epoch that the budget can reach.
 *
 * While epochs are plentiful the threshold to beat is what the leading run is expected to reach, so
 * they go on finding a better run. Once the leader needs all that are left, the threshold drops to
 * the best value measured, which favours finishing it. */
#include "core/thaw/rule.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* Finishing starts a little early, to leave room for a change of leader. */
static const double FINISHING_SLACK = 1.6;
/* Times are less sure than epochs, and every stint pays for its restart. */
static const double TIMED_SLACK = 2;
/* Without a budget the search may be stopped at any time, so this share of decisions finish. */
static const double FINISHING_SHARE = 0.5;
/* With a trade-off, the epochs of this many whole runs are kept for finishing. */
enum { FRONT_RUNS = 3 };
/* With the whole budget ahead, the threshold is raised by this share of the best run's lead. */
static const double AMBITION = 0.5;
/* A result at the very top of the scale must still leave something to rank by. */
static const double HIGHEST_THRESHOLD = 0.9999;

/* A run that is only a little better than the leader will be overtaken if many epochs are left. */
static double ambition(const RuleState *state, int needed) {
    double left = rule_epochs_left(state), all = left + epochs_counted(state->study);
    double share = left ? fmax(left - needed, 0) / all : 0.5;
    return fmin(AMBITION * share * peaks_lead(state->model->regression),
                (1 - state->threshold) / 2);
}

static void choose_threshold(RuleState *state, Random *random) {
    double best = state->model->likely_best;
    ThawOption leader = find_leader(state->model, &state->timeline);
    int needed = leader.horizon -
                 (timeline_repeats(&state->timeline, leader.trial) ? 0 : option_epoch(&leader));
    const Timeline *timeline = &state->timeline;
    bool due = state->epochs_left && FINISHING_SLACK * needed >= state->epochs_left;
    if (leader.epoch_seconds)
        due |= TIMED_SLACK * (needed * leader.epoch_seconds + timeline->restart_seconds) >=
               timeline->seconds_left;
    else if (!state->epochs_left)
        due = random_uniform(random) < FINISHING_SHARE;
    /* A front has many leaders, and they cannot all wait for the last epochs. */
    if (state->epochs_left && setup_objectives(&state->study->setup) > 1)
        due |= state->epochs_left <= FRONT_RUNS * state->timeline.span ||
               random_uniform(random) < FINISHING_SHARE;
    state->leader = !due && leader.score > best ? leader.trial : NULL;
    state->threshold = fmin(state->leader ? leader.score : best, HIGHEST_THRESHOLD);
    if (!due)
        state->threshold += ambition(state, needed);
}

static void score(const RuleState *state, ThawOption *options, int count) {
    score_by_improvement(state->model, &state->timeline, state->threshold, options, count);
    bool front = setup_objectives(&state->study->setup) > 1;
    for (ThawOption *option = options; option < options + count; option++) {
        /* One more step says less about a longer curve. A run doubles if its bounds are in doubt,
         * or if it is to be finished for a front, whose turn may be long in coming again. */
        bool doubles = option->keeps < 0.9 || (front && !state->leader);
        option->steps =
            1 + timeline_step(&state->timeline, option_epoch(option)) / (doubles ? 1 : 2);
        /* Nor does yet another start settle a doubt that only a longer run can. */
        if (!option->trial)
            option->score *= option->keeps;
    }
}

static char *explain(const RuleState *state, const ThawOption *option) {
    char *chance = option_chance_text(state, option);
    char *text = !state->leader ? format_text("%s, which would be a new best", chance)
                 : state->leader == option->trial
                     ? format_text("it leads, with %s", chance)
                     : format_text("%s, which would beat the forecast for trial %d", chance,
                                   state->leader->id);
    free(chance);
    return text;
}

const ThawRule RULE_AUTO = {
    .forecasts = true, .prepare = choose_threshold, .score = score, .explain = explain};
