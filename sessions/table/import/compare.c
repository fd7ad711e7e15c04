#include "sessions/table/import/compare.h"

#include <math.h>

enum { LEAST_DIGITS = 6 };

bool same_number(double read, double stored) {
    if (read == stored || (isnan(read) && isnan(stored)))
        return true;
    if (!(fabs(read - stored) <= 1e-5 * fabs(stored)))
        return false;
    for (int digits = 15; digits >= (read == floor(read) ? 15 : LEAST_DIGITS); digits--)
        if (round_digits(stored, digits) == read)
            return true;
    return false;
}

double setting_of(const Space *space, const double *point, int index) {
    return param_applies(space, index, point) ? point[index] : NAN;
}

bool same_point(const Space *space, const double *read, const double *stored) {
    for (int i = 0; i < space->count; i++)
        if (!same_number(setting_of(space, read, i), setting_of(space, stored, i)))
            return false;
    return true;
}

bool same_settings(const Space *space, const Trial *read, const Trial *stored) {
    return same_point(space, read->point, stored->point) ||
           (stored->planned && same_point(space, read->point, stored->planned));
}

int shared_epochs(const Trial *read, const Trial *stored) {
    int shared = 0;
    for (int i = 0, j = 0; i < read->curve_count && j < stored->curve_count;) {
        CurvePoint left = read->curve[i], right = stored->curve[j];
        if (left.epoch == right.epoch && !same_number(left.value, right.value))
            return -1;
        shared += left.epoch == right.epoch;
        i += left.epoch <= right.epoch;
        j += left.epoch >= right.epoch;
    }
    return shared;
}

bool same_results(const Setup *setup, const Trial *read, const Trial *stored) {
    if (setup->epochs)
        return shared_epochs(read, stored) >= 0;
    bool same = read->status == stored->status;
    for (int i = 0; i < setup->outcome_count; i++)
        same = same && same_number(read->values[i], stored->values[i]);
    return same;
}
