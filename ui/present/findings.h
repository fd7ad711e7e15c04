/* What is said of one outcome of a study: worked out here once, as numbers and as sentences, for
 * the command line, the screen and the report to draw. */
#pragma once

#include "ui/present/findings_words.h"

#include <stdatomic.h>

/* The best measured and the best predicted alone. */
Findings findings_best(const Model *model, int outcome);
/* Stops short if `cancel`, which may be NULL, is set. */
Findings findings_all(const Model *model, int outcome, const atomic_bool *cancel);
/* The same with the effects' ranges, which only pictures show. */
Findings findings_pictured(const Model *model, int outcome, const atomic_bool *cancel);
void findings_free(Findings *findings);

/* The eligible trial whose settings have the best mean, if `best` has replicates and that beats
 * theirs; otherwise NULL. `replicates` is study_replicates()'s. */
const Trial *find_by_mean(const Study *study, int outcome, const Trial *best,
                          const Replicates *replicates);
