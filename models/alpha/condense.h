/* More observations than can be solved in time, condensed into fewer that predict about as well.
 * Those that a small model predicts badly are favoured, as they hold the detail. Each of the others
 * is pooled with the nearest one kept, where it still averages out noise. */
#pragma once

#include "models/alpha/dataset.h"
#include "models/alpha/hyperparameters.h"

/* Fills kept[count] with indices of observations, favouring the earlier ones; the first `first`
 * stay as they are, and make the small model. A miss counts exp(log_costs[i]) times. The caller
 * frees the result's arrays, which are NULL where there is hardly any noise. */
Pooled condense(const Scales *scales, const Dataset *data, const double *log_costs, int first,
                int count, int *kept);
