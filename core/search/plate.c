#include "core/search/plate.h"

#include "core/domain/results.h"
#include "core/search/gain.h"
#include "core/search/supply.h"
#include "core/surrogate/fantasies.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_SLOTS = 256, FRONT_SLOTS = 512, MOST_SLOTS = 2048 };
enum { FANTASIES = 64, MOST_FANTASISED = 1280, PARENTS = 4, CHILDREN = 32, BREEDING_SPAN = 96 };
/* In standard deviations: so poor a result to beat that only the chance of beating it matters. */
static const double NO_RESULT = -10;

typedef struct {
    bool open;     /* it holds a point that may be chosen */
    double weight; /* see scorer_weights(); times the information gain, for a rule that seeks one */
    double stride;
    Merits computed;
    double room; /* from the first `avoided` of the scorer's points to avoid */
    int avoided;
    double score; /* given the first `pending`. More can only lower it, so it serves as a bound */
    int pending;
} Candidate;

struct Plate {
    Scorer *scorer;
    Supply *supply;
    Random random;
    const PointSet *pending;
    int heeded;    /* of those */
    int chosen;    /* how many points it has given */
    int fantasies; /* a front has one: the expected results spread a batch along it well enough */
    Fantasies *models[MAX_OUTCOMES];
    double bests[FANTASIES]; /* with one objective, the merit to beat in each */
    int slots;
    Candidate *candidates; /* [1 + slots]: the first is for a pending point on its way in */
    double *points;
    int top[PARENTS], top_count; /* the best open slots, best first */
};

static double *point_in(const Plate *plate, int slot) {
    return plate->points + (size_t)slot * plate->pending->width;
}

/* One outcome at a slot: its spread, and its means in the fantasies. */
static double outcome_at(const Plate *plate, int k, int slot, double *means) {
    if (plate->models[k])
        return fantasies_at(plate->models[k], slot, means);
    const Scorer *scorer = plate->scorer;
    for (int j = 0; j < scorer->objective_count; j++)
        for (int s = 0; scorer->objectives[j] == k && s < plate->fantasies; s++)
            means[s] = plate->candidates[slot].computed[j];
    return 0;
}

/* The chance of keeping the outcomes' bounds in each fantasy. */
static void find_chances(const Plate *plate, int slot, double *chances) {
    const Scorer *scorer = plate->scorer;
    double means[FANTASIES];
    for (int s = 0; s < plate->fantasies; s++)
        chances[s] = 1;
    for (int k = 0; k < scorer->setup->outcome_count; k++) {
        if (!plate->models[k] || !outcome_has_bounds(&scorer->setup->outcomes[k]))
            continue;
        double spread = outcome_at(plate, k, slot, means);
        for (int s = 0; s < plate->fantasies; s++)
            chances[s] *= snapshot_chance_kept(scorer->snapshot, k, scorer->models[k],
                                               (Marginal){.mean = means[s], .spread = spread});
    }
}

static double added_gain(const Plate *plate, int slot) {
    const Scorer *scorer = plate->scorer;
    if (seeks_information(scorer))
        return fantasies_doubt(plate->models[scorer->lead], slot);
    double chances[FANTASIES], means[FANTASIES], gains[FANTASIES] = {0}, sum = 0;
    find_chances(plate, slot, chances);
    if (scorer->objective_count > 1) {
        Marginal marginals[MAX_OBJECTIVES] = {0};
        for (int j = 0; j < scorer->objective_count; j++)
            marginals[j].spread =
                outcome_at(plate, scorer->objectives[j], slot, &marginals[j].mean);
        gains[0] = scorer->frontier.size ? expected_gain(scorer, marginals) : 1;
    } else {
        double spread = outcome_at(plate, scorer->objectives[0], slot, means);
        spread *= scorer->scoring.bold ? BOLDNESS : 1;
        expected_improvements(scorer, means, spread, plate->bests, plate->fantasies, gains);
    }
    for (int s = 0; s < plate->fantasies; s++)
        sum += (fmax(gains[s], 0) + 1e-200) * chances[s];
    return sum / plate->fantasies;
}

static void rescore(Plate *plate, int slot) {
    Candidate *candidate = &plate->candidates[slot];
    if (candidate->pending == plate->heeded)
        return;
    candidate->pending = plate->heeded;
    candidate->room = fmin(candidate->room,
                           scorer_room(plate->scorer, point_in(plate, slot), candidate->avoided));
    candidate->avoided = plate->scorer->avoided.count;
    double score = candidate->weight < 0 ? candidate->weight
                   : candidate->room < 1 ? candidate->room - 1
                                         : candidate->weight * added_gain(plate, slot);
    candidate->score = isnan(score) ? -INFINITY : score;
}

/* Lets the slot into the top if it belongs there. Its old score shows when it cannot. */
static void contend(Plate *plate, int slot) {
    const Candidate *all = plate->candidates;
    int *top = plate->top;
    bool full = plate->top_count == PARENTS;
    if (!all[slot].open || (full && all[slot].score <= all[top[PARENTS - 1]].score))
        return;
    for (int i = 0; i < plate->top_count; i++)
        if (top[i] == slot)
            return;
    rescore(plate, slot);
    if (full && all[slot].score <= all[top[PARENTS - 1]].score)
        return;
    int place = full ? PARENTS - 1 : plate->top_count++;
    for (; place && all[slot].score > all[top[place - 1]].score; place--)
        top[place] = top[place - 1];
    top[place] = slot;
}

static void find_top(Plate *plate) {
    int before[PARENTS], count = plate->top_count;
    memcpy(before, plate->top, sizeof before);
    plate->top_count = 0;
    for (int i = 0; i < count; i++)
        contend(plate, before[i]);
    for (int slot = 1; slot <= plate->slots; slot++)
        contend(plate, slot);
}

static void fill_slots(Plate *plate, const double *points, const int *slots, int count) {
    const Scorer *scorer = plate->scorer;
    size_t width = plate->pending->width;
    double *computed = scorer->formulas
                           ? snapshot_compute(scorer->snapshot, scorer->formulas, points, count)
                           : NULL;
    for (size_t i = 0; i < (size_t)count; i++) {
        Candidate *candidate = &plate->candidates[slots[i]];
        *candidate = (Candidate){.room = 1, .score = INFINITY, .pending = -1};
        memcpy(point_in(plate, slots[i]), points + i * width, width * sizeof *points);
        for (int j = 0; computed && j < scorer->objective_count; j++)
            candidate->computed[j] =
                computed_merit(scorer, scorer->objectives[j], computed + i * MAX_OUTCOMES);
    }
    free(computed);
    for (int k = 0; k < MAX_OUTCOMES; k++)
        if (plate->models[k])
            fantasies_set(plate->models[k], points, slots, count);
}

/* Closed slots first, and then ones with poor scores. */
static void find_room(Plate *plate, int count, int *slots) {
    Candidate *all = plate->candidates;
    int found = 0;
    for (int slot = 1; slot <= plate->slots && found < count; slot++)
        if (!all[slot].open)
            slots[found++] = slot;
    while (found < count) {
        int worst = 0;
        for (int tries = 0; tries < 4 || !worst; tries++) {
            int slot = 1 + random_below(&plate->random, plate->slots);
            if (all[slot].open && all[slot].score <= all[plate->top[plate->top_count - 1]].score &&
                (!worst || all[slot].score < all[worst].score))
                worst = slot;
        }
        all[slots[found++] = worst].open = false;
    }
}

static void admit(Plate *plate, Offer offer) {
    if (!offer.count)
        return;
    int *slots = allocate(offer.count, sizeof *slots);
    double *weights = allocate(offer.count, sizeof *weights);
    find_room(plate, offer.count, slots);
    fill_slots(plate, offer.points, slots, offer.count);
    if (seeks_information(plate->scorer))
        scorer_score(plate->scorer, offer.points, offer.count, false, weights);
    else
        scorer_weights(plate->scorer, offer.points, offer.count, weights);
    for (int i = 0; i < offer.count; i++) {
        Candidate *candidate = &plate->candidates[slots[i]];
        candidate->open = true;
        candidate->weight = weights[i];
        candidate->stride = offer.strides[i];
    }
    free(weights);
    free(slots);
    find_top(plate);
}

/* Draws the point's results, and raises what there is to beat wherever they keep the bounds. */
static void suppose(Plate *plate, const double *point) {
    Scorer *scorer = plate->scorer;
    fill_slots(plate, point, (int[]){0}, 1);
    for (int k = 0; k < MAX_OUTCOMES; k++)
        if (plate->models[k])
            fantasies_suppose(plate->models[k], 0, &plate->random);
    if (!point_in_context(&scorer->setup->space, point))
        return;
    double chances[FANTASIES], means[FANTASIES];
    find_chances(plate, 0, chances);
    Merits merits = {0};
    for (int j = 0; j < scorer->objective_count; j++) {
        outcome_at(plate, scorer->objectives[j], 0, means);
        for (int s = 0; s < plate->fantasies; s++) {
            merits[j] = merit_to_beat(scorer, j, means[s]);
            if (chances[s] >= LEAST_CHANCE_KEPT)
                plate->bests[s] = fmax(plate->bests[s], merits[j]);
        }
    }
    if (scorer->objective_count > 1 && scorer->frontier.size && chances[0] >= LEAST_CHANCE_KEPT &&
        isfinite(mean_of(merits, MAX_OBJECTIVES)))
        frontier_add(&scorer->frontier, &merits, 1);
}

static void heed_pending(Plate *plate) {
    for (; plate->heeded < plate->pending->count; plate->heeded++) {
        const double *point = point_set_at(plate->pending, plate->heeded);
        const Surrogate *local = plate->scorer->scoring.local;
        if (plate->heeded < MOST_FANTASISED && (!local || surrogate_covers(local, point)))
            suppose(plate, point);
        scorer_avoid(plate->scorer, point);
        for (int slot = 1; slot <= plate->slots; slot++)
            plate->candidates[slot].open &=
                !point_equal(&plate->scorer->setup->space, point, point_in(plate, slot));
    }
}

Plate *plate_new(const Snapshot *snapshot, Scoring scoring, Search *search, Random random,
                 int count) {
    const PointSet *pending = scoring.pending;
    scoring.pending = NULL;
    Scorer *scorer = scorer_new(snapshot, scoring);
    if (!scorer)
        return NULL;
    /* Each slot holds a number for each result. */
    int slots = clamp_int(min_int(768 + 8 * count, 1000000 / scorer_size(scorer)), FEWEST_SLOTS,
                          MOST_SLOTS);
    /* A front has several models to update, and in a range its anchors lead to the good points. */
    if (scorer_is_front(scorer) && !domain_list(search->domain, &(int){0}))
        slots = min_int(slots, FRONT_SLOTS);
    Plate *plate = allocate(1, sizeof *plate);
    *plate = (Plate){.scorer = scorer,
                     .random = random,
                     .pending = pending,
                     .fantasies = scorer->objective_count > 1 ? 1 : FANTASIES,
                     .slots = slots,
                     .candidates = allocate(1 + slots, sizeof(Candidate)),
                     .points = allocate(1 + slots, pending->width * sizeof(double))};
    for (int k = 0; k < MAX_OUTCOMES; k++)
        if (scorer->models[k])
            plate->models[k] = fantasies_new(scorer->models[k], plate->fantasies, 1 + slots,
                                             min_int(pending->count + count, MOST_FANTASISED));
    for (int s = 0; s < FANTASIES; s++)
        plate->bests[s] = scorer->frontier.size ? scorer->frontier.front[0][0] : NO_RESULT;
    heed_pending(plate);
    plate->supply = supply_new(search, scorer, &plate->random);
    admit(plate, supply_first(plate->supply, slots));
    return plate;
}

void plate_free(Plate *plate) {
    if (!plate)
        return;
    for (int k = 0; k < MAX_OUTCOMES; k++)
        fantasies_free(plate->models[k]);
    supply_free(plate->supply);
    scorer_free(plate->scorer);
    free(plate->candidates);
    free(plate->points);
    free(plate);
}

static void breed(Plate *plate) {
    Parent parents[PARENTS];
    for (int i = 0; i < plate->top_count; i++)
        parents[i] = (Parent){.point = point_in(plate, plate->top[i]),
                              .stride = plate->candidates[plate->top[i]].stride};
    admit(plate, supply_more(plate->supply, parents, plate->top_count, CHILDREN));
}

Grounds plate_choose(Plate *plate, double *point) {
    heed_pending(plate);
    find_top(plate);
    /* The first points add most, so they are worth the longest search. Later ones take turns, as a
     * new candidate's cost is quadratic in the points before it. */
    bool due = plate->top_count < PARENTS || plate->candidates[plate->top[0]].score < 0 ||
               plate->chosen % (1 + plate->heeded / BREEDING_SPAN) == 0;
    for (int rounds = due + 12 / (1 + plate->chosen); rounds--;)
        breed(plate);
    if (!plate->top_count)
        return (Grounds){.score = NAN};
    plate->chosen++;
    const Scorer *scorer = plate->scorer;
    memcpy(point, point_in(plate, plate->top[0]), plate->pending->width * sizeof *point);
    return (Grounds){.acquisition = scorer->met ? ACQUISITION_EI : scorer->scoring.acquisition,
                     .local = scorer_is_local(scorer),
                     .met = scorer->met,
                     .joint = plate->heeded,
                     .score = plate->candidates[plate->top[0]].score};
}
