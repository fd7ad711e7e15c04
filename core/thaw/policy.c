#include "core/thaw/policy.h"

#include "core/domain/hunch.h"
#include "core/thaw/ranking.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REASON_ROOM = 180 };

/* Takes over both texts. A clause that would be cut short in a Proposal is left out. */
static char *with_clause(char *text, char *clause) {
    char *whole =
        format_text("%s%s", text, strlen(text) + strlen(clause) > REASON_ROOM ? "" : clause);
    free(text);
    free(clause);
    return whole;
}

char *ranking_add_bounds(const Ranking *ranking, const ThawOption *option, char *text) {
    char *bounds = bounds_text(&ranking->focus->setup);
    if (*bounds && option->token && option->keeps < 0.95)
        text = with_clause(text, format_text("; %.0f%% chance of %s", 100 * option->keeps, bounds));
    else if (*bounds && !ranking->rule->blind)
        text = with_clause(text, format_text(", with %s", bounds));
    free(bounds);
    return text;
}

static char *reason_for(const Ranking *ranking, const ThawOption *option) {
    if (option->trial && option->kind == OPTION_UNREPORTED)
        return format_text("it has not reported a %svalue yet",
                           option->trial->curve_count ? "second " : "");
    const Setup *setup = &ranking->focus->setup;
    const StudySource *source =
        option->trial ? NULL : prior_advocate(ranking->prior, option->point);
    const char *name = source && strlen(source->name) <= 60 ? source->name : "a source";
    if (option->kind == OPTION_RANKED) {
        char *text =
            ranking_add_bounds(ranking, option, ranking->rule->explain(&ranking->state, option));
        return source ? with_clause(text, format_text("; such settings did well in %s", name))
                      : text;
    }
    if (source)
        return format_text("such settings did well in %s", name);
    if (setup->hunch_count && !hunch_miss(setup, option->point))
        return duplicate_text("one of the first few runs, where your hunch points");
    return duplicate_text(ranking->model ? "the first few runs are spread over the space"
                                         : "no run has reported yet, so starts are spread out");
}

static Proposal propose(const Ranking *ranking, const ThawOption *option, int left) {
    const Trial *thawed = option_thaws(option);
    int from = thawed ? thawed->epochs_run : 0;
    Proposal proposal = {
        .trial = thawed ? thawed->id : 0,
        .point = duplicate(option->point, ranking->state.study->setup.space.count, sizeof(double)),
        .from_epoch = from,
        .to_epoch = from + min_int(ranking_stop(ranking, option) - from, left),
    };
    char *reason = reason_for(ranking, option);
    if (option->trial && !thawed)
        snprintf(proposal.reason, sizeof proposal.reason,
                 "Trial %d's settings from the start, as it has no checkpoint: %s.",
                 option->trial->id, reason);
    else
        snprintf(proposal.reason, sizeof proposal.reason, "%s: %s.", thawed ? "Thawed" : "New",
                 reason);
    free(reason);
    return proposal;
}

bool ranking_propose(const Ranking *ranking, Proposals *proposals, Error *error) {
    *proposals = (Proposals){0};
    if (!ranking->count) {
        bool busy = study_count(ranking->state.study, TRIAL_PENDING) > 0;
        error_set(error, STATUS_EXHAUSTED, "nothing is left to train: every configuration %s",
                  busy ? "has ended or is pending" : "has ended");
        return false;
    }
    int count = min_int(ranking->batch, ranking->count),
        left = ranking->state.epochs_left ?: INT_MAX;
    proposals->items = allocate(count, sizeof *proposals->items);
    for (const ThawOption *option = ranking->options;
         option < ranking->options + ranking->count && proposals->count < count && left > 0;
         option++) {
        /* Repeating a curve gains nothing unless it gets further. */
        if (option->trial && !option_thaws(option) && ranking_stop(ranking, option) > left)
            continue;
        Proposal proposal = propose(ranking, option, left);
        left -= proposal.to_epoch - (ranking->state.timeline.restarts ? 0 : proposal.from_epoch);
        proposals->items[proposals->count++] = proposal;
    }
    return true;
}

static bool decide(const Study *study, const Request *request, Proposals *proposals, Error *error) {
    Ranking *ranking = ranking_new(study, request, false, error);
    bool made = ranking && ranking_propose(ranking, proposals, error);
    ranking_free(ranking);
    return made;
}

bool thaw_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error) {
    *proposals = (Proposals){0};
    if (!request->shared || request->count < 2)
        return decide(study, request, proposals, error);
    const Space *space = &study->setup.space;
    double settled[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        settled[i] = request->settled ? request->settled[i] : NAN;
    /* The best single choice settles the shared values, and the batch any that it lacks. */
    Request narrowed = *request;
    narrowed.settled = settled;
    for (narrowed.count = 1; decide(study, &narrowed, proposals, error);
         narrowed.count = request->count) {
        if (!request_settle(request, space, proposals, settled) && narrowed.count > 1)
            return true;
        proposals_free(proposals);
    }
    return false;
}
