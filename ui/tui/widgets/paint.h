/* A chart's series as cells. Lines are braille dots, 2 by 4 to a cell, and fills are backgrounds,
 * so a line stays whole over a band. */
#pragma once

#include "ui/tui/grid.h"

/* Which of `count` equal parts a share lies in; -1 if none. */
int part_of(double share, int count);
/* Labels may run on to the right edge of `whole`. */
void paint_chart(const Chart *chart, Canvas area, Canvas whole);
