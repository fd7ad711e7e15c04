#include "core/thaw/fresh.h"

#include "core/domain/design.h"
#include "models/dabo/landscape.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TRIES = 8, SEARCHED_ROWS = 2048 };

FreshPoints fresh_open(const Study *study, Domain *domain, Random *random) {
    FreshPoints fresh = {.setup = &study->setup,
                         .domain = domain,
                         .random = random,
                         .tried = tried_of(study),
                         .taken.width = study->setup.space.count};
    for (int i = 0; i < study->count; i++) {
        point_set_add(&fresh.taken, study->trials[i].point);
        if (study->trials[i].planned)
            point_set_add(&fresh.taken, study->trials[i].planned);
    }
    fresh.list = domain_list(domain, &fresh.listed);
    fresh.order = allocate(fresh.listed, sizeof *fresh.order);
    for (int i = 0; i < fresh.listed; i++)
        fresh.order[i] = i;
    return fresh;
}

void fresh_close(FreshPoints *fresh) {
    tried_free(&fresh->tried);
    point_set_free(&fresh->taken);
    free(fresh->order);
}

static bool claim(FreshPoints *fresh, const double *point) {
    int before = fresh->taken.count;
    return point_set_add(&fresh->taken, point) == before;
}

static const double *listed_point(const FreshPoints *fresh, int place) {
    return fresh->list + (long)fresh->order[place] * fresh->taken.width;
}

/* Moves a random one of the rows from `place` on to there. */
static const double *shuffle_in(FreshPoints *fresh, int place) {
    int other = place + random_below(fresh->random, fresh->listed - place);
    int row = fresh->order[other];
    fresh->order[other] = fresh->order[place];
    fresh->order[place] = row;
    return listed_point(fresh, place);
}

int fresh_anywhere(FreshPoints *fresh, int wanted, double *points) {
    int width = fresh->taken.width, found = 0;
    while (found < wanted && fresh->dealt < fresh->listed) {
        memcpy(points + found * width, shuffle_in(fresh, fresh->dealt++), width * sizeof *points);
        found += claim(fresh, points + found * width);
    }
    for (int i = 0; !fresh->list && found < wanted && i < TRIES * (1 + 32 / wanted); i++) {
        const double *drawn = points + found * width;
        int count =
            domain_sample(fresh->domain, fresh->random, wanted - found, points + found * width);
        for (; count--; drawn += width)
            found += claim(fresh, memmove(points + found * width, drawn, width * sizeof *points));
    }
    return found;
}

int fresh_start(FreshPoints *fresh, int wanted, double *points) {
    int width = fresh->taken.width, found = 0;
    Design *design = wanted ? design_new(fresh->domain, fresh->setup, &fresh->tried) : NULL;
    for (; found < wanted; found++) {
        double *point = points + found * width;
        if (design_next(design, &fresh->taken, point) ? !claim(fresh, point)
                                                      : !fresh_anywhere(fresh, 1, point))
            break;
        tried_add(&fresh->tried, point);
    }
    design_free(design);
    return found;
}

static int nearest_rows(FreshPoints *fresh, const ThawModel *model, const double *const *centres,
                        int count, int wanted, double *points) {
    int width = fresh->taken.width, dims = model->encoding->width, found = 0;
    int rows = min_int(SEARCHED_ROWS, fresh->listed - fresh->dealt);
    ScratchMark mark = scratch_mark();
    float *x = scratch((size_t)rows * dims, sizeof *x), *centre = scratch(dims, sizeof *centre);
    double *squares = scratch(rows, sizeof *squares);
    for (int r = 0; r < rows; r++)
        thaw_model_encode(model, shuffle_in(fresh, fresh->dealt + r), 1, x + (long)r * dims);
    for (int c = 0; c < count; c++) {
        thaw_model_encode(model, centres[c], 1, centre);
        for (int r = 0; r < rows; r++)
            squares[r] = thaw_model_distance(model, centre, x + (long)r * dims);
        for (int left = rows; left > 0 && found < wanted * (c + 1) / count; left--) {
            int nearest = 0;
            for (int r = 1; r < rows; r++)
                nearest = squares[r] < squares[nearest] ? r : nearest;
            squares[nearest] = INFINITY;
            memcpy(points + found * width, listed_point(fresh, fresh->dealt + nearest),
                   width * sizeof *points);
            found += claim(fresh, points + found * width);
        }
    }
    scratch_release(mark);
    return found;
}

/* A parameter that matters less moves further. */
static void draw_reach(const ThawModel *model, Random *random, double *reach) {
    const Encoding *encoding = model->encoding;
    const float *relevance = da_pfn_relevance(model->context);
    double step = random_magnitude(random, 0.03, 0.25);
    for (int i = 0; i < encoding->space->count; i++) {
        double share = 1e-6;
        for (int column = encoding->first[i]; column < encoding->first[i + 1]; column++)
            share += square(relevance[column]);
        reach[i] = fmin(step / sqrt(share * encoding->space->count), 0.4);
    }
}

int fresh_near(FreshPoints *fresh, const ThawModel *model, const double *const *centres, int count,
               int wanted, double *points) {
    if (fresh->list)
        return nearest_rows(fresh, model, centres, count, wanted, points);
    int found = 0;
    for (int i = 0; count && found < wanted && i < 2 * wanted; i++) {
        double reach[MAX_PARAMS], *point = points + found * fresh->taken.width;
        draw_reach(model, fresh->random, reach);
        found += domain_near(fresh->domain, fresh->random, centres[i % count], reach, point) &&
                 claim(fresh, point);
    }
    return found;
}
