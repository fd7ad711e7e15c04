/* The pictures of the findings, for the Insight view and the report. */
#pragma once

#include "ui/present/chart/chart.h"
#include "ui/present/findings.h"

/* The rows that an effect's levels take, one each; 0 if it is drawn as a line. */
int effect_rows(const Setup *setup, const Effect *effect);
/* The columns that the longest of its levels takes. */
int effect_label_width(const Setup *setup, const Effect *effect);
/* The index-th effect: a line in its band, or at most `rows` levels, the best at the top, with
 * their error bars. All of the effects share one scale, so that a slight one looks slight. */
Chart *effect_chart(const Setup *setup, const Findings *findings, int index, int rows);

typedef struct {
    int selected; /* a trial's number, or 0 */
    bool ranges;  /* each result has a bar for its central 90%, not only the selected one */
    bool crowded; /* results are only dots */
} HeldOutLook;

/* Each result against its prediction from the others. */
Chart *held_out_chart(const Trust *trust, const Outcome *outcome, HeldOutLook look);
