/* How points are to be scored. */
#pragma once

#include "core/surrogate/costs.h"
#include "core/surrogate/snapshot.h"

typedef struct Scorer Scorer;

typedef struct {
    Acquisition acquisition; /* one that scores; with several objectives or a target, always EI */
    const PointSet *pending; /* NULL for none */
    const Surrogate *local;  /* NULL, or a model to use in place of the first outcome's */
    const EpochCosts *costs; /* NULL, or to score by gain for each second */
    bool fine;      /* measure the distance from pending points in that model's length scales */
    bool cautious;  /* keep inside the edge of a region where trials fail or miss a bound */
    bool impartial; /* take no notice of hunches */
    bool inward;    /* mark down the ends of ranges that the best result is not near */
    bool bold;      /* widen the kernels' spread, as where they stand in for entropy search */
    bool far;       /* with several objectives, seek the front's ends; see ruler.h */
    /* For the best prediction: score by the expected merit of this one outcome instead. */
    bool recommend;
    int outcome;
} Scoring;

/* Whether the turn is one on which a front's ends are sought. With three objectives there are edges
 * to find too, which takes twice as many. */
static inline bool is_far_turn(const Snapshot *snapshot, int turn) {
    return turn % (setup_objectives(&snapshot_study(snapshot)->setup) > 2 ? 2 : 4) == 0;
}
