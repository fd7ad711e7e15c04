/* A label that becomes a parameter, a context or an outcome, and brings its values along. */
#pragma once

#include "sessions/store/change.h"

/* Does so for each label that has the name of a column which the change's setup adds to `study`. */
bool change_promote_labels(Change *change, const Study *study, Error *error);
