#include "core/search/supply.h"

#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RANKED = 16384, RESERVE = 512 };

struct Supply {
    Search *search;
    const Scorer *scorer;
    Random *random;
    double lengths[MAX_PARAMS];
    PointSet offered;
    double *strides; /* [offered.count] */
    /* In a range: even draws, which come cheaper many at a time. */
    double *reserve;
    int reserve_count;
    /* In a list. */
    const double *rows;
    int row_count;
    float *places; /* [space.count][row_count]: a number in length scales, or a level */
    float *spent;  /* [row_count]: infinite for a row that was offered, and otherwise 0 */
};

Supply *supply_new(Search *search, const Scorer *scorer, Random *random) {
    Supply *supply = allocate(1, sizeof *supply);
    *supply = (Supply){.search = search,
                       .scorer = scorer,
                       .random = random,
                       .offered.width = search->space->count};
    scorer_lengths(scorer, supply->lengths);
    supply->rows = domain_list(search->domain, &supply->row_count);
    supply->spent = allocate(supply->rows ? supply->row_count : 0, sizeof *supply->spent);
    return supply;
}

void supply_free(Supply *supply) {
    point_set_free(&supply->offered);
    free(supply->strides);
    free(supply->reserve);
    free(supply->places);
    free(supply->spent);
    free(supply);
}

static void offer(Supply *supply, const double *point, double stride) {
    int count = supply->offered.count;
    if (point_set_find(supply->search->taken, point) < 0 &&
        point_set_add(&supply->offered, point) == count)
        APPEND(supply->strides, count, stride);
}

static Offer offered_since(const Supply *supply, int first) {
    if (first == supply->offered.count)
        return (Offer){0};
    return (Offer){.points = point_set_at(&supply->offered, first),
                   .strides = supply->strides + first,
                   .count = supply->offered.count - first};
}

static void offer_row(Supply *supply, int row) {
    supply->spent[row] = INFINITY;
    offer(supply, supply->rows + (size_t)row * supply->offered.width, 0);
}

/* Of a list that is too long, the best half of what is wanted, and ever fewer of the rest: the rows
 * that are best alone may all be alike. With many results, only a sample can be ranked. */
static void offer_first_rows(Supply *supply, int wanted) {
    int count = supply->row_count, size = scorer_size(supply->scorer);
    for (int row = 0; count <= wanted && row < count; row++)
        offer_row(supply, row);
    if (count <= wanted)
        return;
    size_t width = supply->offered.width;
    int *rows = allocate(count, sizeof *rows);
    random_order(supply->random, count, rows);
    count = min_int(count, (int)clamp(2e9 / size / (size + 300), wanted, MOST_RANKED));
    double *points = allocate(count, width * sizeof *points);
    for (int i = 0; i < count; i++)
        memcpy(points + i * width, supply->rows + rows[i] * width, width * sizeof *points);
    double *scores = allocate(count, sizeof *scores);
    int *order = allocate(count, sizeof *order);
    scorer_score(supply->scorer, points, count, true, scores);
    order_descending(scores, count, order);
    for (int i = 0; i < wanted; i++)
        offer_row(supply,
                  rows[order[i + (int)(pow(fmax(2.0 * i / wanted - 1, 0), 3) * (count - wanted))]]);
    free(order);
    free(scores);
    free(points);
    free(rows);
}

static float place_of(const Supply *supply, int p, double value) {
    const Param *param = &supply->search->space->params[p];
    if (isnan(value) || !supply->lengths[p])
        return -1;
    return (float)(param->kind == PARAM_CATEGORY
                       ? value
                       : param_to_unit(param, value) / supply->lengths[p]);
}

VECTORISED static void add_distances(const float *places, int count, float centre, float most,
                                     float *distances) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        distances[i] += min_float((places[i] - centre) * (places[i] - centre), most);
}

/* The list's rows that are nearest to the point, of those not yet offered. */
static void offer_rows_near(Supply *supply, const double *point, int wanted) {
    const Space *space = supply->search->space;
    size_t count = supply->row_count, width = space->count;
    if (!supply->places) {
        supply->places = allocate(count, width * sizeof *supply->places);
        for (size_t at = 0; at < count * width; at++)
            supply->places[at % width * count + at / width] =
                place_of(supply, (int)(at % width), supply->rows[at]);
    }
    ScratchMark mark = scratch_mark();
    float *distances = memcpy(scratch(count, sizeof(float)), supply->spent, count * sizeof(float));
    for (int p = 0; p < space->count; p++)
        add_distances(supply->places + p * count, supply->row_count, place_of(supply, p, point[p]),
                      space->params[p].kind == PARAM_CATEGORY ? 1 : 1e6f, distances);
    int *nearest = scratch(wanted, sizeof *nearest), found = 0;
    float limit = INFINITY;
    for (int row = 0; row < supply->row_count; row++) {
        if (distances[row] >= limit)
            continue;
        int place = found < wanted ? found++ : wanted - 1;
        for (; place && distances[row] < distances[nearest[place - 1]]; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = row;
        limit = found < wanted ? INFINITY : distances[nearest[wanted - 1]];
    }
    for (int i = 0; i < found; i++)
        offer_row(supply, nearest[i]);
    scratch_release(mark);
}

static void offer_anywhere(Supply *supply) {
    size_t width = supply->offered.width;
    if (!supply->reserve)
        supply->reserve = allocate(RESERVE, width * sizeof(double));
    if (!supply->reserve_count)
        supply->reserve_count =
            domain_sample(supply->search->domain, supply->random, RESERVE, supply->reserve);
    if (supply->reserve_count > 0)
        offer(supply, supply->reserve + --supply->reserve_count * width, 0.3);
    else
        supply->reserve_count = -1; /* They are too hard to find to try again. */
}

static void offer_near(Supply *supply, const double *centre, double stride) {
    double point[MAX_PARAMS];
    if (search_near(supply->search, supply->random, supply->lengths, centre, stride, point))
        offer(supply, point, stride);
}

/* An even draw, or a step of any size from one of the best results. */
static void offer_fresh(Supply *supply) {
    const PointSet *anchors = scorer_anchors(supply->scorer);
    double point[MAX_PARAMS];
    if (anchors->count && scorer_is_front(supply->scorer) && !random_below(supply->random, 4)) {
        if (search_across(supply->search, supply->random, anchors, point))
            offer(supply, point, 0.1);
    } else if (!anchors->count ||
               (!scorer_is_local(supply->scorer) && random_below(supply->random, 2)))
        offer_anywhere(supply);
    else
        offer_near(supply, point_set_at(anchors, random_below(supply->random, anchors->count)),
                   pow(0.03, random_uniform(supply->random)));
}

Offer supply_first(Supply *supply, int count) {
    if (supply->rows)
        offer_first_rows(supply, count);
    for (int i = 0; !supply->rows && i < count; i++)
        offer_fresh(supply);
    return offered_since(supply, 0);
}

/* An evolution strategy: a child inherits its parent's stride, varied, so strides that work last.
 */
Offer supply_more(Supply *supply, const Parent *parents, int parent_count, int count) {
    int first = supply->offered.count;
    if (supply->rows && parent_count && first < supply->row_count)
        offer_rows_near(supply, parents[random_below(supply->random, parent_count)].point, count);
    for (int i = 0; !supply->rows && i < count; i++) {
        if (!parent_count || i % 4 == 3) {
            offer_fresh(supply);
            continue;
        }
        Parent parent = parents[(int)(square(random_uniform(supply->random)) * parent_count)];
        offer_near(supply, parent.point,
                   clamp(parent.stride * 0.7 * exp(0.8 * random_normal(supply->random)), 0.01, 1));
    }
    return offered_since(supply, first);
}
