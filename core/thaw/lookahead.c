/* The default rule: expected gain for the epochs it costs, minding the budget. */
#include "core/thaw/rule.h"

#include "models/base/stats.h"

#include <math.h>

static void take_aim(Aim *aim, Random *random) {
    aim->ahead = aim->timeline.left;
    Option leader = find_leader(aim->model, aim->ahead);
    bool due = aim->epochs_left ? leader.horizon - option_epoch(&leader) >= aim->epochs_left
                                : random_uniform(random) < 0.3;
    aim->finishing = due && leader.score > aim->model->best;
    aim->threshold = aim->finishing ? aim->model->best : fmax(aim->model->best, leader.score);
}

static void judge(const Aim *aim, Option *options, int count) {
    find_gains(aim->model, aim->threshold, aim->ahead, options, count);
    for (Option *option = options; option < options + count; option++) {
        int done = timeline_step(&aim->timeline, option_epoch(option));
        option->steps = 1 + done / 4;
        if (!aim->finishing)
            option->score /= sqrt(1 + done);
    }
}

const Rule RULE_AUTO = {true, take_aim, judge, option_chance_text};
