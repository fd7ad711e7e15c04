/* Raw metrics, of any size and sign, as the DA-PFN takes them: in [0, 1], higher is better.
 *
 * The map is a straight line from an ordinary first value up to the best, so forecasts keep their
 * shape. Below that it flattens towards 0, so that a run that blows up cannot crush the rest. */
#pragma once

#include "core/study/study.h"

typedef struct {
    double sign;   /* -1 when minimising */
    double knee;   /* the merit where the line starts */
    double unit;   /* the merit that one unit along the line stands for */
    double limit;  /* the merit that cannot be passed; may be infinite */
    double floor;  /* the merit that none can fall below; may be infinite */
    double power;  /* below 1 where the line is bent to magnify values near the limit */
    double lowest; /* forecasts are shown no lower than this place */
} MetricScale;

/* False if no trial that is not excluded has a value. */
bool scale_fit(const Study *study, MetricScale *scale);

double scale_to_unit(const MetricScale *scale, double value);
double scale_from_unit(const MetricScale *scale, double place);
/* Whether the value is so bad that the map has all but flattened it. */
bool scale_is_blown_up(const MetricScale *scale, double value);
