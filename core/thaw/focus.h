/* A study as one decision sees it: under one context, and with one objective.
 *
 * Where other objectives trade off against the curve, each decision turns them into bounds, at
 * another place along the front every time (the ε-constraint method). So every rule has one curve
 * to forecast and one value to beat. */
#pragma once

#include "core/study/study.h"

/* Shares the study's trials. The contexts that `fixed`, which may be NULL, gives are at hand. */
Study *focus_new(const Study *study, const double *fixed);
void focus_free(Study *focus);

/* Bounds the other objectives, for the study's next decision. */
void focus_trade_off(Study *focus);

/* Whether the point has exactly the context at hand. */
bool at_context(const Space *space, const double *point);
