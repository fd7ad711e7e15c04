#include "core/simulation/related.h"

#include "core/simulation/demo.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

enum { RESULTS = 30, WHOLE_RUNS = 6 };
/* The deviation of a shift, as a share of a parameter's range. */
static const double SHIFT = 0.04;

typedef struct {
    const Setup *setup;
    CurveSource curves;
    double shift[MAX_PARAMS], scale, offset;
} ShiftedProblem;

static double shifted_value(void *context, const double *point, int epoch) {
    const ShiftedProblem *copy = context;
    const Space *space = &copy->setup->space;
    double moved[MAX_PARAMS], value;
    for (int i = 0; i < space->count; i++)
        moved[i] = point[i] + copy->shift[i];
    if (epoch)
        value = copy->curves.value(copy->curves.context, moved, epoch);
    else
        problem_values(copy->setup, moved, 1, &value);
    return copy->scale * value + copy->offset;
}

static void evaluate_at_random(Study *study, ShiftedProblem *copy, Random *random) {
    const Space *space = &study->setup.space;
    for (int id = 1; id <= RESULTS; id++) {
        double point[MAX_PARAMS];
        for (int i = 0; i < space->count; i++)
            point[i] = param_at(&space->params[i], random_uniform(random));
        point_conform(space, point);
        Trial *trial = study_add(study, id, point);
        trial->values[0] = shifted_value(copy, point, 0);
        trial->status = isnan(trial->values[0]) ? TRIAL_FAILED : TRIAL_DONE;
    }
}

/* By halving, which needs no model and so takes no time. */
static void sweep(Study *study, ShiftedProblem *copy) {
    Request request = {.acquisition = ACQUISITION_HALVING};
    do
        request.epochs_left = WHOLE_RUNS * study->setup.epochs - study_epochs_spent(study);
    while (request.epochs_left > 0 &&
           replay_step(study, &request, (CurveSource){shifted_value, copy}, &(Error){0}));
}

static Study *related_study(const Setup *setup, CurveSource curves, int number) {
    Random random = random_seeded(mix_bits(setup->seed + 1), number);
    ShiftedProblem copy = {.setup = setup, .curves = curves};
    copy.scale = 0.5 + 0.5 * random_uniform(&random);
    copy.offset = 5 * random_uniform(&random);
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        if (param->kind == PARAM_RANGE && !param->context)
            copy.shift[i] = SHIFT * random_normal(&random) * (param->high - param->low);
    }
    Setup own;
    setup_copy(&own, setup);
    free(own.problem);
    own.problem = NULL;
    own.noise = 0;
    own.seed = mix_bits(setup->seed) % 1000000 + number;
    Study *study = study_new(&own);
    if (setup->epochs)
        sweep(study, &copy);
    else
        evaluate_at_random(study, &copy, &random);
    return study;
}

void study_add_related(Study *study, CurveSource curves) {
    CurveDemo *demo = curves.value ? NULL : curve_demo_open(&study->setup);
    for (int i = 0; i < RELATED_STUDIES; i++) {
        int number = study->source_count ? study->sources[study->source_count - 1].number + 1 : 1;
        StudySource source = {
            .number = number,
            .name = format_text("shifted copy %d", number),
            .study = related_study(&study->setup, demo ? curve_demo_source(demo) : curves, number)};
        APPEND(study->sources, study->source_count, source);
    }
    curve_demo_free(demo);
}
