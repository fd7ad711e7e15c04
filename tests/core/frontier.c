#include "core/search/frontier.h"
#include "models/support/random.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SIDE = 6, POINTS = 12 };

static bool dominated(double (*merits)[MAX_OBJECTIVES], const double *cell, int objectives) {
    for (int i = 0; i < POINTS; i++)
        if (merits[i][0] >= cell[0] && (objectives < 2 || merits[i][1] >= cell[1]) &&
            (objectives < 3 || merits[i][2] >= cell[2]))
            return true;
    return false;
}

/* For a sure outcome, the expected gain is the volume that it adds, which cells can count. */
Test(frontier, gain_is_the_added_hypervolume) {
    Random random = random_seeded(8, 0);
    for (int round = 0; round < 60; round++) {
        int objectives = 1 + round % 3;
        Merits merits[POINTS], outcome = {1, 1, 1};
        for (int i = 0; i < POINTS * MAX_OBJECTIVES; i++)
            merits[i / MAX_OBJECTIVES][i % MAX_OBJECTIVES] = random_below(&random, SIDE + 1) - 1;
        /* A cell beyond 3 counts twice. */
        Ruler ruler = {.count = 2, .knots = {0, 3}, .slopes = {1, 2}};
        Frontier frontier = {.objectives = objectives, .rulers = {ruler, ruler, ruler}};
        frontier_add(&frontier, merits, POINTS - 1);
        frontier_add(&frontier, &merits[POINTS - 1], 1);
        double excess[MAX_OBJECTIVES][POINTS + 3];
        for (int k = 0; k < objectives; k++) {
            outcome[k] = 1 + random_below(&random, SIDE);
            for (int i = 0; i < frontier.level_counts[k]; i++)
                excess[k][i] = fmax(0, outcome[k] - frontier.levels[k][i]);
        }
        int added = 0;
        for (int a = 1; a <= outcome[0]; a++)
            for (int b = 1; b <= outcome[1]; b++)
                for (int c = 1; c <= outcome[2]; c++)
                    added += !dominated(merits, (double[]){a, b, c}, objectives)
                             << ((a > 3) + (b > 3) + (c > 3));
        double gain = frontier_gain(&frontier, (double *[]){excess[0], excess[1], excess[2]});
        cr_expect_float_eq(gain, added, 1e-9);
        cr_expect_leq(frontier.box_count, 2 * frontier.size + 1);
        frontier_free(&frontier);
    }
}
