#include "core/search/descent.h"

#include "core/space/geometry.h"
#include "core/surrogate/quadratic.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST = MOST_QUADRATIC_COLUMNS, ROUNDS = 14, CHILDREN = 32, PARENTS = 8 };
/* As shares of scale_of(): the least gain that counts as progress, and that is worth a try. */
static const double LEAST_PROGRESS = 1e-8, LEAST_GAIN = 1e-11;
static const double MOST_NOISE = 0.3;
static const double PLATE_GAP = 0.5; /* from a pending trial, in radii of the trust region */

/* A cycle of eight turns. The more like one bowl the function is, the more of them are taken from
 * entropy search and from the network's local model, as progress down a valley speeds up once its
 * metric is found. The metric is not always bold: each kind of fit mends the other's mistakes. */
static const struct {
    bool always; /* and not only while the best keeps improving; such a turn may hop */
    QuadraticOptions options;
} CYCLE[8] = {[0] = {.options = {.likeness = INFINITY}},
              [1] = {.options = {.likeness = 0.95, .bold = true}},
              [2] = {.options = {.likeness = 0.8}},
              [3] = {.always = true, .options = {.likeness = 0.5, .bold = true}},
              [4] = {.options = {.likeness = 0.8, .bold = true}},
              [5] = {.options = {.likeness = 0.8, .bold = true}},
              [6] = {.options = {.likeness = 0.8}},
              [7] = {.always = true, .options = {.likeness = 0.5, .bold = true}}};

/* A column is stuck if its next value lies more than STUCK radii away. The crowd is the results
 * within CROWD of such a move from the centre. */
static const double STUCK = 2, CROWD = 0.2;

/* The turns of that cycle that a plate begins with, for as long as each gives a step. */
static const int PLATE_TURNS[] = {3, 7, 2, 4};

/* The numbers that apply at the best result are the model's columns, on their unit axes. */
typedef struct {
    Search *search;
    const Observations *results;
    double sign, best;
    QuadraticOptions options;
    const double *centre;
    int width, params[MAX_PARAMS];
    double origin[MAX_PARAMS]; /* the centre, by column */
    Quadratic *model;
    double crowd;            /* results nearer than this to the centre are left out of it */
    double start[WIDEST];    /* the step around which others are sought */
    const PointSet *avoided; /* NULL, or points to keep away from in the model's metric */
} Descent;

static bool is_column(const Param *param, double value) {
    return param->kind != PARAM_CATEGORY && param->low < param->high && !isnan(value);
}

/* False if the point differs from the centre in more than its columns. */
static bool find_offset(const Descent *descent, const double *point, double *offset) {
    const Space *space = descent->search->space;
    for (int i = 0, d = 0; i < space->count; i++) {
        double centre = descent->centre[i];
        if (isnan(point[i]) != isnan(centre))
            return false;
        if (is_column(&space->params[i], centre)) {
            offset[d] = param_to_unit(&space->params[i], point[i]) - descent->origin[d];
            d++;
        } else if (!isnan(centre) && point[i] != centre) {
            return false;
        }
    }
    return true;
}

/* Of replicates it takes the best, as only results with little noise are of use here. */
static Quadratic *fit(const Descent *descent) {
    const Observations *results = descent->results;
    PointSet offsets = {.width = descent->width};
    double *shortfalls = allocate(results->count, sizeof *shortfalls), offset[WIDEST] = {0};
    bool centred = false;
    for (int i = 0; i < results->count; i++) {
        double shortfall = descent->sign * (descent->best / 2 - results->values[i] / 2);
        /* A better result is one that may not be the best, as it lies outside today's space. */
        if (shortfall < 0 || !find_offset(descent, observed_point(results, i), offset))
            continue;
        /* Points a hair apart, or far outside a narrowed range, would overflow the kernel. */
        for (int d = 0; d < descent->width; d++)
            offset[d] = round(clamp(offset[d], -1e3, 1e3) * 1e12) / 1e12 + 0.0;
        double distance = cblas_dnrm2(descent->width, offset, 1);
        if (distance && distance < descent->crowd)
            continue;
        int known = offsets.count, index = point_set_add(&offsets, offset);
        shortfalls[index] = index < known ? fmin(shortfalls[index], shortfall) : shortfall;
        centred |= !distance;
    }
    Dataset data = {
        .count = offsets.count, .width = descent->width, .x = offsets.points, .y = shortfalls};
    Quadratic *model = centred && data.count >= 3 * descent->width + 5
                           ? quadratic_fit(&data, descent->options)
                           : NULL;
    point_set_free(&offsets);
    free(shortfalls);
    return model;
}

static void transform(const double *row, const double *matrix, int width, double *product) {
    cblas_dgemv(CblasRowMajor, CblasTrans, width, width, 1, matrix, width, row, 1, 0, product, 1);
}

/* Clipping one parameter would throw a point out of a narrow valley, so the others follow it. */
static void slide_inside(const Descent *descent, double *offset) {
    int width = descent->width;
    const double *to_offset = quadratic_to_offset(descent->model);
    for (int round = 0; round < 2 * width; round++) {
        int worst = 0;
        double excess = 0, normal[WIDEST], direction[WIDEST];
        for (int d = 0; d < width; d++) {
            double unit = descent->origin[d] + offset[d], beyond = unit - clamp(unit, 0, 1);
            worst = fabs(beyond) > fabs(excess) ? d : worst;
            excess = fabs(beyond) > fabs(excess) ? beyond : excess;
        }
        if (fabs(excess) < 1e-12)
            return;
        cblas_dcopy(width, to_offset + worst, width, normal, 1);
        transform(normal, to_offset, width, direction);
        cblas_daxpy(width, -excess / direction[worst], direction, 1, offset, 1);
    }
}

/* Finds the point that can be run nearest to a step, and corrects the step to it. */
static bool take_step(const Descent *descent, double *step, double *offset, double *point) {
    const Search *search = descent->search;
    int width = descent->width;
    cblas_dscal(width, 1 / fmax(cblas_dnrm2(width, step, 1), 1), step, 1);
    cblas_daxpy(width, 1, descent->start, 1, step, 1);
    transform(step, quadratic_to_offset(descent->model), width, offset);
    slide_inside(descent, offset);
    memcpy(point, descent->centre, search->space->count * sizeof *point);
    for (int d = 0; d < width; d++)
        point[descent->params[d]] = param_from_unit(&search->space->params[descent->params[d]],
                                                    clamp(descent->origin[d] + offset[d], 0, 1));
    if (!domain_settle(search->domain, point) || !find_offset(descent, point, offset) ||
        point_set_find(search->taken, point) >= 0)
        return false;
    transform(offset, quadratic_to_step(descent->model), width, step);
    cblas_daxpy(width, -1, descent->start, 1, step, 1);
    return true;
}

/* The steps to the pending points that are within reach. */
static PointSet find_avoided(const Descent *descent) {
    int width = descent->width;
    PointSet steps = {.width = width};
    double offset[WIDEST], step[WIDEST];
    for (int i = 0; descent->avoided && i < descent->avoided->count; i++)
        if (find_offset(descent, point_set_at(descent->avoided, i), offset)) {
            transform(offset, quadratic_to_step(descent->model), width, step);
            cblas_daxpy(width, -1, descent->start, 1, step, 1);
            if (cblas_dnrm2(width, step, 1) < 1 + 2 * PLATE_GAP)
                point_set_add(&steps, step);
        }
    return steps;
}

static bool keeps_away(const PointSet *avoided, const double *step) {
    for (int i = 0; i < avoided->count; i++) {
        double distance = 0;
        for (int d = 0; d < avoided->width; d++)
            distance += square(step[d] - point_set_at(avoided, i)[d]);
        if (distance < square(PLATE_GAP))
            return false;
    }
    return true;
}

/* An evolution strategy over steps, with mirrored pairs of children. */
static double climb(const Descent *descent, Random *random, double *best) {
    int width = descent->width, size = descent->search->space->count;
    double mean[WIDEST] = {0}, stride = 0.5 / sqrt(width), highest = -INFINITY;
    double steps[CHILDREN * WIDEST], offsets[CHILDREN * WIDEST], gains[CHILDREN];
    double *points = allocate(CHILDREN, size * sizeof *points);
    PointSet avoided = find_avoided(descent);
    for (int round = 0; round < ROUNDS; round++, stride *= 0.78) {
        int count = 0, order[CHILDREN];
        double move[WIDEST] = {0};
        for (int i = 0; i < CHILDREN; i++) {
            double *step = steps + count * width;
            for (int d = 0; d < width; d++) {
                move[d] = i < 2   ? 0.3 * i * mean[d]
                          : i % 2 ? -move[d]
                                  : stride * random_normal(random);
                step[d] = mean[d] + move[d];
            }
            count += take_step(descent, step, offsets + count * width, points + count * size) &&
                     keeps_away(&avoided, step);
        }
        if (!count)
            break;
        quadratic_gains(descent->model, offsets, count, gains);
        order_descending(gains, count, order);
        if (gains[order[0]] > highest) {
            highest = gains[order[0]];
            memcpy(best, points + order[0] * size, size * sizeof *best);
        }
        double total = 0;
        for (int rank = 0; rank < min_int(count, PARENTS); rank++) {
            double weight = log((PARENTS + 0.5) / (rank + 1));
            total += weight;
            for (int d = 0; d < width; d++)
                mean[d] += weight / total * (steps[order[rank] * width + d] - mean[d]);
        }
    }
    point_set_free(&avoided);
    free(points);
    return highest;
}

/* The shortest step that takes column `way / 2` to its next value, down or up. Gives that move on
 * the unit axis; 0 if the column has no steps, or no such value. */
static double find_hop(const Descent *descent, int way, double *step) {
    int width = descent->width, column = way / 2, index = descent->params[column];
    const Param *param = &descent->search->space->params[index];
    double next = param_beside(param, descent->centre[index], way % 2 ? 1 : -1, 0);
    double move = param_choices(param) ? param_to_unit(param, next) - descent->origin[column] : 0;
    cblas_dcopy(width, quadratic_to_offset(descent->model) + column, width, step, 1);
    cblas_dscal(width, move / cblas_ddot(width, step, 1, step, 1), step, 1);
    return move;
}

/* Moves the start to the most promising of the hops that are `stuck`. False if none can be run. */
static bool choose_hop(Descent *descent, const bool *stuck) {
    double highest = -INFINITY;
    for (int way = 0; way < 2 * descent->width; way++) {
        Descent each = *descent;
        double step[WIDEST] = {0}, offset[WIDEST], point[MAX_PARAMS], gain = -INFINITY;
        if (stuck[way] && find_hop(descent, way, each.start) &&
            take_step(&each, step, offset, point))
            quadratic_gains(descent->model, offset, 1, &gain);
        if (gain > highest) {
            highest = gain;
            *descent = each;
        }
    }
    return isfinite(highest);
}

/* Once the trust region is narrower than a parameter's steps, that would never change again, though
 * a valley may lead on. So a model without the crowd at the centre tries its next values, with the
 * others following. Gives the gain, as climb() does. */
static double hop(const Descent *near, Random *random, double *point) {
    Descent wide = *near;
    bool stuck[2 * WIDEST] = {0};
    wide.crowd = INFINITY;
    for (int way = 0; way < 2 * near->width; way++) {
        double step[WIDEST], move = find_hop(near, way, step);
        stuck[way] = cblas_dnrm2(near->width, step, 1) > STUCK;
        wide.crowd = stuck[way] ? fmin(wide.crowd, CROWD * fabs(move)) : wide.crowd;
    }
    wide.model = isfinite(wide.crowd) ? fit(&wide) : NULL;
    double gain = wide.model && choose_hop(&wide, stuck) ? climb(&wide, random, point) : -INFINITY;
    quadratic_free(wide.model);
    return gain;
}

/* The better of a step and, if it `may_hop`, a hop. */
static double find_step(const Descent *descent, bool may_hop, Random random, double *point) {
    double gain = climb(descent, &random, point), other[MAX_PARAMS];
    double further = may_hop ? hop(descent, &random, other) : -INFINITY;
    if (further > gain)
        memcpy(point, other, descent->search->space->count * sizeof *point);
    return fmax(gain, further);
}

/* How many results have come since the best last improved by more than `least`. */
static int count_stalled(const Observations *results, double sign, double least) {
    double best = -INFINITY;
    int last = 0;
    for (int i = 0; i < results->count; i++)
        if (sign * results->values[i] / 2 > best + least) {
            best = sign * results->values[i] / 2;
            last = i;
        }
    return results->count - 1 - last;
}

/* From the second best of the first results to the best of all, halved. It stays put as later
 * results crowd round the best, and no wild value sways it. */
static double scale_of(const Observations *results, double sign, double best) {
    int count = min_int(results->count, 10);
    double *first = sorted_halves(results->values, count, sign);
    double scale = sign * best / 2 - first[max_int(count - 2, 0)];
    free(first);
    return scale;
}

/* The model knows nothing of pending trials, failures or hunches, so they have a veto. */
static bool is_allowed(const Turn *turn, const PointSet *pending, const double *point) {
    const Setup *setup = &snapshot_study(turn->snapshot)->setup;
    if (!(pending && pending->count) && !setup->hunch_count &&
        !snapshot_expects_failures(turn->snapshot) && !snapshot_awaited(turn->snapshot, 0)->count)
        return true;
    Scorer *scorer =
        scorer_new(turn->snapshot,
                   (Scoring){.acquisition = ACQUISITION_EI, .pending = pending, .cautious = true});
    double weight;
    scorer_weights(scorer, point, 1, &weight);
    bool allowed = weight > 0.5 && scorer_room(scorer, point, 0) >= 1;
    scorer_free(scorer);
    return allowed;
}

static bool find_columns(const Turn *turn, const Trial *best, Descent *descent) {
    const Space *space = turn->search->space;
    if (space_has_context(space) || domain_list(turn->search->domain, &(int){0}) ||
        !domain_permits(turn->search->domain, best->point))
        return false;
    *descent = (Descent){.search = turn->search, .centre = best->point};
    for (int i = 0; i < space->count; i++)
        if (is_column(&space->params[i], best->point[i])) {
            descent->origin[descent->width] = param_to_unit(&space->params[i], best->point[i]);
            descent->params[descent->width++] = i;
        }
    return descent->width && descent->width <= WIDEST;
}

static bool descend_as(const Turn *turn, int place, bool on_plate, double *point) {
    const Trial *best = best_to_beat(turn);
    const Outcome *outcome = &snapshot_study(turn->snapshot)->setup.outcomes[0];
    Descent descent;
    if (isinf(CYCLE[place].options.likeness) || !best || !find_columns(turn, best, &descent))
        return false;
    const Observations *results = snapshot_results(turn->snapshot, 0);
    if (!results->count) /* The best may be a penalty, and the model that of the sources. */
        return false;
    double sign = outcome_sign(outcome), scale = scale_of(results, sign, best->values[0]);
    int patience = (descent.width + 1) * (descent.width + 2) / 2 + 3; /* to learn a curvature */
    if (!CYCLE[place].always && count_stalled(results, sign, LEAST_PROGRESS * scale) > patience)
        return false;
    descent.results = results;
    descent.sign = sign;
    descent.best = best->values[0];
    descent.options = CYCLE[place].options;
    descent.avoided = on_plate ? turn->pending : NULL;
    descent.model = fit(&descent);
    bool found =
        descent.model && quadratic_noise(descent.model) < MOST_NOISE &&
        find_step(&descent, CYCLE[place].always, *turn->random, point) > LEAST_GAIN * scale &&
        is_allowed(turn, on_plate ? NULL : turn->pending, point);
    quadratic_free(descent.model);
    return found;
}

bool descend(const Turn *turn, double *point) {
    return descend_as(turn, turn->tried->turn % COUNT_OF(CYCLE), false, point);
}

bool descend_on_plate(const Turn *turn, int index, int size, double *point) {
    if (size == 1) /* It joins many that are under way. */
        return descend_as(turn, turn->tried->turn % COUNT_OF(CYCLE), true, point);
    return index < min_int(size / 2, COUNT_OF(PLATE_TURNS)) &&
           descend_as(turn, PLATE_TURNS[index], true, point);
}
