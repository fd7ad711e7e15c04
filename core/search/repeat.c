#include "core/search/repeat.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In standard deviations of the values. The winner is clear once less than SETTLED is at stake
 * against any rival, and no repeat that promises under WORTHWHILE goes before untried settings. */
static const double SETTLED = 1e-6, WORTHWHILE = 1e-3;
enum { MOST_RIVALS = 64 };

/* The results at one point, on the model's standard scale. */
typedef struct {
    int trial, runs;     /* the first of them, and how many */
    double mean, fitted; /* of the results, and by the model */
    double spread;       /* the model's doubt */
    bool eligible;
    bool barred; /* its last trial was dropped, failed or is pending */
} Contender;

typedef struct {
    const Surrogate *model;
    const Outcome *outcome;
    PointSet points;
    Contender *contenders; /* [points.count] */
    int repeats;
    double scatter; /* the sum of squares about each point's mean */
} Contest;

static Contest contest_of(const Turn *turn, int k) {
    const Study *study = snapshot_study(turn->snapshot);
    const Observations *results = snapshot_results(turn->snapshot, k);
    Contest contest = {.model = snapshot_surrogate(turn->snapshot, k),
                       .outcome = &study->setup.outcomes[k],
                       .points.width = results->width,
                       .contenders = allocate(results->count, sizeof(Contender))};
    for (int i = 0; i < results->count; i++) {
        Contender *contender =
            &contest.contenders[point_set_add(&contest.points, observed_point(results, i))];
        double gap = surrogate_to_standard(contest.model, results->values[i]) - contender->mean;
        contender->trial = contender->runs ? contender->trial : results->ids[i];
        contender->eligible |= snapshot_eligible(turn->snapshot, results->ids[i]);
        contest.scatter += square(gap) * contender->runs / (contender->runs + 1);
        contender->mean += gap / ++contender->runs;
    }
    contest.repeats = results->count - contest.points.count;
    for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++) {
        int index = point_set_find(&contest.points, trial->point);
        if (index >= 0)
            contest.contenders[index].barred = trial->status != TRIAL_DONE;
    }
    return contest;
}

static void contest_free(Contest *contest) {
    point_set_free(&contest->points);
    free(contest->contenders);
}

/* The noise's standard deviation: by the repeats, with the model's guess counting as one. */
static double noise_of(const Contest *contest) {
    double guess = surrogate_noise(contest->model);
    if (contest->scatter)
        return sqrt((contest->scatter + square(guess)) / (contest->repeats + 1));
    return (contest->outcome->has_noise ? contest->outcome->noise > 0 : !contest->repeats) ? guess
                                                                                           : 0;
}

/* The model may smooth over a point that really stands out, so it counts as only one result. */
static double merit_of(const Contest *contest, const Contender *contender) {
    double mean = (contender->runs * contender->mean + contender->fitted) / (contender->runs + 1);
    return standard_merit(contest->model, contest->outcome, mean);
}

/* Leaves eligible only the best points that the request permits. Gives the very best, or -1. */
static int find_leader(const Turn *turn, Contest *contest) {
    int count = contest->points.count, *order = allocate(count, sizeof *order);
    double *merits = allocate(count, sizeof *merits);
    for (int i = 0; i < count; i++)
        merits[i] = standard_merit(contest->model, contest->outcome, contest->contenders[i].mean);
    order_descending(merits, count, order);
    PointSet rivals = {.width = contest->points.width};
    for (int rank = 0; rank < count; rank++) {
        Contender *contender = &contest->contenders[order[rank]];
        const double *point = point_set_at(&contest->points, order[rank]);
        contender->eligible = contender->eligible && rivals.count < MOST_RIVALS &&
                              domain_permits(turn->search->domain, point);
        if (contender->eligible)
            order[point_set_add(&rivals, point)] = order[rank];
    }
    double means[MOST_RIVALS], spreads[MOST_RIVALS];
    surrogate_moments(contest->model, rivals.points, rivals.count, means, spreads);
    int leader = -1;
    for (int i = 0; i < rivals.count; i++) {
        Contender *contender = &contest->contenders[order[i]];
        contender->fitted = means[i];
        contender->spread = spreads[i];
        if (!i || merit_of(contest, contender) > merit_of(contest, &contest->contenders[leader]))
            leader = order[i];
    }
    point_set_free(&rivals);
    free(merits);
    free(order);
    return leader;
}

/* What is expected to be lost by naming the leader and not each rival. The leader bears the highest
 * of those stakes until it has been run as often as the rival. */
static void find_stakes(const Contest *contest, int leader, double noise, double *stakes) {
    const Contender *first = &contest->contenders[leader];
    double widening = sqrt(1 + 4.0 / (contest->repeats + 1)); /* the noise itself is in doubt */
    int rival = leader;
    for (int i = 0; i < contest->points.count; i++) {
        const Contender *other = &contest->contenders[i];
        if (i == leader || !other->eligible)
            continue;
        double doubt = widening * noise * sqrt(1.0 / first->runs + 1.0 / other->runs);
        stakes[i] =
            doubt * normal_excess((merit_of(contest, other) - merit_of(contest, first)) / doubt);
        rival = stakes[i] > stakes[rival] ? i : rival;
    }
    stakes[leader] = stakes[rival] * (first->runs <= contest->contenders[rival].runs ? 2 : 0.5);
}

/* By how much one more result there is expected to raise the best prediction. */
static double knowledge_gradient(const Contest *contest, int index, double noise) {
    const Contender *own = &contest->contenders[index];
    double rival = -INFINITY, move = square(own->spread) / hypot(own->spread, noise);
    for (int i = 0; i < contest->points.count; i++)
        if (i != index && contest->contenders[i].eligible)
            rival = fmax(rival, merit_of(contest, &contest->contenders[i]));
    return move * normal_excess(-fabs(merit_of(contest, own) - rival) / move);
}

static bool beats_untried(const Turn *turn, const double *untried, double gain) {
    if (!(gain > WORTHWHILE))
        return false;
    Scorer *scorer = scorer_new(turn->snapshot,
                                (Scoring){.acquisition = ACQUISITION_EI, .pending = turn->pending});
    double point[MAX_PARAMS], score;
    scorer_score(scorer, untried, 1, true, &score);
    bool beats = gain > score &&
                 gain > search_best(turn->search, scorer, SEARCH_KERNELS, turn->random, point);
    scorer_free(scorer);
    return beats;
}

/* A result may have been added off the steps, or outside the table. */
static bool can_run(const Turn *turn, const double *known, double *point) {
    size_t size = turn->pending->width * sizeof *point;
    memcpy(point, known, size);
    bool same =
        point_set_find(turn->pending, point) < 0 && domain_settle(turn->search->domain, point);
    for (int i = 0; i < turn->pending->width; i++)
        same &= point[i] == known[i] || (isnan(point[i]) && isnan(known[i]));
    return same;
}

static int choose_contender(const Turn *turn, const Contest *contest, int leader, double noise,
                            bool probing, double *point) {
    int count = contest->points.count, *order = allocate(count, sizeof *order), chosen = -1;
    double *stakes = allocate(count, sizeof *stakes);
    find_stakes(contest, leader, noise, stakes);
    if (probing) /* Until a repeat is in, the noise is only a guess. */
        stakes[leader] = INFINITY;
    order_descending(stakes, count, order);
    for (int i = 0; chosen < 0 && i < count && stakes[order[i]] > SETTLED; i++)
        if (!contest->contenders[order[i]].barred &&
            can_run(turn, point_set_at(&contest->points, order[i]), point))
            chosen = order[i];
    free(stakes);
    free(order);
    return chosen;
}

/* Whether a repeat is under way, or came to nothing. */
static bool has_open_repeat(const Contest *contest, const PointSet *pending) {
    bool open = false;
    for (int i = 0; i < contest->points.count; i++)
        open |= contest->contenders[i].barred ||
                point_set_find(pending, point_set_at(&contest->points, i)) >= 0;
    return open;
}

static void explain_repeat(const Contest *contest, int chosen, int leader, bool probing,
                           Proposal *proposal) {
    const Contender *own = &contest->contenders[chosen];
    FILE *out = fmemopen(proposal->reason, sizeof proposal->reason, "w");
    fprintf(out, "Repeats trial %d, ", own->trial);
    if (probing)
        fputs("to learn whether results are noisy.", out);
    else if (chosen == leader)
        fputs("which leads, but by no more than noise could explain.", out);
    else
        fprintf(out, "which may trail trial %d only through noise.",
                contest->contenders[leader].trial);
    if (own->runs > 1)
        fprintf(out, " It has been run %d times.", own->runs);
    fclose(out);
}

static bool repeat_for(const Turn *turn, int k, const double *untried, Proposal *proposal) {
    Contest contest = contest_of(turn, k);
    double noise = noise_of(&contest);
    bool probing = !contest.repeats && !contest.outcome->has_noise;
    /* One repeat answers that question, and a space's last results may change which is best. */
    bool waiting =
        probing && (has_open_repeat(&contest, turn->pending) || (!untried && turn->pending->count));
    int leader = noise && !waiting ? find_leader(turn, &contest) : -1;
    double point[MAX_PARAMS];
    int chosen = leader < 0 ? -1 : choose_contender(turn, &contest, leader, noise, probing, point);
    bool repeats =
        chosen >= 0 &&
        (!untried || beats_untried(turn, untried, knowledge_gradient(&contest, chosen, noise)));
    if (repeats) {
        memcpy(proposal->point, point, contest.points.width * sizeof *point);
        explain_repeat(&contest, chosen, leader, probing, proposal);
    }
    contest_free(&contest);
    return repeats;
}

bool propose_repeat(const Turn *turn, const double *untried, Proposal *proposal) {
    const Study *study = snapshot_study(turn->snapshot);
    int objectives = setup_objectives(&study->setup);
    /* With several objectives, a gain in one cannot be weighed against a new point's. */
    if (!domain_list(turn->search->domain, &(int){0}) ||
        (untried && (objectives > 1 || turn->acquisition != ACQUISITION_AUTO)))
        return false;
    for (int i = 0; i < objectives; i++) {
        int k = (study->count + i) % objectives;
        if (snapshot_surrogate(turn->snapshot, k) &&
            observations_vary(snapshot_results(turn->snapshot, k)) &&
            repeat_for(turn, k, untried, proposal))
            return true;
    }
    return false;
}
