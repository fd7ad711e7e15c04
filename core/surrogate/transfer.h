/* Earlier campaigns as a surrogate's prior. Each source gets a model of its own, on its own
 * standard scale, and the study's results decide how much of each to take. */
#pragma once

#include "core/surrogate/encoding.h"
#include "core/surrogate/observations.h"
#include "core/surrogate/warp.h"
#include "models/alpha/regression.h"

typedef struct Transfer Transfer;

/* Models the sources. NULL if none has both values and settings that vary. */
Transfer *transfer_new(const Encoding *encoding, const Observations *sources, int count,
                       Preference preference, bool keep_shape);
void transfer_free(Transfer *transfer);

/* Few results say little of their own spread, so this widens or narrows `warp`, theirs, towards the
 * sources' where that is plausible. If they do not vary it makes one.
 */
void transfer_scale(Transfer *transfer, const Observations *own, Warp *warp);

/* Learns the sources' weights from the study's results, which are standardised and may be a
 * `placeholder` (see Prior). Takes over the scales of those results `alone`, NULL if they do not
 * vary, and returns those to use beside the sources. */
Scales *transfer_learn(Transfer *transfer, const Dataset *own, Scales *alone, bool placeholder);

/* The sources' best points, by what all of them expect there. Each id is its source's index. */
const Observations *transfer_leads(const Transfer *transfer);

/* The rest need transfer_learn(). */
const Prior *transfer_prior(const Transfer *transfer);
double transfer_trust(const Transfer *transfer, int source);
/* The index of the source that gives one of the prior's functions. */
int transfer_source_of(const Transfer *transfer, int function);
