#include "core/search/search.h"

#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POLISHED = 8, SHORTLIST = 4096, PATIENCE = 2000, LONGEST_LIST = 1 << 22 };

/* The points tried so far. Those from `scored` on have no score yet. */
typedef struct {
    Search *search;
    const Scorer *scorer;
    SearchKind kind;
    Random *random;
    PointSet points;
    double *scores;
    double *strides; /* the step, in length scales, that made each point */
    int scored;
    double lengths[MAX_PARAMS];
} Pool;

void search_free(Search *search) {
    free(search->shortlist);
    search->shortlist = NULL;
    search->shortlist_count = 0;
}

static bool is_taken(const Search *search, const double *point) {
    return search->taken && point_set_find(search->taken, point) >= 0;
}

static void offer(Pool *pool, const double *point, double stride) {
    int count = pool->points.count;
    if (!is_taken(pool->search, point) && point_set_add(&pool->points, point) == count)
        APPEND(pool->strides, count, stride);
}

static void score_new(Pool *pool, bool kernels_only) {
    pool->scores = reallocate(pool->scores, pool->points.count, sizeof *pool->scores);
    if (pool->scored < pool->points.count)
        scorer_score(pool->scorer, point_set_at(&pool->points, pool->scored),
                     pool->points.count - pool->scored, kernels_only, pool->scores + pool->scored);
    pool->scored = pool->points.count;
}

static void pool_free(Pool *pool) {
    point_set_free(&pool->points);
    free(pool->scores);
    free(pool->strides);
}

/* The indices of the `count` best points, best first. Returns how many there are. */
static int find_best(const Pool *pool, int count, int *best) {
    int found = 0;
    for (int i = 0; count > 0 && i < pool->scored; i++) {
        if (found == count && pool->scores[i] <= pool->scores[best[count - 1]])
            continue;
        int place = found < count ? found++ : count - 1;
        for (; place && pool->scores[i] > pool->scores[best[place - 1]]; place--)
            best[place] = best[place - 1];
        best[place] = i;
    }
    return found;
}

/* Keeps the best points, and `others` from all the rest, to be scored again. */
static void keep_best(Pool *pool, int count, int others) {
    Pool old = *pool;
    pool->points = (PointSet){.width = old.points.width};
    pool->scores = pool->strides = NULL;
    pool->scored = 0;
    int *order = allocate(old.scored, sizeof *order);
    order_descending(old.scores, old.scored, order);
    for (int i = 0; i < min_int(count + others, old.scored); i++) {
        /* The others lean towards the better ranks. */
        int rank = i < count
                       ? i
                       : count + (int)(square(random_uniform(pool->random)) * (old.scored - count));
        offer(pool, point_set_at(&old.points, order[rank]), old.strides[order[rank]]);
    }
    free(order);
    pool_free(&old);
}

bool search_near(Search *search, Random *random, const double *lengths, const double *centre,
                 double stride, double *point) {
    const Space *space = search->space;
    double reach[MAX_PARAMS];
    /* Among many parameters, moving a few at a time spoils less. */
    double share = random_below(random, 2) ? 1 : fmin(1, 2.0 / space->count);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        bool moves = share == 1 || random_uniform(random) < share;
        if (param->kind == PARAM_CATEGORY)
            reach[i] = fmin(0.5, (0.2 + 2 * stride) / space->count);
        else
            reach[i] = moves * stride * lengths[i];
        double choices = param->kind == PARAM_CATEGORY ? 0 : param_choices(param);
        if (choices && random_below(random, space->count) == 0)
            reach[i] = fmax(reach[i], 0.8 / choices);
    }
    return domain_near(search->domain, random, centre, reach, point);
}

bool search_across(Search *search, Random *random, const PointSet *anchors, double *point) {
    double reach[MAX_PARAMS] = {0};
    for (int moves = 1 + random_below(random, 2); moves--;)
        reach[random_below(random, search->space->count)] = 0.6;
    return domain_near(search->domain, random,
                       point_set_at(anchors, random_below(random, anchors->count)), reach, point);
}

static void try_near(Pool *pool, const double *centre, double stride) {
    double point[MAX_PARAMS];
    if (search_near(pool->search, pool->random, pool->lengths, centre, stride, point))
        offer(pool, point, stride);
}

static void scatter(Pool *pool, int anywhere, int near) {
    const PointSet *anchors = scorer_anchors(pool->scorer);
    double point[MAX_PARAMS];
    double *drawn = allocate(anywhere, anchors->width * sizeof *drawn);
    int count = domain_sample(pool->search->domain, pool->random, anywhere, drawn);
    for (int i = 0; i < count; i++)
        offer(pool, drawn + i * anchors->width, 0.3);
    free(drawn);
    for (int i = 0; i < anchors->count; i++) {
        memcpy(point, point_set_at(anchors, i), anchors->width * sizeof *point);
        if (domain_settle(pool->search->domain, point))
            offer(pool, point, 0.03);
    }
    for (int i = 0; anchors->count && i < near; i++) {
        int anchor = i % 2 ? random_below(pool->random, anchors->count) : 0;
        try_near(pool, point_set_at(anchors, anchor),
                 0.7 * pow(0.005, random_uniform(pool->random)));
    }
    for (int i = 0; scorer_is_front(pool->scorer) && anchors->count && i < near / 2; i++)
        if (search_across(pool->search, pool->random, anchors, point))
            offer(pool, point, 0.1);
}

/* The numbers' mean over the best points averages out the errors of each one's random step. */
static void try_blend(Pool *pool, const int *best, int count) {
    const Space *space = pool->search->space;
    double point[MAX_PARAMS];
    memcpy(point, point_set_at(&pool->points, best[0]), space->count * sizeof *point);
    for (int i = 0; i < space->count; i++)
        for (int k = 1; space->params[i].kind != PARAM_CATEGORY && k < count; k++) {
            double other = point_set_at(&pool->points, best[k])[i];
            point[i] += isnan(other) ? 0 : (other - point[i]) / (k + 1);
        }
    if (domain_settle(pool->search->domain, point))
        offer(pool, point, 0.6 * pool->strides[best[0]]);
}

/* Goes on the way that led from `behind` to the point at `index`, by a random share of it. */
static void try_beyond(Pool *pool, int index, const double *behind) {
    const Space *space = pool->search->space;
    double point[MAX_PARAMS], share = 0.7 * exp(random_normal(pool->random));
    memcpy(point, point_set_at(&pool->points, index), space->count * sizeof *point);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param->kind == PARAM_CATEGORY || param->context || isnan(point[i] + behind[i]))
            continue;
        double unit = param_to_unit(param, point[i]);
        unit += share * (unit - param_to_unit(param, behind[i]));
        point[i] = param_snap(param, param_from_unit(param, clamp(unit, 0, 1)));
    }
    if (domain_settle(pool->search->domain, point))
        offer(pool, point, pool->strides[index]);
}

/* Where bounds meet, the best scores lie in a ridge that is too thin for random steps. The ways
 * from the best results and from lesser points to the best ones run along it. */
static void follow_ridge(Pool *pool, int parents) {
    const PointSet *anchors = scorer_anchors(pool->scorer);
    int best[24], found = find_best(pool, COUNT_OF(best), best);
    for (int i = 0; i < 12; i++) {
        const double *behind =
            i % 2 && anchors->count
                ? point_set_at(anchors, random_below(pool->random, anchors->count))
                : point_set_at(&pool->points, best[random_below(pool->random, found)]);
        try_beyond(pool, best[(int)(square(random_uniform(pool->random)) * parents)], behind);
    }
}

/* An evolution strategy: a child inherits its parent's stride, varied, so strides that work last.
 */
static void climb(Pool *pool, int rounds, int children, bool kernels_only) {
    enum { PARENTS = 6 };
    for (int round = 0; round < rounds; round++) {
        int best[PARENTS], parents = find_best(pool, PARENTS, best), before = pool->points.count;
        if (!parents || !pool->strides)
            return;
        for (int count = 2; count <= parents; count += 2)
            try_blend(pool, best, count);
        if (scorer_is_bounded(pool->scorer))
            follow_ridge(pool, parents);
        for (int i = 0; i < 2 * children && pool->points.count < before + children; i++) {
            int parent = best[(int)(square(random_uniform(pool->random)) * parents)];
            double stride = pool->strides[parent] * 0.6 * exp(0.7 * random_normal(pool->random));
            try_near(pool, point_set_at(&pool->points, parent), fmin(stride, 1));
        }
        score_new(pool, kernels_only);
    }
}

/* 1 for a usual study, and less where a score's cost, quadratic in the results, would drag. */
static double effort(const Pool *pool) {
    return clamp(square(1200.0 / scorer_size(pool->scorer)), 0.4, 1);
}

/* Offers the point with one parameter changed, and the others making up for it if they must. */
static void try_value(Pool *pool, const double *centre, int index, double value) {
    const Space *space = pool->search->space;
    double point[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        point[i] = isnan(centre[i]) && !space->params[i].context
                       ? param_at(&space->params[i], random_uniform(pool->random))
                       : centre[i];
    point[index] = value;
    if (value != centre[index] &&
        domain_change(pool->search->domain, pool->random, centre, index, point))
        offer(pool, point, 0.05);
}

/* Every other level, and for a number its bounds and some steps either way. */
static void try_neighbours(Pool *pool, const double *centre) {
    static const double SHARES[] = {0.002, 0.01, 0.05, 1};
    const Space *space = pool->search->space;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (isnan(centre[i]) || param->context)
            continue;
        double choices = param_choices(param);
        bool all = param->kind == PARAM_CATEGORY || (choices && choices <= 2 * COUNT_OF(SHARES));
        for (int k = 0; all && k < choices; k++)
            try_value(pool, centre, i, param_choice(param, k));
        for (int k = 0; !all && k < 2 * COUNT_OF(SHARES); k++) {
            int side = k % 2 ? 1 : -1;
            double unit = param_to_unit(param, centre[i]) + side * SHARES[k / 2];
            try_value(pool, centre, i,
                      k < 2 ? param_beside(param, centre[i], side, SHARES[0])
                            : param_snap(param, param_from_unit(param, unit)));
        }
    }
}

/* Goes on from the point at `index` until no new neighbour is better. */
static void polish(Pool *pool, int index, int rounds, bool kernels_only) {
    for (int last = -1; rounds-- && index != last;) {
        double centre[MAX_PARAMS];
        int first = pool->points.count;
        memcpy(centre, point_set_at(&pool->points, index), pool->points.width * sizeof *centre);
        try_neighbours(pool, centre);
        score_new(pool, kernels_only);
        last = index;
        for (int i = first; i < pool->scored; i++)
            index = pool->scores[i] > pool->scores[index] ? i : index;
    }
}

static void polish_best(Pool *pool, int count, int rounds, bool kernels_only) {
    int best[MOST_POLISHED], found = find_best(pool, count, best);
    for (int i = 0; i < found; i++)
        polish(pool, best[i], rounds, kernels_only);
}

static void search_space(Pool *pool) {
    static const struct {
        int kernel_rounds, network_rounds;
    } ROUNDS[] = {
        [SEARCH_KERNELS] = {10, 0}, [SEARCH_EXPECTATION] = {4, 2}, [SEARCH_ENTROPY] = {0, 3}};
    double share = effort(pool);
    bool local = scorer_is_local(pool->scorer);
    scatter(pool, local ? 0 : (int)(share * 256), (int)(share * (local ? 128 : 256)));
    score_new(pool, true);
    int rounds = ROUNDS[pool->kind].kernel_rounds * (scorer_is_bounded(pool->scorer) ? 3 : 1);
    climb(pool, (int)(share * rounds), 32, true);
    if (pool->kind == SEARCH_KERNELS)
        return;
    keep_best(pool, 16, 80);
    score_new(pool, false);
    /* Among few results an information gain has narrow peaks, and the fit leaves time for them.
     * Among many, a last round would add about a twentieth to it. */
    int more =
        pool->kind == SEARCH_ENTROPY ? clamp_int((45 - scorer_size(pool->scorer)) / 4, -1, 6) : 0;
    climb(pool, ROUNDS[pool->kind].network_rounds + more, 32, false);
}

static void search_space_thoroughly(Pool *pool) {
    /* Few parameters and few results make the kernels cheap enough to look much more widely. */
    double share = effort(pool), cost = pool->points.width * (100.0 + scorer_size(pool->scorer));
    int times = (int)clamp(8000 / cost, 1, MOST_POLISHED), best[48];
    scatter(pool, (int)(share * times * 256), (int)(share * 256));
    score_new(pool, true);
    /* Climbing crowds the top into one place, and the network may prefer another. */
    PointSet rivals = {.width = pool->points.width};
    for (int i = find_best(pool, COUNT_OF(best), best); i--;)
        point_set_add(&rivals, point_set_at(&pool->points, best[i]));
    polish_best(pool, times, 3, true);
    climb(pool, (int)(share * 12), 32, true);
    polish_best(pool, times, 8, true);
    keep_best(pool, 48, 0);
    for (int i = 0; i < rivals.count; i++)
        offer(pool, point_set_at(&rivals, i), 0.1);
    point_set_free(&rivals);
    score_new(pool, false);
    climb(pool, 3, 32, false);
    polish_best(pool, min_int(times, 2), times, false);
}

/* Half are the rows nearest to the best results, and half are spread over the rest. */
static double *sample_rows(Pool *pool, const double *rows, int count, int wanted) {
    const Space *space = pool->search->space;
    const PointSet *anchors = scorer_anchors(pool->scorer);
    size_t width = space->count;
    double *nearness = allocate(count, sizeof *nearness);
    for (int n = 0; n < count; n++) {
        nearness[n] = -INFINITY;
        for (int i = 0; i < min_int(anchors->count, 4); i++)
            nearness[n] = fmax(nearness[n], -point_squared_distance(space, rows + n * width,
                                                                    point_set_at(anchors, i)));
    }
    int *order = allocate(count, sizeof *order), near = wanted / 2;
    order_descending(nearness, count, order);
    double *sample = allocate(wanted, width * sizeof *sample);
    for (int i = 0; i < wanted; i++) {
        double share = (i - near + random_uniform(pool->random)) / (wanted - near);
        int rank = i < near ? i : near + (int)(share * (count - near));
        memcpy(sample + i * width, rows + order[rank] * width, width * sizeof *sample);
    }
    free(nearness);
    free(order);
    return sample;
}

/* Ranks a long list once by the kernels, and keeps its best rows for the rest of the batch. */
static void make_shortlist(Pool *pool, const double *rows, int count) {
    Search *search = pool->search;
    size_t width = search->space->count;
    /* With very many results too, a second pays for only a sample of the rows. */
    int size = scorer_size(pool->scorer), affordable = (int)(8e9 / ((double)size * (size + 300)));
    double *sample = count > affordable ? sample_rows(pool, rows, count, affordable) : NULL;
    if (sample) {
        rows = sample;
        count = affordable;
    }
    double *scores = allocate(count, sizeof *scores);
    int *order = allocate(count, sizeof *order);
    scorer_score(pool->scorer, rows, count, true, scores);
    order_descending(scores, count, order);
    search->shortlist = allocate(SHORTLIST, width * sizeof *rows);
    for (int i = 0; i < count && search->shortlist_count < SHORTLIST; i++)
        if (!is_taken(search, rows + order[i] * width))
            memcpy(search->shortlist + search->shortlist_count++ * width, rows + order[i] * width,
                   width * sizeof *rows);
    free(sample);
    free(scores);
    free(order);
}

static void search_list(Pool *pool, const double *rows, int count) {
    Search *search = pool->search;
    if (count > SHORTLIST * square(effort(pool))) {
        if (!search->shortlist)
            make_shortlist(pool, rows, count);
        rows = search->shortlist;
        count = min_int(search->shortlist_count, (int)(SHORTLIST * square(effort(pool))));
    }
    for (int i = 0; i < count; i++)
        offer(pool, rows + (size_t)i * search->space->count, 0);
    if (pool->kind == SEARCH_KERNELS || pool->points.count > 2 * CHUNK_ROWS) {
        score_new(pool, true);
        if (pool->kind == SEARCH_KERNELS)
            return;
        keep_best(pool, 192, 64);
    }
    score_new(pool, false);
}

double search_best(Search *search, const Scorer *scorer, SearchKind kind, Random *random,
                   double *point) {
    Pool pool = {.search = search,
                 .scorer = scorer,
                 .kind = kind,
                 .random = random,
                 .points.width = search->space->count};
    int count, best;
    const double *rows = domain_list(search->domain, &count);
    scorer_lengths(scorer, pool.lengths);
    if (rows)
        search_list(&pool, rows, count);
    else if (kind == SEARCH_THOROUGH)
        search_space_thoroughly(&pool);
    else
        search_space(&pool);
    double score = NAN;
    if (find_best(&pool, 1, &best)) {
        memcpy(point, point_set_at(&pool.points, best), search->space->count * sizeof *point);
        score = pool.scores[best];
    }
    pool_free(&pool);
    return score;
}

bool search_any(Search *search, Random *random, double *point) {
    for (int i = 0; i < PATIENCE; i++)
        if (domain_draw(search->domain, random, point) && !is_taken(search, point))
            return true;
    int count, width = search->space->count;
    const double *rows = domain_list_within(search->domain, LONGEST_LIST / width, &count);
    for (int i = 0; i < count; i++)
        if (!is_taken(search, rows + (size_t)i * width)) {
            memcpy(point, rows + (size_t)i * width, width * sizeof *point);
            return true;
        }
    return false;
}
