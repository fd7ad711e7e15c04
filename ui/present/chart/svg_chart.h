/* A chart in SVG, for pictures and the report. */
#pragma once

#include "ui/present/chart/chart.h"
#include "ui/present/chart/svg.h"

enum {
    SVG_BARE_X = 1,  /* it shares the x axis of a chart below it */
    SVG_ALIGNED = 2, /* its margins have a fixed width, so that it lines up with others */
    SVG_LEGEND = 4,  /* beneath it is a key to the series that have a name but no label */
};

/* Fills `box`, with its axes, their names, its labels and any colour bar. */
void svg_chart(const Svg *svg, const Chart *chart, SvgBox box, int options);
