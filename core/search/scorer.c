#include "core/search/scorer.h"

#include "core/domain/results.h"
#include "core/search/frontier.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ANCHORS = 4, MOST_CONTENDERS = 600 };
/* The distance, on the unit axes, that a point keeps from pending ones while it can. */
static const double ELBOW_ROOM = 0.05;
/* While the snapshot is wary, a score falls steeply below this chance of working: the objective's
 * model knows nothing of a failing region, and expects gains there that would outweigh any gentler
 * cut. */
static const double SAFE_CHANCE = 0.75;

struct Scorer {
    const Snapshot *snapshot;
    const Setup *setup;
    Scoring scoring;
    const Surrogate *models[MAX_OUTCOMES];
    Surrogate *supposed[MAX_OUTCOMES];               /* those of the models that it owns */
    int objectives[MAX_OBJECTIVES], objective_count; /* the outcomes that are pursued */
    double *pending;                                 /* [pending_count][width], encoded */
    int pending_count;
    Frontier frontier; /* no boxes while no result keeps the outcomes' bounds */
    PointSet anchors;
};

static const Surrogate *lead_model(const Scorer *scorer) {
    return scorer->models[scorer->objectives[0]];
}

/* A pending trial is supposed to give what is expected of it, and a failed one no better than the
 * leader. Either way nothing is left to learn there. */
static void suppose_outcomes(Scorer *scorer) {
    const Series *attempts = &scorer->snapshot->attempts;
    int width = attempts->width;
    Series open = {.width = width};
    for (int i = 0; i < scorer->pending_count; i++)
        series_add(&open, scorer->pending + i * width, INFINITY, 0);
    for (int i = 0; !scorer->scoring.local && i < attempts->count; i++)
        if (!attempts->values[i])
            series_add(&open, attempts->x + (size_t)i * width, 0, 0);
    for (int j = 0; open.count && j < scorer->objective_count; j++) {
        int k = scorer->objectives[j];
        const Regression *known = scorer->models[k]->regression;
        for (int i = scorer->pending_count; i < open.count; i++)
            open.values[i] = known->fitted[known->leader];
        scorer->supposed[k] =
            surrogate_supposing(scorer->models[k], open.x, open.values, open.count);
        if (scorer->supposed[k])
            scorer->models[k] = scorer->supposed[k];
    }
    series_free(&open);
}

/* The results to improve on: those that could be run today, or all if there is none. */
static void gather_contenders(const Scorer *scorer, const Series *known, PointSet *points) {
    for (int strict = 1; strict >= 0 && !points->count; strict--)
        for (int i = 0; i < known->count && points->count < MOST_CONTENDERS; i++) {
            const Trial *trial = study_find(scorer->snapshot->study, known->trials[i]);
            if (trial && !(strict && trial_outside(scorer->setup, trial)))
                point_set_add(points, trial->point);
        }
    for (int i = 0; i < scorer->pending_count; i++)
        point_set_add(points, point_set_at(scorer->scoring.pending, i));
}

typedef struct {
    const Scorer *scorer;
    double *merits; /* [count][MAX_OBJECTIVES]; the first is -INFINITY if a bound is broken */
} Standings;

static void rate_chunk(void *context, int first, int rows, const double *x) {
    const Standings *standings = context;
    const Scorer *scorer = standings->scorer;
    double *means = scratch(rows, sizeof *means),
           *merits = standings->merits + first * MAX_OBJECTIVES;
    for (int k = 0; k < scorer->setup->outcome_count; k++) {
        const Outcome *outcome = &scorer->setup->outcomes[k];
        const Surrogate *model = scorer->models[k];
        if (!model)
            continue;
        surrogate_sketch(model, x, rows, means, NULL);
        for (int r = 0; r < rows; r++) {
            for (int j = 0; j < scorer->objective_count; j++)
                if (scorer->objectives[j] == k)
                    merits[r * MAX_OBJECTIVES + j] += model_merit(model, outcome, means[r]);
            if (chance_within(model, outcome, (Guess){NULL, means[r], 1e-9}) < 0.5)
                merits[r * MAX_OBJECTIVES] = -INFINITY;
        }
    }
}

static void find_leaders(Scorer *scorer) {
    PointSet points = {.width = scorer->setup->space.count};
    gather_contenders(scorer, &lead_model(scorer)->series, &points);
    double *merits = allocate(points.count, sizeof(double[MAX_OBJECTIVES]));
    double *sums = allocate(points.count, sizeof *sums),
           *sorted = duplicate(merits, points.count, sizeof(double[MAX_OBJECTIVES]));
    int *order = allocate(points.count, sizeof *order), feasible = 0;
    for_each_chunk(scorer->snapshot->encoding, points.points, points.count, rate_chunk,
                   &(Standings){scorer, merits});
    for (int i = 0; i < points.count; i++) {
        sums[i] = mean_of(merits + i * MAX_OBJECTIVES, MAX_OBJECTIVES);
        feasible += isfinite(sums[i]);
    }
    order_descending(sums, points.count, order);
    for (int i = 0; i < feasible; i++)
        memcpy(sorted + i * MAX_OBJECTIVES, merits + order[i] * MAX_OBJECTIVES,
               sizeof(double[MAX_OBJECTIVES]));
    if (feasible)
        frontier_build(&scorer->frontier, sorted, feasible, scorer->objective_count);
    scorer->anchors.width = points.width;
    for (int i = 0; i + 1 < scorer->frontier.level_count; i++)
        point_set_add(&scorer->anchors, point_set_at(&points, order[scorer->frontier.members[i]]));
    for (int i = 0; i < points.count && scorer->anchors.count < MOST_ANCHORS; i++)
        point_set_add(&scorer->anchors, point_set_at(&points, order[i]));
    free(merits);
    free(sums);
    free(sorted);
    free(order);
    point_set_free(&points);
}

Scorer *scorer_new(const Snapshot *snapshot, Scoring scoring) {
    Scorer *scorer = allocate(1, sizeof *scorer);
    const Setup *setup = &snapshot->study->setup;
    *scorer = (Scorer){snapshot, setup, scoring};
    for (int k = 0; k < setup->outcome_count; k++) {
        scorer->models[k] = !k && scoring.local ? scoring.local : snapshot->models[k];
        if (scorer->models[k] &&
            (scoring.recommend ? k == scoring.outcome : k < setup_objectives(setup)))
            scorer->objectives[scorer->objective_count++] = k;
    }
    if (!scorer->objective_count) {
        free(scorer);
        return NULL;
    }
    if (scoring.pending) {
        scorer->pending_count = scoring.pending->count;
        scorer->pending =
            allocate(scorer->pending_count, snapshot->encoding->width * sizeof(double));
        encode(snapshot->encoding, scoring.pending->points, scorer->pending_count, scorer->pending);
    }
    if (!scoring.recommend)
        suppose_outcomes(scorer);
    find_leaders(scorer);
    return scorer;
}

void scorer_free(Scorer *scorer) {
    if (!scorer)
        return;
    for (int k = 0; k < MAX_OUTCOMES; k++)
        surrogate_free(scorer->supposed[k]);
    point_set_free(&scorer->anchors);
    free(scorer->pending);
    free(scorer);
}

/* One outcome's guesses at a chunk's points. The arrays are scratch. */
typedef struct {
    PfnOutput *said; /* NULL in a sketch */
    double *means, *spreads;
} Guesses;

static Guesses make_guesses(const Surrogate *model, const double *x, int rows, bool sketch) {
    Guesses guesses = {0};
    if (sketch || !model->context) {
        guesses.means = scratch(rows, sizeof(double));
        guesses.spreads = scratch(rows, sizeof(double));
        surrogate_sketch(model, x, rows, guesses.means, guesses.spreads);
    } else {
        guesses.said = scratch(rows, sizeof(PfnOutput));
        surrogate_predict(model, x, rows, guesses.said);
    }
    return guesses;
}

static Guess guess_at(const Guesses *guesses, int row) {
    if (guesses->said)
        return (Guess){&guesses->said[row].f, bars_mean(&guesses->said[row].f),
                       guesses->said[row].f.scale};
    assert(guesses->means);
    return (Guess){NULL, guesses->means[row], guesses->spreads[row]};
}

static double expected_gain(const Scorer *scorer, const Guesses *guesses, int row) {
    const Frontier *frontier = &scorer->frontier;
    double excess[MAX_OBJECTIVES][MAX_FRONT + 2];
    for (int j = 0; j < scorer->objective_count; j++) {
        int k = scorer->objectives[j];
        Guess guess = guess_at(&guesses[k], row);
        /* Entropy search looks further afield than improvement does, and so must its sketch. */
        if (scorer->scoring.acquisition != ACQUISITION_EI)
            guess.spread *= 1.5;
        for (int i = scorer->objective_count == 1; i < frontier->level_count; i++)
            excess[j][i] = merit_excess(scorer->models[k], &scorer->setup->outcomes[k], guess,
                                        frontier->levels[j][i]);
        excess[j][frontier->level_count] = 0;
    }
    return frontier_gain(frontier, excess);
}

static double worth(const Scorer *scorer, const Guesses *guesses, int row) {
    const Guesses *lead = &guesses[scorer->objectives[0]];
    if (!scorer->frontier.box_count)
        return 1;
    if (scorer->scoring.acquisition == ACQUISITION_EI || !lead->said)
        return expected_gain(scorer, guesses, row);
    return gain_mean(lead->said[row].gains[scorer->scoring.acquisition - ACQUISITION_PES]);
}

/* A point that would probably fail or break a bound is recommended only if all would. */
static double recommendation(const Scorer *scorer, const Guesses *guesses, int row, double chance) {
    int k = scorer->scoring.outcome;
    const Outcome *outcome = &scorer->setup->outcomes[k];
    Guess guess = guess_at(&guesses[k], row);
    double merit = model_merit(scorer->models[k], outcome, guess.mean);
    if (outcome->goal == GOAL_TARGET) /* A near miss that is sure beats a lucky guess. */
        merit = -hypot(merit, guess.spread);
    return chance >= SAFE_CHANCE ? merit : -1e6 * (2 - chance);
}

/* In units of ELBOW_ROOM, and at most 1. */
static double distance_to_pending(const Scorer *scorer, const double *x) {
    int width = scorer->snapshot->encoding->width;
    double nearest = 1;
    for (int i = 0; i < scorer->pending_count; i++) {
        double distance = 0;
        for (int d = 0; d < width; d++)
            distance += square((x[d] - scorer->pending[i * width + d]) / ELBOW_ROOM);
        nearest = fmin(nearest, distance);
    }
    return sqrt(nearest);
}

/* Negative for a point that should be taken only if there is no other. */
static double acquisition(const Scorer *scorer, const Guesses *guesses, int row, double chance,
                          const double *x) {
    if (!surrogate_sees(lead_model(scorer), x))
        return -2;
    double room = distance_to_pending(scorer, x);
    return room < 1 ? room - 1 : (fmax(worth(scorer, guesses, row), 0) + 1e-200) * chance;
}

typedef struct {
    const Scorer *scorer;
    bool sketch;
    double *scores;
} Job;

static void score_chunk(void *context, int first, int rows, const double *x) {
    const Job *job = context;
    const Scorer *scorer = job->scorer;
    Guesses guesses[MAX_OUTCOMES] = {0};
    double *chances = scratch(rows, sizeof *chances);
    snapshot_success(scorer->snapshot, x, rows, chances);
    for (int r = 0; scorer->snapshot->wary && !scorer->scoring.recommend && r < rows; r++)
        chances[r] *= pow(fmin(1, chances[r] / SAFE_CHANCE), 30);
    for (int k = 0; k < scorer->setup->outcome_count; k++) {
        if (!scorer->models[k])
            continue;
        guesses[k] = make_guesses(scorer->models[k], x, rows, job->sketch);
        for (int r = 0; r < rows; r++)
            chances[r] *= chance_within(scorer->models[k], &scorer->setup->outcomes[k],
                                        guess_at(&guesses[k], r));
    }
    for (int r = 0; r < rows; r++) {
        double score = scorer->scoring.recommend
                           ? recommendation(scorer, guesses, r, chances[r])
                           : acquisition(scorer, guesses, r, chances[r],
                                         x + r * scorer->snapshot->encoding->width);
        job->scores[first + r] = isnan(score) ? -INFINITY : score;
    }
}

void scorer_score(const Scorer *scorer, const double *points, int count, bool sketch,
                  double *scores) {
    for_each_chunk(scorer->snapshot->encoding, points, count, score_chunk,
                   &(Job){scorer, sketch, scores});
}

const PointSet *scorer_anchors(const Scorer *scorer) {
    return &scorer->anchors;
}

void scorer_lengths(const Scorer *scorer, double *lengths) {
    const Encoding *encoding = scorer->snapshot->encoding;
    for (int p = 0; p < scorer->setup->space.count; p++)
        lengths[p] = encoding->first[p] < encoding->first[p + 1]
                         ? surrogate_length(lead_model(scorer), encoding->first[p])
                         : 0;
}

int scorer_size(const Scorer *scorer) {
    return lead_model(scorer)->series.count;
}

bool scorer_is_local(const Scorer *scorer) {
    return lead_model(scorer)->lens;
}
