#include "core/domain/hunch.h"

#include "core/domain/results.h"
#include "models/support/stats.h"

#include <math.h>

/* Each hunch that is missed takes this from a score's logarithm, halving every HALF_LIFE results.
 * πBO's 1 / results fades too slowly: a wrong hunch still costs much after 40. */
static const double STRENGTH = 4, HALF_LIFE = 5;
/* How far beyond a range the favour reaches, on the unit axis. */
static const double MARGIN = 0.1;

static double miss_one(const Param *param, const Hunch *hunch, double value) {
    if (isnan(value) || param->kind == PARAM_CATEGORY)
        return value != hunch->low;
    /* A hunch between two steps, or beyond the range, stands for the nearest that can be run. */
    double nearest = clamp(value, hunch->low, hunch->high);
    if (nearest == value || param_snap(param, nearest) == value)
        return 0;
    double distance =
        param_to_unit(param, value) - param_to_unit(param, param_snap(param, nearest));
    return 1 - exp(-square(distance / MARGIN) / 2);
}

double hunch_miss(const Setup *setup, const double *point) {
    const Hunch *end = setup->hunches + setup->hunch_count;
    double misses[MAX_PARAMS], sum = 0;
    for (const Hunch *hunch = setup->hunches; hunch != end; hunch++)
        misses[hunch->param] = 1;
    for (const Hunch *hunch = setup->hunches; hunch != end; hunch++) {
        int i = hunch->param;
        misses[i] = fmin(misses[i], miss_one(&setup->space.params[i], hunch, point[i]));
    }
    for (const Hunch *hunch = setup->hunches; hunch != end; hunch++) {
        sum += misses[hunch->param];
        misses[hunch->param] = 0;
    }
    return sum;
}

static double penalty_after(int results) {
    return STRENGTH * exp2(-results / HALF_LIFE);
}

double hunch_weight(const Setup *setup, const double *point, int results) {
    return setup->hunch_count ? exp(-penalty_after(results) * hunch_miss(setup, point)) : 1;
}

double hunch_strength(int results) {
    return 1 - exp(-penalty_after(results));
}

/* Each such point takes the place of an even one. If the hunch is wrong, that makes it likelier
 * that the search settles on a lesser optimum, which no later fading undoes. */
bool hunch_stands(const Study *study) {
    enum { FEWEST_COMPARED = 5 };
    /* A curve's first epochs are no verdict. */
    if (!study->setup.hunch_count || study->setup.epochs)
        return true;
    bool judged = false, leads = false;
    for (int k = 0; k < setup_objectives(&study->setup); k++) {
        const Trial *best = study_best(study, k);
        judged |= best != NULL;
        leads |= best && !hunch_miss(&study->setup, best->point);
    }
    int results =
        study->count - study_count(study, TRIAL_PENDING) - study_count(study, TRIAL_DROPPED);
    return !judged || (leads && results >= FEWEST_COMPARED);
}

/* Those at 0, 2, 5, 9, 14 and so on, so that a whole plate is not staked on a hunch. */
bool hunch_leads_start(const Setup *setup, int sequence) {
    int place = 0;
    for (int gap = 2; place < sequence; gap++)
        place += gap;
    return setup->hunch_count && place == sequence;
}

double hunch_value_at(const Setup *setup, int index, double unit) {
    const Param *param = &setup->space.params[index];
    int count = 0;
    for (int i = 0; i < setup->hunch_count; i++)
        count += setup->hunches[i].param == index;
    double rank, within = modf(unit * count, &rank);
    for (int i = 0; i < setup->hunch_count; i++) {
        const Hunch *hunch = &setup->hunches[i];
        if (hunch->param != index || rank-- > 0)
            continue;
        if (param->kind == PARAM_CATEGORY)
            return param_contains(param, hunch->low) ? hunch->low : NAN;
        double low = param_to_unit(param, clamp(hunch->low, param->low, param->high));
        double high = param_to_unit(param, clamp(hunch->high, param->low, param->high));
        return param_snap(param, param_from_unit(param, low + within * (high - low)));
    }
    return NAN;
}
