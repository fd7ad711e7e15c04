#include "core/search/frontier.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

typedef double Merits[MAX_OBJECTIVES];

static bool covers(const double *a, const double *b, int objectives) {
    for (int k = 0; k < objectives; k++)
        if (a[k] < b[k])
            return false;
    return true;
}

static int find_front(const Merits *merits, int count, int objectives, int *front) {
    int size = 0;
    for (int i = 0; i < count; i++) {
        int kept = 0, rival = 0;
        while (rival < size && !covers(merits[front[rival]], merits[i], objectives))
            rival++;
        if (rival < size)
            continue;
        for (int j = 0; j < size; j++)
            if (!covers(merits[i], merits[front[j]], objectives))
                front[kept++] = front[j];
        front[kept] = i;
        size = kept + 1;
    }
    return size;
}

/* Moves to the start of the list points that each lie farthest from those before. */
static void spread_out(const Merits *merits, int objectives, int *front, int size) {
    double *nearest = allocate(size, sizeof *nearest);
    for (int taken = 1; taken < MAX_FRONT; taken++) {
        int farthest = taken;
        for (int i = taken; i < size; i++) {
            double distance = 0;
            for (int k = 0; k < objectives; k++)
                distance += square(merits[front[i]][k] - merits[front[taken - 1]][k]);
            nearest[i] = taken == 1 ? distance : fmin(nearest[i], distance);
            farthest = nearest[i] > nearest[farthest] ? i : farthest;
        }
        int chosen = front[farthest];
        front[farthest] = front[taken];
        nearest[farthest] = nearest[taken];
        front[taken] = chosen;
    }
    free(nearest);
}

/* The staircase, in the first two objectives, of the members whose third rank is above `floor`. */
static void add_slab(Frontier *frontier, int (*ranks)[MAX_FRONT], const int *by_first, int size,
                     int floor, int roof) {
    int right = size + 1, height = 0;
    for (int i = 0; i < size; i++) {
        int member = by_first[i];
        if (ranks[2][member] <= floor || ranks[1][member] <= height)
            continue;
        frontier->boxes[frontier->box_count++] =
            (Box){.low = {ranks[0][member], height, floor}, .high = {right, size + 1, roof}};
        right = ranks[0][member];
        height = ranks[1][member];
    }
    frontier->boxes[frontier->box_count++] =
        (Box){.low = {0, height, floor}, .high = {right, size + 1, roof}};
}

void frontier_build(Frontier *frontier, const double *merits, int count, int objectives) {
    const Merits *all = (const Merits *)merits;
    int *front = allocate(count, sizeof *front), size = find_front(all, count, objectives, front);
    if (size > MAX_FRONT)
        spread_out(all, objectives, front, size);
    size = min_int(size, MAX_FRONT);
    *frontier = (Frontier){.objectives = objectives, .level_count = size + 1};
    int ranks[MAX_OBJECTIVES][MAX_FRONT] = {0}, orders[MAX_OBJECTIVES][MAX_FRONT] = {0};
    for (int k = 0; k < MAX_OBJECTIVES; k++) {
        double values[MAX_FRONT], *levels = frontier->levels[k];
        for (int i = 0; i < size; i++)
            values[i] = k < objectives ? all[frontier->members[i] = front[i]][k] : 0;
        order_descending(values, size, orders[k]);
        for (int i = 0; i < size; i++) {
            ranks[k][orders[k][i]] = size - i;
            levels[size - i] = values[orders[k][i]];
        }
        /* The reference lies below the front, so that its ends are worth extending. */
        levels[0] = levels[1] - fmax(0.1 * (levels[size] - levels[1]), 1.0 / size);
    }
    free(front);
    if (objectives == 1)
        frontier->boxes[frontier->box_count++] = (Box){.low = {1}, .high = {2}};
    for (int floor = 0; objectives > 1 && floor <= (objectives == 3 ? size : 0); floor++)
        add_slab(frontier, ranks, orders[0], size, floor, floor + 1);
}

double frontier_gain(const Frontier *frontier, const double (*excess)[MAX_FRONT + 2]) {
    double gain = 0;
    for (const Box *box = frontier->boxes; box != frontier->boxes + frontier->box_count; box++) {
        double volume = 1;
        for (int k = 0; k < frontier->objectives; k++)
            volume *= excess[k][box->low[k]] - excess[k][box->high[k]];
        gain += volume;
    }
    return gain;
}
