#include "sessions/table/import/compare.h"

#include <math.h>
#include <string.h>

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

bool meets_plan(const Space *space, const Trial *read, const Trial *stored) {
    if (same_settings(space, read, stored))
        return true;
    bool same = stored->status == TRIAL_PENDING;
    for (int i = 0; same && i < space->count; i++)
        same = space->params[i].context ||
               same_number(setting_of(space, read->point, i), setting_of(space, stored->point, i));
    return same;
}

bool has_value(const Trial *trial, int outcome) {
    return !isnan(trial->values[outcome]) || trial->states[outcome] == VALUE_FAILED;
}

bool goes_by_values(const Trial *trial) {
    return trial->status == TRIAL_DONE ||
           (trial->status != TRIAL_DROPPED && memchr(trial->states, VALUE_FAILED, MAX_OUTCOMES));
}

int shared_values(const Setup *setup, const Trial *read, const Trial *stored) {
    int shared = 0;
    for (int i = 0; i < setup->outcome_count; i++) {
        if (setup->outcomes[i].formula || !has_value(read, i) || !has_value(stored, i))
            continue;
        if (!same_number(read->values[i], stored->values[i]))
            return -1;
        shared++;
    }
    return shared;
}

int shared_epochs(const Trial *read, const Trial *stored) {
    int shared = 0;
    for (int outcome = 0; outcome < (read->other_curves ? MAX_OUTCOMES : 1); outcome++) {
        OutcomeCurve a = trial_curve(read, outcome), b = trial_curve(stored, outcome);
        for (int i = 0, j = 0; i < a.count && j < b.count;) {
            CurvePoint left = a.points[i], right = b.points[j];
            if (left.epoch == right.epoch && !same_number(left.value, right.value))
                return -1;
            shared += left.epoch == right.epoch;
            i += left.epoch <= right.epoch;
            j += left.epoch >= right.epoch;
        }
    }
    return shared;
}

bool has_curves(const Trial *trial) {
    bool any = trial->curve_count;
    for (int i = 1; trial->other_curves && i < MAX_OUTCOMES; i++)
        any = any || trial->other_curves[i].count;
    return any;
}

bool fills_gaps(const Setup *setup, const Trial *read, const Trial *stored) {
    int values = 0;
    for (int i = 0; i < setup->outcome_count; i++)
        values += setup->epochs ? trial_curve(read, i).count
                                : has_value(read, i) && !has_value(stored, i);
    if (!setup->epochs)
        return values && goes_by_values(read) && goes_by_values(stored);
    int shared = shared_epochs(read, stored);
    return shared >= 0 && values > shared;
}

bool same_results(const Setup *setup, const Trial *read, const Trial *stored) {
    if (setup->epochs)
        return shared_epochs(read, stored) >= 0;
    return goes_by_values(read) && goes_by_values(stored) ? shared_values(setup, read, stored) >= 0
                                                          : read->status == stored->status;
}
