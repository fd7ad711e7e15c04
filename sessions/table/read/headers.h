/* How a column's header can give the name of a parameter or an outcome. */
#pragma once

#include "core/study/setup.h"

typedef enum {
    HEADER_UNRELATED,
    HEADER_EXACT,
    HEADER_ALIKE,      /* but for case and spacing, or the spelling of its unit */
    HEADER_PREFIXED,   /* after a tool's prefix, as in params_lr */
    HEADER_BARE,       /* only one of the two has a unit */
    HEADER_OTHER_UNIT, /* Temp (K) for Temp (°C) */
} HeaderMatch;

HeaderMatch header_match(const char *header, const char *name);

/* The length of the prefix by which a tuning tool marks a setting, as in params_lr; or 0. */
size_t setting_prefix(const char *header);

/* False for params_loss, which is a loss function and no outcome named loss. */
bool header_may_be_outcome(const char *header, const char *name);

/* The name of the parameter or outcome that the header gives exactly, or else of the first that it
 * gives in any way; or NULL. `*param` is that parameter, or NULL. `setup` may be NULL. */
const char *header_meaning(const char *header, const Setup *setup, const Param **param);
