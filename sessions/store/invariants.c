#include "sessions/store/invariants.h"

#include "core/study/problems.h"

#include <limits.h>
#include <math.h>

static bool is_name(const char *text) {
    return text && name_check(text, "", &(Error){0});
}

static bool is_value(const Param *param, double value) {
    if (param->kind != PARAM_CATEGORY)
        return !isinf(value);
    return isnan(value) || (value >= 0 && value < param->count && value == floor(value));
}

static bool sound_range(const Param *param) {
    double span = param->high - param->low;
    return span >= 0 && isfinite(span) && (!param->log || param->low > 0) && param->step >= 0 &&
           (!param->step || span / param->step < 0x1p53);
}

static bool sound_numbers(const Param *param) {
    for (int i = 1; i < param->count; i++)
        if (!(param->numbers[i] > param->numbers[i - 1]))
            return false;
    return param->low == param->numbers[0] && param->high == param->numbers[param->count - 1];
}

static bool sound_levels(const Param *param) {
    for (int i = 0; i < param->count; i++)
        if (!is_name(param->levels[i].label))
            return false;
    return param_choices(param) >= 1 && param->descriptor_count <= MAX_DESCRIPTORS;
}

static bool sound_values(const Param *param) {
    if (param->kind == PARAM_RANGE)
        return sound_range(param);
    if (param->count < 1 || param->count > MAX_LEVELS)
        return false;
    return param->kind == PARAM_CATEGORY ? sound_levels(param)
                                         : sound_range(param) && sound_numbers(param);
}

/* The chain of parents stays in the space, and ends. */
static bool sound_condition(const Space *space, const Param *param) {
    for (int depth = 0; param->when_count; depth++) {
        if (depth == space->count || param->parent < 0 || param->parent >= space->count)
            return false;
        const Param *parent = &space->params[param->parent];
        for (int i = 0; i < param->when_count; i++)
            if (!is_value(parent, param->when[i]))
                return false;
        param = parent;
    }
    return true;
}

static const char *space_flaw(const Space *space) {
    if (space->count < 1 || space->count > MAX_PARAMS)
        return "the number of parameters is impossible";
    for (const Param *param = space->params; param < space->params + space->count; param++) {
        if (!is_name(param->name) || !sound_values(param) || !is_value(param, param->backfill))
            return "a parameter is malformed";
        if (!sound_condition(space, param))
            return "a parameter's condition is malformed";
    }
    return NULL;
}

const char *setup_flaw(const Setup *setup) {
    int objectives = setup_objectives(setup);
    if (objectives < 1 || objectives > MAX_OBJECTIVES)
        return "the number of objectives is impossible";
    for (int i = 0; i < setup->outcome_count; i++)
        if (!is_name(setup->outcomes[i].name) ||
            (i >= objectives && setup->outcomes[i].goal != GOAL_BOUND))
            return "an outcome is malformed";
    if (setup->epochs < 0 || setup->epochs > MAX_EPOCHS ||
        (setup->epochs && setup->outcome_count > 1))
        return "the number of epochs is impossible";
    if (!acquisition_suits(setup->acquisition, setup->epochs) || setup->noise < 0 ||
        setup->constraint_count > MAX_CONSTRAINTS || setup->candidate_count > MAX_CANDIDATES)
        return "the setup is malformed";
    const char *flaw = space_flaw(&setup->space);
    if (!flaw && setup->problem && !setup->epochs && !problem_check(setup, &(Error){0}))
        return "the built-in objective does not fit the parameters";
    return flaw ? flaw : points_flaw(&setup->space, setup->candidates, setup->candidate_count);
}

const char *succession_flaw(const Setup *before, const Setup *after) {
    if (after->outcome_count != before->outcome_count || after->epochs != before->epochs)
        return "the outcomes and epochs of a study cannot change";
    if (after->space.count < before->space.count)
        return "a parameter cannot be removed";
    for (int i = 0; i < before->space.count; i++) {
        const Param *old = &before->space.params[i], *param = &after->space.params[i];
        if ((old->kind == PARAM_CATEGORY) != (param->kind == PARAM_CATEGORY) ||
            (old->kind == PARAM_CATEGORY && param->count < old->count))
            return "a level cannot be removed";
    }
    return NULL;
}

const char *points_flaw(const Space *space, const double *points, int count) {
    for (int row = 0; row < count; row++)
        for (int i = 0; i < space->count; i++)
            if (!is_value(&space->params[i], *points++))
                return "a setting is impossible";
    return NULL;
}

static bool sound_epochs(const Setup *setup, const Trial *trial) {
    for (int i = 0, last = 0; i < trial->curve_count; last = trial->curve[i++].epoch) {
        CurvePoint at = trial->curve[i];
        if (at.epoch <= last || isinf(at.value) ||
            at.epoch > (isnan(at.value) ? setup->epochs : trial->epochs_run))
            return false;
    }
    return trial->epochs_run >= 0 && trial->epochs_run <= setup->epochs && trial->to_epoch >= 0 &&
           trial->to_epoch <= setup->epochs && trial->epochs_spent >= 0 &&
           (setup->epochs || (trial->status != TRIAL_FROZEN && trial->status != TRIAL_DIVERGED));
}

const char *trial_flaw(const Setup *setup, const Trial *trial) {
    if (trial->id < 1 || trial->id > INT_MAX / 2 || trial->status >= TRIAL_STATUS_COUNT)
        return "a trial's number or status is impossible";
    for (int i = 0; i < setup->outcome_count; i++)
        if (trial->status == TRIAL_DONE && !setup->epochs ? !isfinite(trial->values[i])
                                                          : !isnan(trial->values[i]))
            return "a trial's values do not fit its status";
    if (!sound_epochs(setup, trial))
        return "a trial's epochs are impossible";
    if ((trial->note && !text_is_utf8(trial->note)) ||
        (trial->reason && !text_is_utf8(trial->reason)))
        return "a note is not UTF-8 text";
    const char *flaw = points_flaw(&setup->space, trial->point, 1);
    return flaw ? flaw : points_flaw(&setup->space, trial->planned, trial->planned != NULL);
}
