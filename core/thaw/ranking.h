/* The options for one decision, frozen runs and new configurations, in the order of the rule. */
#pragma once

#include "core/thaw/prior.h"
#include "core/thaw/rule.h"

typedef struct {
    const ThawRule *rule;
    RuleState state;
    ThawModel *model;    /* NULL if no run has reported, or nothing needed it */
    ThawPrior *prior;    /* NULL if no source has a say */
    ThawOption *options; /* best first; the first `batch` also keep clear of one another */
    int count, batch;
    /* What the options point into. */
    Study *focus; /* see focus.h; state.study is this */
    double *points;
    ThawToken *run_tokens, *new_tokens;
} Ranking;

/* Borrows the study. With `modelled`, fits the model even if the rule has no use for it. NULL on a
 * malformed constraint, or if cancelled. */
Ranking *ranking_new(const Study *study, const Request *request, bool modelled, Error *error);
void ranking_free(Ranking *ranking);

/* Any run, or if that is NULL a new one at `point`, as the rule scores it. The option points to
 * `token`, which is filled if there is a model. */
ThawOption ranking_judge(const Ranking *ranking, const Trial *run, const double *point,
                         ThawToken *token);

/* The epoch at which the option's thaw would stop. */
int ranking_stop(const Ranking *ranking, const ThawOption *option);

/* Takes over a reason, and gives it with the other outcomes' bounds and the chance of keeping them.
 */
char *ranking_add_bounds(const Ranking *ranking, const ThawOption *option, char *text);

/* The batch, with its reasons, cut to the budget. Fails with STATUS_EXHAUSTED if it is empty. */
bool ranking_propose(const Ranking *ranking, Proposals *proposals, Error *error);
