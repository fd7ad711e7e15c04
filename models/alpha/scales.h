/* The first stage: learned layers that infer the kernels' scales, so that nothing is fitted.
 * Four rounds read the marginal likelihood's gradient and update one token per column.
 *
 * A real category mostly acts by itself, far more than those that the networks were trained on. So
 * each also has a main effect, whose variance the same rounds estimate. */
#pragma once

#include "models/alpha/dataset.h"
#include "models/alpha/hyperparameters.h"

/* Costs about 4 count^3 operations. */
Scales *scales_infer(const KernelLayers *layers, const Dataset *data);
void scales_free(Scales *scales);
