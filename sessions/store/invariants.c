#include "sessions/store/invariants.h"

#include "core/study/problems.h"

#include <limits.h>
#include <math.h>
#include <string.h>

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
    return (param->context || param_choices(param) >= 1) &&
           param->descriptor_count <= MAX_DESCRIPTORS;
}

static bool sound_values(const Param *param) {
    if (param->kind == PARAM_RANGE)
        return sound_range(param) || (param->context && param->low < param->high && !param->step);
    if (param->count < (param->context && param->kind == PARAM_CATEGORY ? 0 : 1) ||
        param->count > MAX_LEVELS)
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

static bool sound_outcome(const Outcome *outcome) {
    return is_name(outcome->name) && (!outcome->formula || text_is_utf8(outcome->formula)) &&
           (!outcome->has_range ||
            (outcome->target <= outcome->target_end && isfinite(outcome->target_end))) &&
           (!outcome->has_limits || (outcome->least < outcome->most &&
                                     (isfinite(outcome->least) || isfinite(outcome->most)))) &&
           (!outcome->has_noise || (outcome->noise >= 0 && isfinite(outcome->noise)));
}

static const char *outcomes_flaw(const Setup *setup) {
    int objectives = setup_objectives(setup);
    if (objectives < 1 || objectives > MAX_OBJECTIVES)
        return "the number of objectives is impossible";
    for (int i = 0; i < setup->outcome_count; i++)
        if (!sound_outcome(&setup->outcomes[i]) ||
            (i >= objectives && setup->outcomes[i].goal != GOAL_BOUND))
            return "an outcome is malformed";
    if (setup->epochs && setup->outcomes[0].number > 1)
        return "the outcome that is forecast must stay an objective";
    return NULL;
}

static bool sound_hunch(const Space *space, const Hunch *hunch) {
    if (hunch->param < 0 || hunch->param >= space->count || !(hunch->low <= hunch->high))
        return false;
    const Param *param = &space->params[hunch->param];
    return is_value(param, hunch->low) && is_value(param, hunch->high);
}

const char *setup_flaw(const Setup *setup) {
    const char *flaw = outcomes_flaw(setup);
    if (flaw || (flaw = space_flaw(&setup->space)))
        return flaw;
    if (setup->epochs < 0 || setup->epochs > MAX_EPOCHS)
        return "the number of epochs is impossible";
    if (!acquisition_suits(setup->acquisition, setup->epochs) || setup->noise < 0 ||
        setup->constraint_count > MAX_CONSTRAINTS || setup->candidate_count > MAX_CANDIDATES)
        return "the setup is malformed";
    for (int i = 0; i < setup->label_count; i++)
        if (!is_name(setup->labels[i]))
            return "a label's name is malformed";
    for (int i = 0; i < setup->hunch_count; i++)
        if (!sound_hunch(&setup->space, &setup->hunches[i]))
            return "a hunch is malformed";
    if (setup->problem && !setup->epochs && !problem_check(setup, &(Error){0}))
        return "the built-in objective does not fit the parameters";
    return NULL;
}

const char *succession_flaw(const Setup *before, const Setup *after) {
    if (after->epochs != before->epochs)
        return "the epochs of a study cannot change";
    for (int i = 0; i < before->outcome_count; i++)
        if (setup_outcome_index(after, before->outcomes[i].number) < 0)
            return "an outcome cannot be removed";
    if (after->space.count < before->space.count)
        return "a parameter cannot be removed";
    for (int i = 0; i < before->space.count; i++) {
        const Param *old = &before->space.params[i], *param = &after->space.params[i];
        /* A context with no bounds takes its kind from its first value. */
        if (old->context && old->kind == PARAM_RANGE &&
            isinf(old->widened ? old->stated_low : old->low))
            continue;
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

static bool sound_curve(const Setup *setup, const Trial *trial, OutcomeCurve curve) {
    for (int i = 0, last = 0; i < curve.count; last = curve.points[i++].epoch) {
        CurvePoint at = curve.points[i];
        if (at.epoch <= last || isinf(at.value) ||
            at.epoch > (isnan(at.value) ? setup->epochs : trial->epochs_run))
            return false;
    }
    return true;
}

static bool sound_epochs(const Setup *setup, const Trial *trial) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (!sound_curve(setup, trial, trial_curve(trial, i)))
            return false;
    return trial->epochs_run >= 0 && trial->epochs_run <= setup->epochs && trial->to_epoch >= 0 &&
           trial->to_epoch <= setup->epochs && trial->epochs_spent >= 0 &&
           (setup->epochs || (trial->status != TRIAL_FROZEN && trial->status != TRIAL_DIVERGED));
}

/* Each outcome has its own state. A trial is done once it has any value; with epochs, the one that
 * is forecast has its values in the curve. */
static bool sound_results(const Setup *setup, const Trial *trial) {
    bool any = false, computed = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        double value = trial->values[i];
        int state = trial->states[i];
        if (isinf(value) || state >= VALUE_STATE_COUNT || (state == VALUE_FAILED && !isnan(value)))
            return false;
        any = any || (!isnan(value) && !setup->outcomes[i].formula);
        computed = computed || setup->outcomes[i].formula;
    }
    if (setup->epochs)
        return isnan(trial->values[0]);
    return trial->status == TRIAL_DONE ? any || computed : !any;
}

static bool is_text(const char *text) {
    return !text || text_is_utf8(text);
}

const char *trial_flaw(const Setup *setup, const Trial *trial) {
    if (trial->id < 1 || trial->id > INT_MAX / 2 || trial->status >= TRIAL_STATUS_COUNT)
        return "a trial's number or status is impossible";
    if (!sound_results(setup, trial))
        return "a trial's values do not fit its status";
    if (!sound_epochs(setup, trial))
        return "a trial's epochs are impossible";
    if (!(trial->seconds >= 0 && isfinite(trial->seconds)))
        return "a trial's duration is impossible";
    if (!is_text(trial->note) || !is_text(trial->reason) || !is_text(trial->origin))
        return "a note is not UTF-8 text";
    for (int i = 0; i < trial->label_count; i++)
        if (!is_name(trial->labels[i].name) || !is_text(trial->labels[i].text))
            return "a label is not UTF-8 text";
    const char *flaw = points_flaw(&setup->space, trial->point, 1);
    return flaw ? flaw : points_flaw(&setup->space, trial->planned, trial->planned != NULL);
}

bool setup_check_sound(const Setup *setup, const Setup *before, Error *error) {
    const char *flaw = setup_flaw(setup);
    if (!flaw)
        flaw = points_flaw(&setup->space, setup->candidates, setup->candidate_count);
    if (!flaw && before)
        flaw = succession_flaw(before, setup);
    return !flaw || fail_usage(error, "%s", flaw);
}

bool trial_check_sound(const Setup *setup, const Trial *trial, Error *error) {
    const char *flaw = trial_flaw(setup, trial);
    if (flaw)
        return fail(error, "trial %d cannot be saved: %s", trial->id, flaw);
    return !trial->note || strlen(trial->note) <= MAX_NOTE ||
           fail_usage(error, "a note can have at most %d bytes", MAX_NOTE);
}

bool checked_add_study(StudyHistory *history, int source, const char *name, const Study *study,
                       Error *error) {
    const SetupVersion *version = history_add_setup(history, source, name, &study->setup, NULL);
    if (!setup_check_sound(&version->setup, NULL, error))
        return false;
    if (study->count > MAX_TRIALS)
        return fail(error, "a study can have at most %d trials", MAX_TRIALS);
    for (int i = 0, last = 0; i < study->count; i++) {
        Trial trial = study->trials[i];
        last = trial.id = trial.id > last && trial.id <= MAX_GIVEN_NUMBER ? trial.id : last + 1;
        if (trial.status == TRIAL_PENDING && !trial.to_epoch)
            trial.to_epoch = study->setup.epochs;
        if (!trial_check_sound(&version->setup, &trial, error))
            return false;
        history_add_trial(history, version, &trial, NULL);
    }
    return true;
}
