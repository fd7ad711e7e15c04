#include "ui/present/setup_lines.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "ui/present/wording.h"

#include <stdlib.h>

static void param_lines(const Space *space, const Param *param, SetupLine *add, void *context) {
    char *spec = spec_write(param);
    add(context, "parameter", spec);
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

void setup_lines(const Setup *setup, SetupLine *add, void *context) {
    for (int i = 0; i < setup->outcome_count; i++)
        add(context, "outcome", outcome_phrase(&setup->outcomes[i]).text);
    for (int i = 0; i < setup->space.count; i++)
        param_lines(&setup->space, &setup->space.params[i], add, context);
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
