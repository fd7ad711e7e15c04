/* The format has room for more than the rest of cairn can yet use. A study that has such a thing is
 * refused, so that it is not misread. */
#pragma once

#include "sessions/store/history.h"

/* Names the first in the actions after `position`; NULL if there is none. */
const char *unsupported_feature(const StudyHistory *history, int position);
