/* One freeze-thaw decision with its workings, for pictures and for pruning checkpoints. Everything
 * is in the user's units. A snapshot never changes, so threads may share one. */
#pragma once

#include "core/study/proposal.h"
#include "core/thaw/forecasts.h"
#include "models/dabo/difficulty.h"

typedef struct ThawSnapshot ThawSnapshot;

/* Borrows the study, which must not change meanwhile. The request, which may be NULL, is the one
 * that the next decision would get. NULL on a malformed constraint, or if cancelled. */
ThawSnapshot *thaw_snapshot_fit(const Study *study, const Request *request, Error *error);
void thaw_snapshot_free(ThawSnapshot *snapshot);

/* What thaw_suggest() gives for that study and request, without fitting again. */
bool thaw_snapshot_suggest(const ThawSnapshot *snapshot, Proposals *proposals, Error *error);

/* A configuration that could be trained next. */
typedef struct {
    int trial; /* 0 for a new one */
    int curve; /* the run that it is judged by: that one, or one without a checkpoint; or 0 */
    const double *point; /* owned by the snapshot */
    int from_epoch, to_epoch;
    int horizon;   /* the epoch at which it was judged */
    double chance; /* of passing the threshold within bounds; NAN if the rule uses no forecast */
    double score;  /* what the rule ranks by, against the first's 1 */
} ThawCandidate;

/* Best first, so the first is the next decision. None if nothing is left to train. */
const ThawCandidate *thaw_snapshot_candidates(const ThawSnapshot *snapshot, int *count);

/* Whether any run has reported a value. The functions below need that. */
bool thaw_snapshot_ready(const ThawSnapshot *snapshot);

/* The value that candidates are asked to pass. */
double thaw_snapshot_threshold(const ThawSnapshot *snapshot);

/* The bounds under which it is asked, a trade-off's included: "latency ≤ 5"; or "". */
const char *thaw_snapshot_bounds(const ThawSnapshot *snapshot);

/* What DC-MFPI asks of a configuration, whichever rule is in use. A harder configuration is judged
 * sooner, and a harder task sets the threshold closer to the best. */
typedef struct {
    int ahead;   /* the epochs that it would look ahead, if runs had no end */
    int horizon; /* an epoch */
    double threshold;
} DifficultyEffect;

typedef struct {
    /* Volatility and saturation are ratios; the rest have units. The curve's score and features are
     * NAN until it has two steps. */
    Difficulty difficulty;
    DifficultyEffect effect, if_easiest, if_hardest;
    EpochForecast fan[GRID_POINTS]; /* epochs still to come, ascending */
    int fan_count;                  /* 0 for a run that has reached the end or diverged */
    EpochForecast horizon;          /* at the epoch by which the rule judges it */
    double chance;                  /* of passing the threshold there */
    double keeps;                   /* the chance that the other outcomes keep those bounds there */
    double borders[THAW_BARS + 1], mass[THAW_BARS]; /* there; ascending, of uneven width */
} ThawForecast;

/* For the trial with that number or, if it is 0, for a new configuration at `point`. */
void thaw_snapshot_forecast(const ThawSnapshot *snapshot, int trial, const double *point,
                            ThawForecast *forecast);

/* Fills hopeless[study->count]: frozen, not the best, and with under one chance in a thousand of
 * beating the best where its own curve is most likely to. With a trade-off, that is the best of the
 * runs that match it in the other objectives. A run of another context is never hopeless. */
void thaw_find_hopeless(const Study *study, bool *hopeless);
/* That chance, for any run that has a value and is not excluded. */
double thaw_chance_of_front(const Study *study, const Trial *run);
