/* How far a study's hunches favour a point. As in πBO (Hvarfner et al., ICLR 2022), a rule's score
 * is multiplied by the belief raised to a power that falls as results come in. */
#pragma once

#include "core/study/study.h"

/* How many of the parameters with a hunch the point misses it in: from 0 inside a range or at a
 * level, to 1 well away. One of a parameter's several hunches is enough. */
double hunch_miss(const Setup *setup, const double *point);
/* What a score that is not negative is multiplied by, once `results` trials are done or under way:
 * 1 where the point follows every hunch, and less elsewhere. */
double hunch_weight(const Setup *setup, const double *point, int results);
/* How much a hunch still counts then, from 1 to 0: the share of a score that a clear miss loses. */
double hunch_strength(int results);

/* Whether the start may spend a point on the hunches: before any result, and after that only once
 * following them has given the best of several. */
bool hunch_stands(const Study *study);
/* Whether the starting point at this place in the sequence, from 0, follows hunches that stand. */
bool hunch_leads_start(const Setup *setup, int sequence);
/* The value at `unit` in [0, 1) over the parameter's hunches; NAN if it has none to offer. */
double hunch_value_at(const Setup *setup, int index, double unit);
