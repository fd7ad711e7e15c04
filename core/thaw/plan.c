#include "core/thaw/plan.h"

#include "core/domain/results.h"
#include "core/simulation/replay.h"
#include "core/thaw/fresh.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OPENING_RUNS = 8, SCATTERED = 128, NEARBY = 128, CENTRES = 4 };

/* A plan while it is being made. */
typedef struct {
    Plan *plan;
    const double *fixed;
    Domain *domain;
    FreshPoints fresh;
    int points_used, tokens_used;
} Draft;

static const Rule *rule_for(const Setup *setup, const Request *request) {
    switch (request->acquisition ?: setup->acquisition) {
    case ACQUISITION_DC_MFPI:
        return &RULE_DC_MFPI;
    case ACQUISITION_MFPI_RANDOM:
        return &RULE_MFPI_RANDOM;
    case ACQUISITION_HALVING:
        return &RULE_HALVING;
    case ACQUISITION_RANDOM:
        return &RULE_RANDOM;
    default:
        return &RULE_AUTO;
    }
}

static bool can_thaw(const Draft *draft, const Trial *trial) {
    const Setup *setup = &draft->plan->aim.study->setup;
    if (trial->status != TRIAL_FROZEN || trial->excluded || trial->epochs_run >= setup->epochs ||
        !timeline_reach(&draft->plan->aim.timeline, trial->epochs_run))
        return false;
    for (int i = 0; draft->fixed && i < setup->space.count; i++)
        if (!isnan(draft->fixed[i]) && !isnan(trial->point[i]) &&
            trial->point[i] != draft->fixed[i])
            return false;
    return !trial_outside(setup, trial) && domain_permits(draft->domain, trial->point);
}

static void add_run(Plan *plan, OptionKind kind, const Trial *trial, const CurveToken *token) {
    Choice option = {kind, trial, trial->point, token, .score = 1, .steps = 1};
    APPEND(plan->options, plan->count, option);
}

/* Where the model holds only some runs, those; or, if none of them can be thawed, some others. */
static void add_modelled_runs(Draft *draft) {
    Plan *plan = draft->plan;
    const Study *study = plan->aim.study;
    const Trial *runs[MODEL_RUNS];
    int count = 0;
    for (int i = 0; i < plan->model->count; i++)
        if (plan->model->trials[i]->curve_count && can_thaw(draft, plan->model->trials[i]))
            runs[count++] = plan->model->trials[i];
    for (int i = count ? 0 : study->count; i-- > 0 && count < MODEL_RUNS;)
        if (study->trials[i].curve_count && can_thaw(draft, &study->trials[i]))
            runs[count++] = &study->trials[i];
    thaw_model_read_trials(plan->model, runs, count, plan->tokens);
    for (int i = 0; i < count; i++)
        add_run(plan, OPTION_RANKED, runs[i], &plan->tokens[i]);
    draft->tokens_used = count;
}

static double *next_points(const Draft *draft) {
    return draft->plan->points + (long)draft->points_used * draft->fresh.taken.width;
}

/* Makes options of the points that were just written at next_points(). */
static void add_points(Draft *draft, OptionKind kind, int count) {
    Plan *plan = draft->plan;
    const double *points = next_points(draft);
    CurveToken *tokens = plan->tokens + draft->tokens_used;
    bool read = kind == OPTION_RANKED && plan->rule->forecasts;
    if (read) {
        thaw_model_read_points(plan->model, points, count, tokens);
        draft->tokens_used += count;
    }
    for (int i = 0; i < count; i++) {
        Choice option = {kind,
                         NULL,
                         points + (long)i * draft->fresh.taken.width,
                         read ? &tokens[i] : NULL,
                         .score = 1,
                         .steps = 1};
        APPEND(plan->options, plan->count, option);
    }
    draft->points_used += count;
}

static void judge_from(Plan *plan, int first) {
    if (plan->count > first)
        plan->rule->judge(&plan->aim, plan->options + first, plan->count - first);
}

static void sort_options(Plan *plan, int first) {
    int count = plan->count - first, *order = allocate(count, sizeof *order);
    Choice *options = duplicate(plan->options + first, count, sizeof *options);
    double *keys = allocate(count, sizeof *keys);
    for (int i = 0; i < count; i++)
        keys[i] = options[i].score;
    order_descending(keys, count, order);
    for (int i = 0; i < count; i++)
        plan->options[first + i] = options[order[i]];
    free(order);
    free(options);
    free(keys);
}

/* The best results so far, and the best of the new options, which are sorted. */
static int find_centres(const Plan *plan, int first, const double **centres) {
    int count = 0, runs = 0, fresh = 0;
    const Trial *best = study_best(plan->aim.study, 0);
    if (best)
        centres[count++] = best->point;
    for (const Choice *option = plan->options + first; option < plan->options + plan->count;
         option++)
        if (option->trial ? ++runs < CENTRES : fresh++ < CENTRES)
            centres[count++] = option->point;
    return count;
}

/* Scattered new points first, then more near whatever looks good. */
static void rank_by_forecast(Draft *draft) {
    Plan *plan = draft->plan;
    int first = plan->count;
    add_modelled_runs(draft);
    add_points(draft, OPTION_RANKED,
               fresh_anywhere(&draft->fresh, max_int(SCATTERED, plan->batch), next_points(draft)));
    judge_from(plan, first);
    sort_options(plan, first);
    const double *centres[2 * CENTRES];
    int count = find_centres(plan, first, centres), judged = plan->count;
    add_points(draft, OPTION_RANKED,
               fresh_near(&draft->fresh, plan->model, centres, count, NEARBY, next_points(draft)));
    judge_from(plan, judged);
}

static void rank_plainly(Draft *draft) {
    Plan *plan = draft->plan;
    const Study *study = plan->aim.study;
    int first = plan->count;
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].curve_count && can_thaw(draft, &study->trials[i]))
            add_run(plan, OPTION_RANKED, &study->trials[i], NULL);
    add_points(draft, OPTION_RANKED,
               fresh_anywhere(&draft->fresh, plan->batch, next_points(draft)));
    judge_from(plan, first);
}

/* A new point would tell little that one about to be tried nearby will not. */
static void discount_near(Plan *plan, int first, const double *point) {
    const ThawModel *model = plan->model;
    ScratchMark mark = scratch_mark();
    float *centre = scratch(model->encoding->width, sizeof *centre);
    float *x = scratch(model->encoding->width, sizeof *x);
    thaw_model_encode(model, point, 1, centre);
    for (Choice *option = plan->options + first; option < plan->options + plan->count; option++)
        if (!option->trial) {
            thaw_model_encode(model, option->point, 1, x);
            option->score *= 1 - 0.9 * exp(-thaw_model_distance(model, centre, x) / square(0.12));
        }
    scratch_release(mark);
}

/* Sorts the options from `first` on, with those of the batch chosen one after another. */
static void spread_batch(Plan *plan, int first) {
    const Study *study = plan->aim.study;
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].status == TRIAL_PENDING && !study->trials[i].curve_count)
            discount_near(plan, first, study->trials[i].point);
    sort_options(plan, first);
    for (int i = first; i + 1 < min_int(plan->batch, plan->count); i++)
        if (!plan->options[i].trial) {
            discount_near(plan, i + 1, plan->options[i].point);
            sort_options(plan, i + 1);
        }
}

/* The first few runs are spread evenly, but take no more than a quarter of a small budget. */
static int openings_due(const Plan *plan) {
    const Aim *aim = &plan->aim;
    if (!plan->model)
        return plan->batch;
    int runs = OPENING_RUNS;
    if (aim->epochs_left) {
        long budget = (long)aim->epochs_left + study_epochs_spent(aim->study);
        runs = (int)fmin(runs, budget / 4.0 / timeline_stop(&aim->timeline, NULL, 1));
    }
    return clamp_int(runs - aim->study->count, 0, plan->batch);
}

static void gather(Draft *draft) {
    Plan *plan = draft->plan;
    const Study *study = plan->aim.study;
    for (int i = 0; i < study->count; i++)
        if (!study->trials[i].curve_count && can_thaw(draft, &study->trials[i]))
            add_run(plan, OPTION_SILENT, &study->trials[i], NULL);
    if (!plan->rule->forecasts) {
        int first = plan->count;
        rank_plainly(draft);
        sort_options(plan, first);
        return;
    }
    add_points(draft, OPTION_OPENING,
               fresh_sobol(&draft->fresh, study->count, openings_due(plan), next_points(draft)));
    if (plan->model) {
        int first = plan->count;
        rank_by_forecast(draft);
        spread_batch(plan, first);
    }
}

static void settle_aim(Plan *plan, bool modelled, Random *random) {
    if (modelled || plan->rule->forecasts)
        plan->model = thaw_model_fit(plan->aim.study, &plan->aim.timeline);
    plan->aim.model = plan->model;
    if (!plan->model)
        return;
    plan->aim.threshold = plan->model->best;
    if (plan->rule->aim)
        plan->rule->aim(&plan->aim, random);
}

Plan *plan_new(const Study *study, const Request *request, bool modelled, Error *error) {
    Domain *domain = domain_new(&study->setup, request->fixed, error);
    if (!domain)
        return NULL;
    Plan *plan = allocate(1, sizeof *plan);
    plan->rule = rule_for(&study->setup, request);
    plan->aim = (Aim){study, NULL, timeline_of(study, request), max_int(request->epochs_left, 0)};
    plan->batch = clamp_int(request->count, 1, MAX_BATCH);
    int room = 2 * plan->batch + SCATTERED + NEARBY;
    plan->points = allocate((size_t)room * study->setup.space.count, sizeof *plan->points);
    plan->tokens = allocate(room + MODEL_RUNS, sizeof *plan->tokens);

    Random random =
        random_seeded(study->setup.seed, (uint64_t)study->stint_count << 32 | study->count);
    settle_aim(plan, modelled, &random);
    Draft draft = {plan, request->fixed, domain, fresh_open(study, domain, &random)};
    bool cancelled = request->cancel && *request->cancel;
    if (!cancelled)
        gather(&draft);
    fresh_close(&draft.fresh);
    domain_free(domain);
    if (!cancelled)
        return plan;
    plan_free(plan);
    error_set(error, STATUS_FAILED, "cancelled");
    return NULL;
}

void plan_free(Plan *plan) {
    if (!plan)
        return;
    thaw_model_free(plan->model);
    free(plan->options);
    free(plan->points);
    free(plan->tokens);
    free(plan);
}

int plan_stop(const Plan *plan, const Choice *option) {
    return timeline_stop(&plan->aim.timeline, option->trial, option->steps);
}
