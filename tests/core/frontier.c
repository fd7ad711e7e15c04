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
        double merits[POINTS][MAX_OBJECTIVES],
            excess[MAX_OBJECTIVES][MAX_FRONT + 2] = {0}, outcome[MAX_OBJECTIVES] = {1, 1, 1};
        for (int i = 0; i < POINTS * MAX_OBJECTIVES; i++)
            merits[i / MAX_OBJECTIVES][i % MAX_OBJECTIVES] = 1 + random_below(&random, SIDE - 1);
        Frontier frontier;
        frontier_build(&frontier, merits[0], POINTS, objectives);
        for (int k = 0; k < objectives; k++) {
            outcome[k] = 1 + random_below(&random, SIDE);
            frontier.levels[k][0] = 0;
            for (int i = 0; i < frontier.level_count; i++)
                excess[k][i] = fmax(0, outcome[k] - frontier.levels[k][i]);
        }
        int added = 0;
        for (int a = 1; a <= outcome[0]; a++)
            for (int b = 1; b <= outcome[1]; b++)
                for (int c = 1; c <= outcome[2]; c++)
                    added += !dominated(merits, (double[]){a, b, c}, objectives);
        cr_expect_float_eq(frontier_gain(&frontier, excess), added, 1e-9);
    }
}
