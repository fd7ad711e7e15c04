#include "core/search/frontier.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
static void spread_out(const Merits *merits, int objectives, int *front, int size, int most) {
    double *nearest = allocate(size, sizeof *nearest);
    for (int taken = 1; taken < most; taken++) {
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

int front_members(const Merits *merits, int count, int objectives, int most, int *members) {
    int size = find_front(merits, count, objectives, members);
    if (size > most)
        spread_out(merits, objectives, members, size, most);
    return min_int(size, most);
}

/* Merges objective k's knots and merits into its levels. Gives each member's level, and the members
 * from the best down. */
static void find_levels(Frontier *frontier, int k, int *ranks, int *order) {
    const Ruler *ruler = &frontier->rulers[k];
    int size = frontier->size, count = 0;
    double *merits = scratch(size, sizeof *merits);
    for (int i = 0; i < size; i++)
        merits[i] = frontier->front[i][k];
    order_descending(merits, size, order);
    double *levels = frontier->levels[k] =
        reallocate(frontier->levels[k], size + ruler->count, sizeof *levels);
    double *slopes = frontier->slopes[k] =
        reallocate(frontier->slopes[k], size + ruler->count, sizeof *slopes);
    for (int knot = 0, i = size - 1; knot < ruler->count; knot++) {
        double end = knot + 1 < ruler->count ? ruler->knots[knot + 1] : INFINITY;
        levels[count] = ruler->knots[knot];
        slopes[count++] = ruler->slopes[knot];
        for (; i >= 0 && merits[order[i]] <= end; i--) {
            if (merits[order[i]] > levels[count - 1]) {
                levels[count] = merits[order[i]];
                slopes[count++] = ruler->slopes[knot];
            }
            ranks[order[i]] = count - 1;
        }
    }
    frontier->level_counts[k] = count;
}

/* heights[x] is the second objective's level up to which the first's interval x is covered so far.
 * Adds the boxes between that staircase and the corner, from `floor` up in the third. */
static void add_boxes(Frontier *frontier, const int *heights, int right, int top, int floor) {
    while (right && heights[right - 1] < top) {
        int left = right - 1;
        while (left && heights[left - 1] == heights[right - 1])
            left--;
        APPEND(frontier->boxes, frontier->box_count,
               (Box){.low = {left, heights[left], floor},
                     .high = {right, top, frontier->level_counts[2]}});
        right = left;
    }
}

/* A sweep down the last objective, which makes at most two boxes for each member. What a member
 * newly covers in the first two objectives is free above it in the third. */
static void cut_boxes(Frontier *frontier) {
    ScratchMark mark = scratch_mark();
    int *order = scratch(frontier->size, sizeof *order), *ranks[MAX_OBJECTIVES];
    for (int k = 0; k < MAX_OBJECTIVES; k++) {
        ranks[k] = scratch(frontier->size, sizeof(int));
        if (k < frontier->objectives)
            find_levels(frontier, k, ranks[k], order);
    }
    int *heights = allocate(frontier->level_counts[0], sizeof *heights);
    int top = max_int(frontier->level_counts[1], 1);
    free(frontier->boxes);
    frontier->boxes = NULL;
    frontier->box_count = 0;
    for (const int *i = order; i != order + frontier->size; i++) {
        int height = frontier->objectives > 1 ? ranks[1][*i] : top;
        if (frontier->objectives == 3)
            add_boxes(frontier, heights, ranks[0][*i], height, ranks[2][*i]);
        for (int x = ranks[0][*i] - 1; x >= 0 && heights[x] < height; x--)
            heights[x] = height;
    }
    add_boxes(frontier, heights, frontier->level_counts[0], top, 0);
    free(heights);
    scratch_release(mark);
}

void frontier_add(Frontier *frontier, const Merits *merits, int count) {
    frontier->front = reallocate(frontier->front, frontier->size + count, sizeof(Merits));
    for (const Merits *added = merits; added != merits + count; added++) {
        int kept = 0, rival = 0, size = frontier->size;
        while (rival < size && !covers(frontier->front[rival], *added, frontier->objectives))
            rival++;
        if (rival < size)
            continue;
        for (int i = 0; i < size; i++)
            if (!covers(*added, frontier->front[i], frontier->objectives))
                memmove(frontier->front[kept++], frontier->front[i], sizeof(Merits));
        memcpy(frontier->front[kept], *added, sizeof(Merits));
        frontier->size = kept + 1;
    }
    cut_boxes(frontier);
}

void frontier_free(Frontier *frontier) {
    for (int k = 0; k < MAX_OBJECTIVES; k++) {
        free(frontier->levels[k]);
        free(frontier->slopes[k]);
    }
    free(frontier->front);
    free(frontier->boxes);
}

double frontier_gain(const Frontier *frontier, double *const *excess) {
    for (int k = 0; k < frontier->objectives; k++) {
        double above = 0, worth = excess[k][frontier->level_counts[k]] = 0;
        for (int i = frontier->level_counts[k]; i--;) {
            worth += frontier->slopes[k][i] * (excess[k][i] - above);
            above = excess[k][i];
            excess[k][i] = worth;
        }
    }
    double gain = 0;
    for (const Box *box = frontier->boxes; box != frontier->boxes + frontier->box_count; box++) {
        double volume = 1;
        for (int k = 0; k < frontier->objectives; k++)
            volume *= excess[k][box->low[k]] - excess[k][box->high[k]];
        gain += volume;
    }
    return gain;
}
