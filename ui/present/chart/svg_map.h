/* A heat map in SVG, as filled contours, so that it is smooth at any size. */
#pragma once

#include "ui/present/chart/chart.h"
#include "ui/present/chart/svg.h"

void svg_map(const Svg *svg, const Chart *chart, const Heatmap *map, SvgBox area);
/* The ramp up `bar`, with its ticks to the right. */
void svg_colour_bar(const Svg *svg, const Heatmap *map, SvgBox bar);
