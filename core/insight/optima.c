#include "core/insight/optima.h"

#include "core/domain/domain.h"
#include "core/insight/belief.h"
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DRAWS = 4096, POOL = 768, RESULTS = 64, CLIMBERS = 4, STRIDES = 12, MOST_ROUNDS = 48 };
enum { PROPOSALS = 2 * OPTIMA_GROUP };
enum { CEILING_DRAWS = 16, MANY_RESULTS = 256, SPREADS_SAMPLED = 64 };

/* The kernels are surer of their fit than the networks are, or less sure. So a proposed function's
 * departures from the mean are stretched by a factor in this range, at log-normal odds. */
static const double LEAST_STRETCH = 0.6, MOST_STRETCH = 3, STRETCH_SPREAD = 0.35;
/* Its multiples, less their whole parts, spread evenly however many there are. */
static const double GOLDEN = 0.6180339887498949;

/* Apart from the streams that suggestions use. */
static const uint64_t POOL_STREAM = 1ULL << 40;

/* Draws functions of one objective, and finds their highest points. */
typedef struct {
    const Snapshot *snapshot;
    const Setup *setup;
    int outcome, width;
    Domain *domain;
    bool listed;   /* there is nothing between the points of the pool */
    PointSet pool; /* the points at which every function is tried first */
    /* The present draw: of the objective, and of each bounded outcome that has a model. */
    SampledFunction *functions[MAX_OUTCOMES];
    double stretch; /* of the objective's */
    Random random;
} Maximiser;

const char *optima_unsuited(const Setup *setup) {
    if (setup->epochs)
        return "entropy search is for studies without epochs";
    if (setup_objectives(setup) > 1)
        return "entropy search is about one optimum, and several objectives have a front instead";
    if (setup->outcomes[0].goal == GOAL_TARGET)
        return "entropy search is about a highest or lowest value, and this study has a target";
    if (setup->outcomes[0].formula)
        return "entropy search is about an unknown optimum, and this objective is computed";
    for (int k = 0; k < setup->outcome_count; k++)
        if (outcome_has_bounds(&setup->outcomes[k]))
            return "entropy search is about one outcome's optimum, and takes no account of bounds "
                   "on outcomes";
    return NULL;
}

Optima optima_copy(const Optima *optima, const Space *space) {
    int count = optima->count;
    return (Optima){.count = count,
                    .points = duplicate(optima->points, count, space->count * sizeof(double)),
                    .values = duplicate(optima->values, count, sizeof *optima->values),
                    .origins = duplicate(optima->origins, count, sizeof *optima->origins)};
}

void optima_free(Optima *optima) {
    free(optima->points);
    free(optima->values);
    free(optima->origins);
    *optima = (Optima){0};
}

static double stretch_of(int function) {
    return LEAST_STRETCH * pow(MOST_STRETCH / LEAST_STRETCH, fmod(function * GOLDEN, 1));
}

static void stretched_values(const Surrogate *model, const SampledFunction *function,
                             double stretch, const double *points, int count, double *values) {
    sampled_function_values(function, points, count, values);
    if (stretch == 1)
        return;
    ScratchMark mark = scratch_mark();
    double *means = scratch(count, sizeof *means);
    surrogate_moments(model, points, count, means, NULL);
    for (int i = 0; i < count; i++)
        values[i] = means[i] + stretch * (values[i] - means[i]);
    scratch_release(mark);
}

static Random function_stream(const Snapshot *snapshot, int index) {
    return random_seeded(snapshot_study(snapshot)->setup.seed, POOL_STREAM + 1 + index);
}

static const Surrogate *bounded_model(const Maximiser *m, int k) {
    return outcome_has_bounds(&m->setup->outcomes[k]) ? snapshot_surrogate(m->snapshot, k) : NULL;
}

/* Sets to -INFINITY the heights of the points at which outcome k is all but sure to break a bound.
 * `spreads` is NULL for sure values. */
static void rule_out(const Maximiser *m, int k, const double *means, const double *spreads,
                     int count, double *heights) {
    const Outcome *outcome = &m->setup->outcomes[k];
    for (int i = 0; i < count; i++) {
        Marginal marginal = {.mean = means[i], .spread = spreads ? spreads[i] : 1e-9};
        if (chance_within(bounded_model(m, k), outcome, marginal, outcome->low, outcome->high) <
            0.05)
            heights[i] = -INFINITY;
    }
}

/* A spread costs the square of the number of results. Where those are many, the means alone rank
 * points well enough, and the average spread of a few points stands for all. */
static void rough_moments(const Surrogate *model, const double *points, int count, double *means,
                          double *spreads) {
    bool many = surrogate_observations(model)->count > MANY_RESULTS && count > SPREADS_SAMPLED;
    surrogate_moments(model, points, many ? SPREADS_SAMPLED : count, means, spreads);
    if (!many)
        return;
    double average = mean_of(spreads, SPREADS_SAMPLED);
    for (int i = 0; i < count; i++)
        spreads[i] = average;
    surrogate_moments(model, points, count, means, NULL);
}

/* Keeps the points with the highest upper confidence bounds. */
static void keep_promising(Maximiser *m, const double *points, int count, int most) {
    double *bounds = allocate(3 * count, sizeof *bounds);
    double *means = bounds + count, *spreads = means + count;
    int *order = allocate(count, sizeof *order);
    rough_moments(snapshot_surrogate(m->snapshot, m->outcome), points, count, means, spreads);
    for (int i = 0; i < count; i++)
        bounds[i] = means[i] + 3 * spreads[i];
    for (int k = 0; k < m->setup->outcome_count; k++)
        if (bounded_model(m, k)) {
            rough_moments(bounded_model(m, k), points, count, means, spreads);
            rule_out(m, k, means, spreads, count, bounds);
        }
    order_descending(bounds, count, order);
    for (int i = 0; i < min_int(count, most); i++)
        point_set_add(&m->pool, points + (size_t)order[i] * m->width);
    free(bounds);
    free(order);
}

/* The first of the model's results include its best, whose peaks may be too narrow to draw. */
static void keep_results(Maximiser *m) {
    const Observations *results =
        surrogate_observations(snapshot_surrogate(m->snapshot, m->outcome));
    double point[MAX_PARAMS];
    for (int i = 0; i < results->count; i++) {
        if (i >= RESULTS && i != snapshot_incumbent(m->snapshot, m->outcome))
            continue;
        memcpy(point, observed_point(results, i), m->width * sizeof *point);
        if (domain_settle(m->domain, point))
            point_set_add(&m->pool, point);
    }
}

static void keep_draws(Maximiser *m) {
    Random random = random_seeded(m->setup->seed, POOL_STREAM);
    double *draws = allocate(DRAWS, m->width * sizeof *draws);
    int count = domain_sample(m->domain, &random, DRAWS, draws);
    keep_promising(m, draws, count, POOL / 2);
    for (int i = 0; i < min_int(count, POOL / 2); i++)
        point_set_add(&m->pool, draws + i * m->width);
    free(draws);
}

/* Its pool is empty if no point can be run. */
static Maximiser maximiser_open(const Snapshot *snapshot, int outcome) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    Maximiser m = {.snapshot = snapshot,
                   .setup = setup,
                   .outcome = outcome,
                   .width = setup->space.count,
                   .domain = domain_new(setup, NULL, &(Error){0}),
                   .pool.width = setup->space.count};
    if (!m.domain)
        return m;
    int count;
    const double *list = domain_list(m.domain, &count);
    m.listed = list;
    if (list)
        keep_promising(&m, list, count, DRAWS);
    else
        keep_draws(&m);
    keep_results(&m);
    return m;
}

static void maximiser_close(Maximiser *m) {
    for (int k = 0; k < MAX_OUTCOMES; k++)
        sampled_function_free(m->functions[k]);
    domain_free(m->domain);
    point_set_free(&m->pool);
}

static void draw_functions(Maximiser *m, int index, double stretch) {
    m->stretch = stretch;
    m->random = function_stream(m->snapshot, index);
    for (int k = 0; k < m->setup->outcome_count; k++)
        if (k == m->outcome || bounded_model(m, k)) {
            sampled_function_free(m->functions[k]);
            m->functions[k] = surrogate_sample(snapshot_surrogate(m->snapshot, k), &m->random);
        }
}

/* The drawn objective, or -INFINITY where a drawn outcome breaks its bounds. */
static void find_heights(const Maximiser *m, const double *points, int count, double *heights) {
    ScratchMark mark = scratch_mark();
    double *values = scratch(count, sizeof *values);
    stretched_values(snapshot_surrogate(m->snapshot, m->outcome), m->functions[m->outcome],
                     m->stretch, points, count, heights);
    for (int k = 0; k < m->setup->outcome_count; k++)
        if (bounded_model(m, k)) {
            sampled_function_values(m->functions[k], points, count, values);
            rule_out(m, k, values, NULL, count, heights);
        }
    scratch_release(mark);
}

/* Tries points near `point`, and moves it to the best if that is higher. */
static bool stride(Maximiser *m, double reach, double *point, double *height) {
    double near[STRIDES * MAX_PARAMS], reaches[MAX_PARAMS], heights[STRIDES], from = *height;
    int count = 0;
    for (int i = 0; i < m->width; i++)
        reaches[i] = reach;
    for (int i = 0; i < STRIDES; i++)
        count += domain_near(m->domain, &m->random, point, reaches, near + count * m->width);
    find_heights(m, near, count, heights);
    for (int i = 0; i < count; i++)
        if (heights[i] > *height) {
            *height = heights[i];
            memcpy(point, near + i * m->width, m->width * sizeof *point);
        }
    return *height > from;
}

/* Climbs from several of the pool's highest points, and gives the greatest height reached. */
static double maximise(Maximiser *m, double *best) {
    int count = m->pool.count, rounds = m->listed ? 0 : min_int(4 + 4 * m->width, MOST_ROUNDS);
    ScratchMark mark = scratch_mark();
    double *heights = scratch(count, sizeof *heights), point[MAX_PARAMS], highest = -INFINITY;
    int *order = scratch(count, sizeof *order);
    find_heights(m, m->pool.points, count, heights);
    order_descending(heights, count, order);
    /* The very highest tend to lie on one hill. */
    for (int climber = 0, rank = 0; climber < CLIMBERS && rank < count;
         climber++, rank = 3 * rank + 1) {
        double height = heights[order[rank]], reach = fmin(pow(count, -1.0 / m->width), 0.2);
        memcpy(point, point_set_at(&m->pool, order[rank]), m->width * sizeof *point);
        for (int round = 0; round < rounds; round++)
            reach *= stride(m, reach, point, &height) ? 1 : 0.5;
        if (height > highest)
            memcpy(best, point, m->width * sizeof *point);
        highest = fmax(highest, height);
    }
    scratch_release(mark);
    return highest;
}

/* A function of the first outcome at its incumbent, from which its headroom counts; or NAN. */
static double height_at_incumbent(const Snapshot *snapshot, const SampledFunction *function,
                                  double stretch) {
    const Surrogate *model = snapshot_surrogate(snapshot, 0);
    int incumbent = snapshot_incumbent(snapshot, 0);
    double height = NAN;
    if (incumbent >= 0)
        stretched_values(model, function, stretch,
                         observed_point(surrogate_observations(model), incumbent), 1, &height);
    return height;
}

/* The best points of some drawn functions. */
typedef struct {
    double places[PROPOSALS * MAX_PARAMS];
    double odds[PROPOSALS], peaks[PROPOSALS], bases[PROPOSALS];
} Peaks;

/* False if it was cancelled, or no point can be run. */
static bool propose(const Snapshot *snapshot, int first, const atomic_bool *cancel, Peaks *peaks) {
    Maximiser m = maximiser_open(snapshot, 0);
    int i = 0;
    for (; i < PROPOSALS && m.pool.count && !(cancel && *cancel); i++) {
        draw_functions(&m, first + i, stretch_of(first + i));
        peaks->odds[i] = exp(-square(log(m.stretch) / STRETCH_SPREAD) / 2);
        peaks->peaks[i] = maximise(&m, peaks->places + i * m.width);
        peaks->bases[i] = height_at_incumbent(snapshot, m.functions[0], m.stretch);
    }
    maximiser_close(&m);
    return i == PROPOSALS;
}

/* The networks take it that every point of the ranges can be run. */
static bool is_confined(const Snapshot *snapshot) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    const Surrogate *model = snapshot_surrogate(snapshot, 0);
    for (int i = 0; i < setup->space.count; i++)
        if (setup->space.params[i].context)
            return true;
    return setup->constraint_count || setup->candidate_count ||
           snapshot_to_improve(snapshot, 0) < surrogate_best_fitted(model);
}

/* f* is the network's headroom above the incumbent. That may lie out of reach in a confined search,
 * and there is none where x* is the incumbent itself; the function's own peak then caps it. */
static double height_of(const Snapshot *snapshot, const Peaks *peaks, int place, double headroom) {
    double base = peaks->bases[place], peak = peaks->peaks[place];
    return is_confined(snapshot) || !(peak > base + 1e-9) ? fmin(base + headroom, peak)
                                                          : base + headroom;
}

void optima_sample(const Snapshot *snapshot, int group, const atomic_bool *cancel, Optima *optima) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    const Surrogate *model = snapshot_surrogate(snapshot, 0);
    Peaks *peaks = allocate(1, sizeof *peaks);
    OptimumBelief *belief = propose(snapshot, group * PROPOSALS, cancel, peaks)
                                ? belief_new(model, peaks->places, peaks->odds, PROPOSALS, cancel)
                                : NULL;
    size_t width = setup->space.count, count = optima->count + OPTIMA_GROUP;
    int ranks[OPTIMA_GROUP];
    Random random = random_seeded(setup->seed, POOL_STREAM - 1 - group);
    random_order(&random, OPTIMA_GROUP, ranks);
    if (belief) {
        optima->points = reallocate(optima->points, count, width * sizeof(double));
        optima->values = reallocate(optima->values, count, sizeof *optima->values);
        optima->origins = reallocate(optima->origins, count, sizeof *optima->origins);
    }
    for (int i = 0; belief && i < OPTIMA_GROUP; i++) {
        double share = (ranks[i] + fmod(0.5 + group * GOLDEN, 1)) / OPTIMA_GROUP;
        int place = belief_place(belief, share, fmod(0.3 + ranks[i] * GOLDEN, 1));
        double value = surrogate_to_user(
            model, height_of(snapshot, peaks, place, belief_headroom(belief, share)));
        memcpy(optima->points + optima->count * width, peaks->places + place * width,
               width * sizeof(double));
        optima->values[optima->count] = outcome_clamp(&setup->outcomes[0], value);
        optima->origins[optima->count++] =
            (OptimumOrigin){.function = group * PROPOSALS + place, .unlimited = value};
    }
    belief_free(belief);
    free(peaks);
}

/* What rises above the incumbent is scaled, so that the function peaks at its f*. */
void optima_function(const Snapshot *snapshot, const Optima *optima, int index,
                     const double *points, int count, double *values) {
    const Surrogate *model = snapshot_surrogate(snapshot, 0);
    int number = optima->origins[index].function;
    Random random = function_stream(snapshot, number);
    SampledFunction *function = surrogate_sample(model, &random);
    const double *place = optima->points + index * snapshot_study(snapshot)->setup.space.count;
    double stretch = stretch_of(number), base = height_at_incumbent(snapshot, function, stretch),
           peak;
    stretched_values(model, function, stretch, place, 1, &peak);
    double scale = (surrogate_to_standard(model, optima->values[index]) - base) / (peak - base);
    stretched_values(model, function, stretch, points, count, values);
    for (int i = 0; i < count; i++) {
        bool above = values[i] > base && peak > base;
        values[i] = outcome_clamp(
            &snapshot_study(snapshot)->setup.outcomes[0],
            surrogate_to_user(model,
                              above ? base + scale * (fmin(values[i], peak) - base) : values[i]));
    }
    sampled_function_free(function);
}

/* A quantile of the drawn functions' highest points that can be run and keep the bounds. */
static double sampled_ceiling(const Snapshot *snapshot, int outcome, double share) {
    Maximiser m = maximiser_open(snapshot, outcome);
    double heights[CEILING_DRAWS], point[MAX_PARAMS];
    for (int i = 0; i < CEILING_DRAWS; i++) {
        draw_functions(&m, i, 1);
        heights[i] = maximise(&m, point);
    }
    maximiser_close(&m);
    sort_ascending(heights, CEILING_DRAWS);
    return heights[min_int((int)(share * (CEILING_DRAWS + 1)), CEILING_DRAWS - 1)];
}

/* The network's bound as if no result had done better than the incumbent, whose height is `from`.
 * It then has no slope to follow out of the allowed region. */
static double capped_ceiling(const Snapshot *snapshot, int outcome, double share, double from) {
    const Surrogate *model = snapshot_surrogate(snapshot, outcome);
    const Observations *all = surrogate_observations(model);
    double sign = snapshot_study(snapshot)->setup.outcomes[outcome].goal == GOAL_MINIMIZE ? -1 : 1;
    double cap = surrogate_to_user(model, from), ceiling = from;
    Observations capped = {.width = all->width};
    for (int i = 0; i < min_int(all->count, MANY_RESULTS); i++) {
        bool beyond =
            !snapshot_eligible(snapshot, all->ids[i]) && sign * all->values[i] > sign * cap;
        observations_add(&capped, observed_point(all, i), beyond ? cap : all->values[i],
                         all->ids[i]);
    }
    Surrogate *flat =
        surrogate_fit(snapshot_encoding(snapshot), &capped, (FitOptions){.preference.sign = sign});
    if (flat && surrogate_has_transformer(flat))
        ceiling = surrogate_to_standard(
            model,
            surrogate_to_user(flat, surrogate_best_fitted(flat) + surrogate_headroom(flat, share)));
    if (flat)
        surrogate_free(flat);
    observations_free(&capped);
    return ceiling;
}

/* The network's headroom is over the whole space and counts from the highest result. Where that
 * result is not eligible, drawn functions tell how far the allowed region rises. They miss peaks
 * that the kernels do not foresee, which the network is asked about apart. */
double optima_ceiling(const Snapshot *snapshot, int outcome, double share, double *incumbent) {
    const Surrogate *model = snapshot_surrogate(snapshot, outcome);
    const Outcome *about = &snapshot_study(snapshot)->setup.outcomes[outcome];
    int index = snapshot_incumbent(snapshot, outcome);
    double highest = surrogate_best_fitted(model), headroom = surrogate_headroom(model, share);
    double from = index < 0 ? highest : surrogate_fitted(model)[index],
           ceiling = highest + headroom;
    if (from < highest)
        ceiling = clamp(fmax(sampled_ceiling(snapshot, outcome, share),
                             capped_ceiling(snapshot, outcome, share, from)),
                        from, ceiling);
    *incumbent =
        outcome_clamp(about, clamp(surrogate_to_user(model, from), about->low, about->high));
    return outcome_clamp(about, clamp(surrogate_to_user(model, ceiling), about->low, about->high));
}
