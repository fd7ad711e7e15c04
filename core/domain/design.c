#include "core/domain/design.h"

#include "core/domain/hunch.h"
#include "core/domain/sobol.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLE = 256,
    POINTS_PER_SAMPLE = 64, /* so that plenty are always left to choose from */
    MOST_NEIGHBOURS = 1024, /* the latest tried points, which a new one keeps away from */
    MOST_STEPS = 8,         /* a range with no more is balanced as if they were levels */
    LEVELS_TRIED = 16,
    ROWS_TRIED = 48,
    ABSENT = -1, /* as a coordinate */
};

/* A parameter whose levels are balanced. */
typedef struct {
    int param, count;
    double *values; /* [count], ascending */
    int *uses;      /* [count] */
    bool *possible; /* [count]: some point of the domain is known to have it */
    int fewest;     /* uses, among the possible levels */
} Factor;

struct Design {
    Domain *domain;
    const Setup *setup;
    const Tried *tried;
    int width;
    bool boxed;   /* the Sobol sequence serves */
    bool hunched; /* the point in hand follows the hunches */
    const double *rows;
    int row_count;
    PointSet combinations; /* the rows, where they are nothing but factors */
    Factor *factors;
    int factor_count;
    /* Coordinates are about 0 to 1 over the domain, or a level's index. */
    float origins[MAX_PARAMS], scales[MAX_PARAMS], weight;
    int noted;         /* the tried points whose levels have been counted */
    float *neighbours; /* [neighbour_count][width], coordinates */
    int neighbour_count;
    int sample_number, sample_count;
    double *sample;            /* [SAMPLE][width] */
    float *sample_coordinates; /* [SAMPLE][width] */
    /* Of each of the sample: its mean similarity to the sample, and its sum over the neighbours. */
    double typical[SAMPLE], crowding[SAMPLE];
};

/* A possible next point. Lower costs are better, and imbalance outranks crowding. */
typedef struct {
    double point[MAX_PARAMS];
    double imbalance, crowding;
} DesignPoint;

bool design_is_tabular(const Setup *setup) {
    int lead = 0;
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        double choices = param_choices(param);
        if (!param->context && choices != 1)
            lead += param->kind == PARAM_CATEGORY ? 1 : choices && choices <= MOST_STEPS ? 0 : -1;
    }
    return setup->candidate_count || lead > 0;
}

int design_size(const Setup *setup) {
    int chosen = 0;
    for (int i = 0; i < setup->space.count; i++)
        chosen += !setup->space.params[i].context;
    /* A computed objective tells the search where to look from the first. */
    for (int k = 0; k < setup_objectives(setup); k++)
        if (outcome_is_computed(&setup->outcomes[k]))
            return clamp_int(chosen + 1, 3, 5);
    bool brief = setup_objectives(setup) == 1 && design_is_tabular(setup);
    return min_int(2 * chosen + 2, brief ? 5 : 10);
}

static int level_of(const Factor *factor, double value) {
    int low = 0, high = factor->count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (factor->values[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return factor->values[low] == value ? low : -1;
}

static void note_possible(Design *design, const double *points, int count) {
    for (Factor *factor = design->factors; factor != design->factors + design->factor_count;
         factor++)
        for (size_t n = 0; n < (size_t)count; n++) {
            int level = level_of(factor, points[n * design->width + factor->param]);
            if (level >= 0)
                factor->possible[level] = true;
        }
}

static void add_factor(Design *design, int index, int count) {
    Factor factor = {.param = index,
                     .count = count,
                     .values = allocate(count, sizeof(double)),
                     .uses = allocate(count, sizeof(int)),
                     .possible = allocate(count, sizeof(bool))};
    for (int k = 0; k < count; k++) {
        factor.values[k] = domain_choice(design->domain, index, k);
        factor.possible[k] =
            !design->setup->candidate_count && !domain_constrains(design->domain, index);
    }
    APPEND(design->factors, design->factor_count, factor);
}

Design *design_new(Domain *domain, const Setup *setup, const Tried *tried) {
    Design *design = allocate(1, sizeof *design);
    *design = (Design){.domain = domain,
                       .setup = setup,
                       .tried = tried,
                       .width = setup->space.count,
                       .boxed = !setup->candidate_count,
                       .sample_number = -1};
    int varying = 0;
    for (int i = 0; i < design->width; i++) {
        double choices = domain_choices(domain, i);
        bool few_steps = choices <= MOST_STEPS && !domain_constrains(domain, i);
        if (choices > 1 && (setup->space.params[i].kind != PARAM_RANGE || few_steps))
            add_factor(design, i, (int)choices);
        varying += choices != 1;
        design->boxed &= !domain_constrains(domain, i);
    }
    design->weight = fminf(0.8F, 3.0F / varying);
    if ((design->factor_count || setup->hunch_count) &&
        (!design->boxed || design->factor_count == varying))
        design->rows = domain_list(domain, &design->row_count);
    note_possible(design, design->rows, design->row_count);
    design->combinations.width = design->width;
    for (size_t n = 0; design->factor_count == varying && n < (size_t)design->row_count; n++)
        point_set_add(&design->combinations, design->rows + n * design->width);
    design->neighbours = allocate(MOST_NEIGHBOURS, design->width * sizeof(float));
    design->sample = allocate(SAMPLE, design->width * sizeof(double));
    design->sample_coordinates = allocate(SAMPLE, design->width * sizeof(float));
    return design;
}

void design_free(Design *design) {
    if (!design)
        return;
    for (int f = 0; f < design->factor_count; f++) {
        free(design->factors[f].values);
        free(design->factors[f].uses);
        free(design->factors[f].possible);
    }
    free(design->factors);
    point_set_free(&design->combinations);
    free(design->neighbours);
    free(design->sample);
    free(design->sample_coordinates);
    free(design);
}

static void locate(const Design *design, const double *point, float *coordinates) {
    for (int i = 0; i < design->width; i++) {
        const Param *param = &design->setup->space.params[i];
        if (isnan(point[i]) || param->kind == PARAM_CATEGORY)
            coordinates[i] = isnan(point[i]) ? ABSENT : point[i];
        else
            coordinates[i] = clamp(
                (param_to_unit(param, point[i]) - design->origins[i]) * design->scales[i], 0, 1);
    }
}

static double total_similarity(const Design *design, const float *point, const float *others,
                               int count) {
    double sum = 0;
    for (int n = 0; n < count; n++, others += design->width) {
        float product = 1;
#pragma omp simd reduction(* : product)
        for (int i = 0; i < design->width; i++) {
            float distance = fabsf(point[i] - others[i]);
            product *= 1 - design->weight * (distance < 1 ? distance : 1);
        }
        sum += product;
    }
    return sum;
}

/* The mean similarity of a point to the whole domain. Without this, the edges would always win. A
 * table stands for the box around it, as where its rows happen to crowd is of no interest. */
static double typicality(const Design *design, const float *point) {
    if (!design->boxed && !design->setup->candidate_count)
        return total_similarity(design, point, design->sample_coordinates, design->sample_count) /
               max_int(design->sample_count, 1);
    double product = 1;
    for (int i = 0; i < design->width; i++) {
        double choices = domain_choices(design->domain, i);
        bool category = design->setup->space.params[i].kind == PARAM_CATEGORY;
        double distance = choices == 1         ? 0
                          : point[i] == ABSENT ? 0.5
                          : category           ? 1 - 1 / choices
                                               : 0.5 - point[i] * (1 - point[i]);
        product *= 1 - design->weight * distance;
    }
    return product;
}

/* Draws the even sample, and scales the coordinates to it. */
static void draw_sample(Design *design, int number) {
    int width = design->width;
    Random random = random_seeded(~design->setup->seed, number);
    int count = design->boxed ? 0 : domain_sample(design->domain, &random, SAMPLE, design->sample);
    for (int i = 0; i < width; i++) {
        const Param *param = &design->setup->space.params[i];
        double low = INFINITY, high = -INFINITY;
        for (int n = 0; param->kind != PARAM_CATEGORY && n < count; n++) {
            low = fmin(low, design->sample[n * width + i]);
            high = fmax(high, design->sample[n * width + i]);
        }
        design->origins[i] = low < high ? param_to_unit(param, low) : 0;
        design->scales[i] = low < high ? 1 / (param_to_unit(param, high) - design->origins[i]) : 1;
    }
    design->sample_number = number;
    design->sample_count = count;
    for (int n = 0; n < count; n++)
        locate(design, design->sample + n * width, design->sample_coordinates + n * width);
    for (int n = 0; n < count; n++) {
        design->typical[n] = typicality(design, design->sample_coordinates + n * width);
        design->crowding[n] = 0;
    }
    design->noted = design->neighbour_count = 0;
    for (Factor *factor = design->factors; factor != design->factors + design->factor_count;
         factor++) {
        memset(factor->uses, 0, factor->count * sizeof *factor->uses);
        if (!design->rows && domain_constrains(design->domain, factor->param))
            memset(factor->possible, 0, factor->count * sizeof *factor->possible);
    }
    note_possible(design, design->sample, count);
}

/* A dropped point is kept away from, but its levels are still owed a trial. */
static void note_tried(Design *design) {
    const PointSet *tried = &design->tried->points;
    int first = max_int(0, tried->count - MOST_NEIGHBOURS + POINTS_PER_SAMPLE);
    for (; design->noted < tried->count; design->noted++) {
        const double *point = point_set_at(tried, design->noted);
        for (int f = 0; design->tried->counted[design->noted] && f < design->factor_count; f++) {
            int level = level_of(&design->factors[f], point[design->factors[f].param]);
            if (level >= 0)
                design->factors[f].uses[level]++;
        }
        if (design->noted < first || design->neighbour_count == MOST_NEIGHBOURS)
            continue;
        float *neighbour = design->neighbours + design->neighbour_count++ * design->width;
        locate(design, point, neighbour);
        for (int n = 0; n < design->sample_count; n++)
            design->crowding[n] += total_similarity(
                design, neighbour, design->sample_coordinates + n * design->width, 1);
    }
    for (Factor *factor = design->factors; factor != design->factors + design->factor_count;
         factor++) {
        factor->fewest = MAX_TRIALS;
        for (int k = 0; k < factor->count; k++)
            if (factor->possible[k])
                factor->fewest = min_int(factor->fewest, factor->uses[k]);
    }
}

/* Where not all can be balanced, a parameter with more levels has fewer chances, and counts more.
 * A hunch, in its turn, outranks them all. */
static double imbalance_of(const Design *design, const double *point) {
    double sum = design->hunched ? 1e6 * ceil(4 * hunch_miss(design->setup, point)) : 0;
    for (int f = 0; f < design->factor_count; f++) {
        const Factor *factor = &design->factors[f];
        int level = level_of(factor, point[factor->param]);
        sum += level < 0 ? 0 : (double)factor->count * (factor->uses[level] - factor->fewest);
    }
    return sum;
}

/* Whether, after this point, only one combination would keep the balance, and it cannot be had. */
static bool leads_nowhere(const Design *design, const PointSet *taken, const double *point) {
    double next[MAX_PARAMS];
    memcpy(next, point, design->width * sizeof *point);
    for (int f = 0; f < design->factor_count; f++) {
        const Factor *factor = &design->factors[f];
        int left = 0;
        for (int k = 0; k < factor->count && left < 2; k++)
            if (factor->possible[k] && factor->uses[k] == factor->fewest &&
                factor->values[k] != point[factor->param]) {
                next[factor->param] = factor->values[k];
                left++;
            }
        if (left != 1)
            return false;
    }
    point_conform(&design->setup->space, next);
    return point_set_find(&design->combinations, next) < 0 || point_set_find(taken, next) >= 0;
}

/* `place` is the point's in the sample, or -1. */
static void consider(const Design *design, const PointSet *taken, const double *point, int place,
                     DesignPoint *best) {
    double imbalance = imbalance_of(design, point) +
                       (design->combinations.count && leads_nowhere(design, taken, point));
    if (imbalance > best->imbalance || point_set_find(taken, point) >= 0)
        return;
    float coordinates[MAX_PARAMS];
    if (place < 0)
        locate(design, point, coordinates);
    int count = design->neighbour_count;
    double crowding = place >= 0
                          ? design->crowding[place] - count * design->typical[place]
                          : total_similarity(design, coordinates, design->neighbours, count) -
                                count * typicality(design, coordinates);
    /* The margin leaves a tie to the earlier point, and so to the seed. */
    if (imbalance == best->imbalance && crowding > best->crowding - 1e-5)
        return;
    memcpy(best->point, point, design->width * sizeof *point);
    best->imbalance = imbalance;
    best->crowding = crowding;
}

/* Tries some of the best balanced rows, drawn evenly from all that are. */
static void try_rows(const Design *design, const PointSet *taken, Random *random,
                     DesignPoint *best) {
    const double *chosen[ROWS_TRIED];
    double least = best->imbalance;
    int ties = 0;
    for (size_t n = 0; n < (size_t)design->row_count; n++) {
        const double *row = design->rows + n * design->width;
        double imbalance = imbalance_of(design, row);
        if (imbalance > least || (imbalance < least && point_set_find(taken, row) >= 0))
            continue;
        ties = imbalance < least ? 0 : ties;
        least = imbalance;
        int place = ties < ROWS_TRIED ? ties : random_below(random, ties + 1);
        ties++;
        if (place < ROWS_TRIED)
            chosen[place] = row;
    }
    for (int n = 0; n < min_int(ties, ROWS_TRIED); n++)
        consider(design, taken, chosen[n], -1, best);
}

/* Tries other levels of one factor. `spare` has values for the parameters that come to apply. */
static void try_levels(const Design *design, const PointSet *taken, const Factor *factor,
                       const double *spare, Random *random, DesignPoint *best) {
    double origin[MAX_PARAMS], point[MAX_PARAMS];
    memcpy(origin, best->point, design->width * sizeof *origin);
    int now = level_of(factor, origin[factor->param]), first = random_below(random, factor->count);
    for (int k = 0, tried = 0; now >= 0 && k < factor->count && tried < LEVELS_TRIED; k++) {
        int level = (first + k) % factor->count;
        if (level == now || (factor->uses[level] > factor->uses[now] && isfinite(best->imbalance)))
            continue;
        tried += factor->uses[level] <= factor->fewest;
        for (int i = 0; i < design->width; i++)
            point[i] = isnan(origin[i]) ? spare[i] : origin[i];
        point[factor->param] = factor->values[level];
        if (domain_change(design->domain, random, origin, factor->param, point))
            consider(design, taken, point, -1, best);
    }
}

/* Tries the point with each parameter that has a hunch moved there, and the others making way. */
static void try_hunches(const Design *design, const PointSet *taken, const double *spare,
                        Random *random, DesignPoint *best) {
    double origin[MAX_PARAMS], point[MAX_PARAMS];
    for (int index = 0; index < design->width; index++) {
        double unit = sobol(design->setup->seed, design->tried->sequence, index);
        memcpy(origin, best->point, design->width * sizeof *origin);
        for (int i = 0; i < design->width; i++)
            point[i] = isnan(origin[i]) ? spare[i] : origin[i];
        point[index] = hunch_value_at(design->setup, index, unit);
        if (!isnan(point[index]) && domain_change(design->domain, random, origin, index, point))
            consider(design, taken, point, -1, best);
    }
}

bool design_next(Design *design, const PointSet *taken, double *point) {
    int sequence = design->tried->sequence, width = design->width;
    if (design->sample_number != sequence / POINTS_PER_SAMPLE)
        draw_sample(design, sequence / POINTS_PER_SAMPLE);
    note_tried(design);
    design->hunched = design->tried->hunch_stands && hunch_leads_start(design->setup, sequence);
    Random random = random_seeded(design->setup->seed, sequence);
    double spare[MAX_PARAMS];
    for (int i = 0; i < width; i++)
        spare[i] = domain_value_at(design->domain, i, sobol(design->setup->seed, sequence, i));
    DesignPoint best = {.imbalance = INFINITY};
    memcpy(best.point, design->sample_count ? design->sample : spare, width * sizeof *spare);
    point_conform(&design->setup->space, best.point);
    if (design->boxed)
        consider(design, taken, memcpy(point, best.point, width * sizeof *point), -1, &best);
    for (int n = 0; n < design->sample_count; n++)
        consider(design, taken, design->sample + n * width, n, &best);
    if (design->rows)
        try_rows(design, taken, &random, &best);
    if (design->hunched && !design->setup->candidate_count)
        try_hunches(design, taken, spare, &random, &best);
    for (int f = 0; !design->setup->candidate_count && f < 2 * design->factor_count; f++)
        try_levels(design, taken, &design->factors[f % design->factor_count], spare, &random,
                   &best);
    memcpy(point, best.point, width * sizeof *point);
    return isfinite(best.imbalance);
}
