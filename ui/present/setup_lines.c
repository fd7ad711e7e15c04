#include "ui/present/setup_lines.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "ui/present/wording.h"

#include <stdlib.h>

static void param_lines(const Space *space, const Param *param, SetupLine *add, void *context) {
    char *spec = spec_write(param);
    add(context, param->context ? "context" : "parameter", spec);
    free(spec);
    for (int i = 0; i < param->when_count; i++) {
        const Param *parent = &space->params[param->parent];
        add(context, "",
            phrase_of("  %s %s=%s", i ? "or" : "if", parent->name,
                      param_write(parent, param->when[i], &(Numeral){0}))
                .text);
    }
    if (param->descriptor_count)
        add(context, "", phrase_of("  with %d descriptors", param->descriptor_count).text);
    for (int i = 0; param->descriptor_count && i < param->count; i++)
        if (!param->levels[i].descriptors && !param->levels[i].retired)
            add(context, "",
                phrase_of("  none for %s, which is taken as average", param->levels[i].label).text);
}

static void outcome_lines(const Outcome *outcome, SetupLine *add, void *context) {
    add(context, "outcome", outcome_phrase(outcome).text);
    if (outcome->formula) {
        char *text = format_text("  computed as %s", outcome->formula);
        add(context, "", text);
        free(text);
    }
    if (outcome->has_limits)
        add(context, "",
            phrase_of("  physically %s", range_phrase(outcome->least, outcome->most).text).text);
    if (outcome->has_noise)
        add(context, "",
            phrase_of(outcome->noise ? "  measured with a noise of %s" : "  measured exactly",
                      number_exact(outcome->noise).text)
                .text);
}

void setup_lines(const Setup *setup, SetupLine *add, void *context) {
    for (int i = 0; i < setup->outcome_count; i++)
        outcome_lines(&setup->outcomes[i], add, context);
    for (int i = 0; i < setup->space.count; i++)
        param_lines(&setup->space, &setup->space.params[i], add, context);
    for (int i = 0; i < setup->label_count; i++)
        add(context, "label", setup->labels[i]);
    for (int i = 0; i < setup->hunch_count; i++)
        add(context, "hunch", hunch_phrase(&setup->space, &setup->hunches[i]).text);
    for (int i = 0; i < setup->constraint_count; i++) {
        char *text = format_text("%d: %s", i + 1, setup->constraints[i]);
        add(context, "constraint", text);
        free(text);
    }
    if (setup->candidate_count)
        add(context, "candidates", number_exact(setup->candidate_count).text);
    if (setup->epochs)
        add(context, "epochs",
            phrase_of("%d, judged by the %s", setup->epochs, setup->last_epoch ? "last" : "best")
                .text);
    if (setup->problem)
        add(context, "built in",
            phrase_of("%s, with noise %s", setup->problem, number_exact(setup->noise).text).text);
    add(context, "acquisition", acquisition_name(setup->acquisition));
    add(context, "seed", phrase_of("%llu", (unsigned long long)setup->seed).text);
}
