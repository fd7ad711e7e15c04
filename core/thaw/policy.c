#include "core/thaw/policy.h"

#include "core/thaw/plan.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static char *reason_for(const Plan *plan, const Choice *option) {
    switch (option->kind) {
    case OPTION_SILENT:
        return duplicate_text("it has not reported a value yet");
    case OPTION_OPENING:
        return duplicate_text(plan->model ? "the first few runs are spread over the space"
                                          : "no run has reported yet, so starts are spread out");
    default:
        return plan->rule->explain(&plan->aim, option);
    }
}

static Proposal propose(const Plan *plan, const Choice *option, int left) {
    int from = option_epoch(option);
    Proposal proposal = {
        .trial = option->trial ? option->trial->id : 0,
        .point = duplicate(option->point, plan->aim.study->setup.space.count, sizeof(double)),
        .from_epoch = from,
        .to_epoch = from + min_int(plan_stop(plan, option) - from, left),
    };
    char *reason = reason_for(plan, option);
    snprintf(proposal.reason, sizeof proposal.reason, "%s: %s.", option->trial ? "Thawed" : "New",
             reason);
    free(reason);
    return proposal;
}

bool plan_propose(const Plan *plan, Proposals *proposals, Error *error) {
    *proposals = (Proposals){0};
    if (!plan->count) {
        bool busy = study_count(plan->aim.study, TRIAL_PENDING) > 0;
        error_set(error, STATUS_EXHAUSTED, "nothing is left to train: every configuration %s",
                  busy ? "has ended or is pending" : "has ended");
        return false;
    }
    int count = min_int(plan->batch, plan->count), left = plan->aim.epochs_left ?: INT_MAX;
    proposals->items = allocate(count, sizeof *proposals->items);
    while (proposals->count < count && left > 0) {
        Proposal proposal = propose(plan, &plan->options[proposals->count], left);
        left -= proposal.to_epoch - (plan->aim.timeline.restarts ? 0 : proposal.from_epoch);
        proposals->items[proposals->count++] = proposal;
    }
    return true;
}

static bool decide(const Study *study, const Request *request, Proposals *proposals, Error *error) {
    Plan *plan = plan_new(study, request, false, error);
    bool made = plan && plan_propose(plan, proposals, error);
    plan_free(plan);
    return made;
}

bool thaw_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error) {
    *proposals = (Proposals){0};
    if (!request->shared || request->count < 2)
        return decide(study, request, proposals, error);
    /* The best single choice settles the values that the batch shares. */
    Request narrowed = *request;
    narrowed.count = 1;
    if (!decide(study, &narrowed, proposals, error))
        return false;
    double fixed[MAX_PARAMS];
    request_share(request, &study->setup.space, proposals->items[0].point, fixed);
    proposals_free(proposals);
    narrowed.count = request->count;
    narrowed.fixed = fixed;
    return decide(study, &narrowed, proposals, error);
}
