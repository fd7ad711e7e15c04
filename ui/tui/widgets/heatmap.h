/* A heat map as two pixels to a cell, or as shading where there are few colours. */
#pragma once

#include "ui/tui/grid.h"

void heatmap_draw(Canvas area, const Chart *chart, const Heatmap *map);
/* The colour bar between its end values, on the bottom border of a panel. A caption there gives way
 * if both do not fit. */
void heatmap_legend(Canvas panel, const Heatmap *map);
