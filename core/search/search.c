#include "core/search/search.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTLIST = 4096, PATIENCE = 2000, LONGEST_LIST = 1 << 22 };

/* The points tried so far. Those from `scored` on have no score yet. */
typedef struct {
    Search *search;
    const Scorer *scorer;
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

static void score_new(Pool *pool, bool sketch) {
    pool->scores = reallocate(pool->scores, pool->points.count, sizeof *pool->scores);
    if (pool->scored < pool->points.count)
        scorer_score(pool->scorer, point_set_at(&pool->points, pool->scored),
                     pool->points.count - pool->scored, sketch, pool->scores + pool->scored);
    pool->scored = pool->points.count;
}

static void pool_clear(Pool *pool) {
    point_set_free(&pool->points);
    free(pool->scores);
    free(pool->strides);
    pool->scores = pool->strides = NULL;
    pool->scored = 0;
}

/* The indices of the `count` best points, best first. Returns how many there are. */
static int find_best(const Pool *pool, int count, int *best) {
    int found = 0;
    for (int i = 0; i < pool->scored; i++) {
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
    *pool = (Pool){old.search, old.scorer, old.random, {.width = old.points.width}};
    memcpy(pool->lengths, old.lengths, sizeof old.lengths);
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
    pool_clear(&old);
}

static void try_near(Pool *pool, const double *centre, double stride) {
    const Space *space = pool->search->space;
    double reach[MAX_PARAMS], point[MAX_PARAMS];
    /* Among many parameters, moving a few at a time spoils less. */
    double share = random_below(pool->random, 2) ? 1 : fmin(1, 2.0 / space->count);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        bool moves = share == 1 || random_uniform(pool->random) < share;
        if (param->kind == PARAM_CATEGORY)
            reach[i] = fmin(0.5, (0.2 + 2 * stride) / space->count);
        else
            reach[i] = moves * stride * pool->lengths[i];
        double choices = param->kind == PARAM_CATEGORY ? 0 : param_choices(param);
        if (choices && random_below(pool->random, space->count) == 0)
            reach[i] = fmax(reach[i], 0.8 / choices);
    }
    if (domain_near(pool->search->domain, pool->random, centre, reach, point))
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
    for (int i = 0; i < near; i++) {
        int anchor = i % 2 ? random_below(pool->random, anchors->count) : 0;
        try_near(pool, point_set_at(anchors, anchor),
                 0.7 * pow(0.005, random_uniform(pool->random)));
    }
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

/* An evolution strategy: a child inherits its parent's stride, varied, so strides that work last.
 */
static void climb(Pool *pool, int rounds, int children, bool sketch) {
    enum { PARENTS = 6 };
    for (int round = 0; round < rounds; round++) {
        int best[PARENTS], parents = find_best(pool, PARENTS, best), before = pool->points.count;
        if (!parents || !pool->strides)
            return;
        for (int count = 2; count <= parents; count += 2)
            try_blend(pool, best, count);
        for (int i = 0; i < 2 * children && pool->points.count < before + children; i++) {
            int parent = best[(int)(square(random_uniform(pool->random)) * parents)];
            double stride = pool->strides[parent] * 0.6 * exp(0.7 * random_normal(pool->random));
            try_near(pool, point_set_at(&pool->points, parent), fmin(stride, 1));
        }
        score_new(pool, sketch);
    }
}

/* 1 for a usual study, and less where a score's cost, quadratic in the results, would drag. */
static double effort(const Pool *pool) {
    return clamp(square(1200.0 / scorer_size(pool->scorer)), 0.4, 1);
}

static void search_space(Pool *pool) {
    double share = effort(pool);
    bool local = scorer_is_local(pool->scorer);
    scorer_lengths(pool->scorer, pool->lengths);
    scatter(pool, local ? 0 : (int)(share * 256), (int)(share * (local ? 128 : 256)));
    score_new(pool, true);
    climb(pool, (int)(share * (pool->search->quick ? 10 : 4)), 32, true);
    if (pool->search->quick)
        return;
    keep_best(pool, 16, 80);
    score_new(pool, false);
    /* More rounds here make no rule's regret lower. */
    climb(pool, 2, 32, false);
}

/* Sketches a long table once and keeps its best rows for the rest of the batch. */
static void make_shortlist(Pool *pool, const double *rows, int count) {
    Search *search = pool->search;
    size_t width = search->space->count;
    /* With very many results too, a second pays for only a sample of the rows. */
    int size = scorer_size(pool->scorer), affordable = (int)(8e9 / ((double)size * (size + 300)));
    double *sample = NULL;
    if (count > affordable) {
        sample = allocate(affordable, width * sizeof *sample);
        for (int i = 0; i < affordable; i++) {
            size_t row = (size_t)((i + random_uniform(pool->random)) * count / affordable);
            memcpy(sample + i * width, rows + row * width, width * sizeof *sample);
        }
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
    if (search->quick || pool->points.count > 2 * CHUNK_ROWS) {
        score_new(pool, true);
        if (search->quick)
            return;
        keep_best(pool, 192, 64);
    }
    score_new(pool, false);
}

double search_best(Search *search, const Scorer *scorer, Random *random, double *point) {
    Pool pool = {search, scorer, random, {.width = search->space->count}};
    int count, best;
    const double *rows = domain_list(search->domain, &count);
    if (rows)
        search_list(&pool, rows, count);
    else
        search_space(&pool);
    double score = NAN;
    if (find_best(&pool, 1, &best)) {
        memcpy(point, point_set_at(&pool.points, best), search->space->count * sizeof *point);
        score = pool.scores[best];
    }
    pool_clear(&pool);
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
