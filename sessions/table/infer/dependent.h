/* Settings that others determine: a label's code or properties, a time in another unit, a ratio.
 * As parameters of their own they would be suggested in combinations that cannot be run. */
#pragma once

#include "sessions/table/infer/profile.h"

/* Gives USE_DEPENDENT to each, and a leader to those that a single column determines. */
void dependent_mark(Profiles *profiles);

/* Whether a column that follows a label is a quantity, as against another name for it. */
bool dependent_is_property(const Profile *profile);

/* The chance that `other`, were its values drawn at random, would be the same wherever `leader` is.
 */
double chance_of_following(const Profile *leader, const int *counts, int distinct);
