/* The default rule: expected improvement at the furthest epoch that the budget can reach.
 *
 * While epochs are plentiful the mark to beat is what the leading run is expected to reach, so they
 * go on finding a better run. Once the leader needs all that are left, the mark drops to the best
 * value measured, which favours finishing it. */
#include "core/thaw/rule.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* Finishing starts a little early, to leave room for a change of leader. */
static const double FINISHING_SLACK = 1.1;
/* Without a budget the search may be stopped at any time, so this share of decisions finish. */
static const double FINISHING_SHARE = 0.5;
/* The best of hundreds of new configurations looks better than it is. */
static const double NEW_DISCOUNT = 1.15;
/* A result at the very top of the scale must still leave something to rank by. */
static const double HIGHEST_MARK = 0.9999;

static void take_aim(Aim *aim, Random *random) {
    double best = aim->model->best;
    Choice leader = find_leader(aim->model, &aim->timeline);
    int needed = leader.horizon - (aim->timeline.restarts ? 0 : option_epoch(&leader));
    bool due = aim->epochs_left ? FINISHING_SLACK * needed >= aim->epochs_left
                                : random_uniform(random) < FINISHING_SHARE;
    aim->rival = !due && leader.score > best ? leader.trial : NULL;
    aim->threshold = fmin(aim->rival ? leader.score : best, HIGHEST_MARK);
}

static void judge(const Aim *aim, Choice *options, int count) {
    find_gains(aim->model, &aim->timeline, aim->threshold, options, count);
    for (Choice *option = options; option < options + count; option++) {
        /* One more step says less about a longer curve. */
        option->steps = 1 + timeline_step(&aim->timeline, option_epoch(option)) / 3;
        if (!option->trial)
            option->score /= NEW_DISCOUNT;
    }
}

static char *explain(const Aim *aim, const Choice *option) {
    char *chance = option_chance_text(aim, option);
    char *text =
        !aim->rival ? format_text("%s, which would be a new best", chance)
        : aim->rival == option->trial
            ? format_text("it leads, with %s", chance)
            : format_text("%s, which would beat the forecast for trial %d", chance, aim->rival->id);
    free(chance);
    return text;
}

const Rule RULE_AUTO = {true, take_aim, judge, explain};
