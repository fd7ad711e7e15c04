#include "ui/present/shared_model.h"

#include <stdlib.h>

SharedModel *model_hold(SharedModel *model) {
    if (model)
        model->holders++;
    return model;
}

void model_release(SharedModel *model) {
    if (!model || --model->holders)
        return;
    model_free(model->fitted);
    study_free(model->study);
    free(model->weights);
    free(model);
}

bool model_ready(const SharedModel *model, int outcome) {
    return model && model->snapshot && outcome < model->study->setup.outcome_count &&
           !model->study->setup.outcomes[outcome].formula &&
           !snapshot_unready(model->snapshot, outcome);
}

bool model_suits(const SharedModel *model, const Study *study) {
    const Space *was = &model->study->setup.space, *is = &study->setup.space;
    bool same =
        was->count == is->count && model->study->setup.outcome_count == study->setup.outcome_count;
    for (int i = 0; same && i < study->setup.outcome_count; i++) {
        const Outcome *a = &model->study->setup.outcomes[i], *b = &study->setup.outcomes[i];
        same = a->number == b->number && !a->formula == !b->formula;
    }
    for (int i = 0; same && i < is->count; i++) {
        const Param *a = &was->params[i], *b = &is->params[i];
        same = a->kind == b->kind && a->count == b->count && a->log == b->log &&
               a->context == b->context &&
               (a->kind == PARAM_CATEGORY || (a->low == b->low && a->high == b->high)) &&
               param_choices(a) == param_choices(b);
    }
    return same;
}
