#include "ui/report/listing.h"

#include "core/domain/results.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "ui/present/trial_table.h"
#include "ui/report/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED = 2000, DIGITS = 6 };

void listing_point(FILE *out, const Space *space, const double *point) {
    fputs("<dl>", out);
    for (int i = 0; i < space->count; i++) {
        if (isnan(point[i]))
            continue;
        html_element(out, "dt", "%s", space->params[i].name);
        html_element(out, "dd", "%s",
                     setting_text(&space->params[i], point[i], DIGITS, &(Numeral){0}));
    }
    fputs("</dl>\n", out);
}

/* The header if `index` is -1. */
static void put_row(FILE *out, const TrialTable *table, int index) {
    for (int k = 0; k < table->column_count; k++) {
        TrialColumn column = table->columns[k];
        const char *style = column.numeric                ? " class='number'"
                            : column.kind == SHOW_REMARKS ? " class='remarks'"
                            : column.kind == SHOW_NOTE    ? " class='note'"
                                                          : "";
        Phrase buffer;
        html_element(out, phrase_of("t%c%s", index < 0 ? 'h' : 'd', style).text, "%s",
                     index < 0 ? trial_table_title(table, column)
                               : trial_table_cell(table, index, column, &buffer));
    }
    fputs("</tr>\n", out);
}

void listing_trials(FILE *out, const Study *study, const bool *chosen) {
    static const TrialColumnKind KINDS[] = {SHOW_NUMBER,     SHOW_STATUS,     SHOW_OUTCOMES,
                                            SHOW_BEST_EPOCH, SHOW_EPOCHS_RUN, SHOW_PARAMS,
                                            SHOW_REMARKS,    SHOW_NOTE,       SHOW_END};
    TrialTable table = trial_table_new(study, KINDS, 0);
    int first = study->count, listed = 0, kept = 0;
    while (first && listed < MAX_LISTED)
        listed += (first--, !chosen || chosen[first]);
    if (first)
        html_element(out, "p class='soft'", "The latest %d; cairn export gives them all.", listed);
    for (int k = 0; k < table.column_count; k++) /* Empty columns are left out. */
        for (int i = first; i < study->count; i++)
            if ((!chosen || chosen[i]) &&
                *trial_table_cell(&table, i, table.columns[k], &(Phrase){0})) {
                table.columns[kept++] = table.columns[k];
                break;
            }
    table.column_count = kept;
    fputs("<div class='card scroll'><table>\n<tr>", out);
    put_row(out, &table, -1);
    for (int i = first; i < study->count; i++)
        if (!chosen || chosen[i]) {
            bool best = table.flags[i].leading && setup_objectives(&study->setup) == 1;
            fputs(best                        ? "<tr class='best'>"
                  : study->trials[i].excluded ? "<tr class='excluded'>"
                                              : "<tr>",
                  out);
            put_row(out, &table, i);
        }
    fputs("</table></div>\n", out);
    trial_table_free(&table);
}

static void put_entry(FILE *out, const char *name, char *text) {
    html_element(out, "dt", "%s", name);
    html_take(out, "dd", text);
}

void listing_setup(FILE *out, const Setup *setup) {
    fputs("<div class='card'><dl>", out);
    for (const Param *param = setup->space.params; param < setup->space.params + setup->space.count;
         param++) {
        char *spec = spec_write(param);
        put_entry(out, param->name,
                  format_text("%s%s%s", spec + strlen(param->name) + 1,
                              param->when_count ? ", depending on " : "",
                              param->when_count ? setup->space.params[param->parent].name : ""));
        free(spec);
    }
    for (int i = 0; i < setup->constraint_count; i++)
        put_entry(out, "constraint", duplicate_text(setup->constraints[i]));
    for (const Outcome *outcome = setup->outcomes; outcome < setup->outcomes + setup->outcome_count;
         outcome++) {
        if (isfinite(outcome->low))
            put_entry(out, outcome->name,
                      format_text("at least %s", number_exact(outcome->low).text));
        if (isfinite(outcome->high))
            put_entry(out, outcome->name,
                      format_text("at most %s", number_exact(outcome->high).text));
    }
    if (setup->candidate_count)
        put_entry(out, "candidates", format_text("%d", setup->candidate_count));
    if (setup->epochs)
        put_entry(out, "epochs", format_text("%d", setup->epochs));
    put_entry(out, "acquisition", duplicate_text(acquisition_name(setup->acquisition)));
    put_entry(out, "seed", format_text("%llu", (unsigned long long)setup->seed));
    fputs("</dl></div>\n", out);
}
