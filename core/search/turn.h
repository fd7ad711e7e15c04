/* One turn of the search: which rule chooses the next point, and by which model. */
#pragma once

#include "core/search/reason.h"
#include "core/search/turn_state.h"

enum { FEWEST_RESULTS = 3 }; /* for a model to lead without sources */
/* Sources that count for less than this only inform the model. */
static const double LEAST_TRUST = 0.3;

/* Fills `point`, and gives its grounds, with a score of NAN if none was found. */
Grounds turn_choose(const Turn *turn, double *point);

/* Whether a bold expected improvement takes the place of `auto`'s turn of rules. */
bool turn_is_tabular(const Turn *turn);

/* For pictures of the rule. */

/* False where the study's goals leave entropy search no part, so that improvement alone chooses. */
bool turn_may_seek_information(const Snapshot *snapshot, Acquisition acquisition);
/* The scorer as this turn would make it, or NULL. It needs no `search` or `random`. */
Scorer *turn_scorer(const Turn *turn, Scoring scoring);
