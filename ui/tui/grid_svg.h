/* A view's panels, charts and text as one SVG picture. */
#pragma once

#include "ui/present/chart/svg.h"
#include "ui/tui/grid.h"

/* The grid's charts must not have been painted. With `facts`, the title is also a heading. */
void grid_write_svg(const Grid *grid, const Svg *svg, const char *title, const char *facts);
