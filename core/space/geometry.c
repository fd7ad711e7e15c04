#include "core/space/geometry.h"

#include "models/support/stats.h"

#include <math.h>

bool param_can_be_zero(const Param *param) {
    return param->kind != PARAM_CATEGORY && !param->context && param_snap(param, 0) == 0;
}

double param_beside(const Param *param, double value, int direction, double share) {
    if (param->kind == PARAM_ORDERED) {
        int index = 0;
        while (index < param->count - 1 && param->numbers[index] < value)
            index++;
        return param->numbers[clamp_int(index + direction, 0, param->count - 1)];
    }
    if (param->step)
        return param_snap(param, value + direction * param->step);
    return param_snap(param,
                      param_from_unit(param, param_to_unit(param, value) + direction * share));
}

void point_put_in_context(const Space *space, double *point) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].context) {
            point[i] = space->params[i].now;
            point_conform(space, point);
        }
}

double point_squared_distance(const Space *space, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (a[i] != b[i] && !isnan(a[i]) && !isnan(b[i]))
            sum += param->kind == PARAM_CATEGORY
                       ? 1
                       : square(param_to_unit(param, a[i]) - param_to_unit(param, b[i]));
    }
    return sum;
}
