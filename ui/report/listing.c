#include "ui/report/listing.h"

#include "ui/present/setup_lines.h"
#include "ui/present/trial_table.h"
#include "ui/report/html.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LISTED = 2000, DIGITS = 6 };

static void put_entry(void *out, const char *title, const char *text) {
    html_element(out, "dt", "%s", title);
    html_element(out, "dd", "%s", text);
}

static void put_point(FILE *out, const Space *space, const double *point) {
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (!isnan(point[i]))
            put_entry(out, param->name,
                      phrase_of(param->context ? "%s (context)" : "%s",
                                setting_text(param, point[i], DIGITS, &(Numeral){0}))
                          .text);
    }
}

/* The outcomes are set apart from the settings. */
static void put_value(FILE *out, const char *name, const char *text) {
    html_element(out, "dt class='outcome'", "%s", name);
    html_element(out, "dd", "%s", text);
}

void listing_trial(FILE *out, const Setup *setup, const Trial *trial, int but) {
    fputs("<dl>", out);
    put_point(out, &setup->space, trial->point);
    for (int i = 0; i < setup->outcome_count; i++) {
        double value = trial_result(setup, trial, i, NULL);
        if (i != but)
            put_value(out, setup->outcomes[i].name,
                      isnan(value) ? missing_text(setup, trial, i) : value_numeral(value).text);
    }
    for (int i = 0; i < trial->label_count; i++)
        put_entry(out, trial->labels[i].name, trial->labels[i].text);
    fputs("</dl>\n", out);
}

void listing_prediction(FILE *out, const Setup *setup, const BestPredicted *best, int but) {
    fputs("<dl>", out);
    put_point(out, &setup->space, best->point);
    for (int i = 0; i < setup->outcome_count; i++)
        if (i != but && !isnan(best->outcomes[i].mean))
            put_value(out, setup->outcomes[i].name,
                      prediction_phrase(&setup->outcomes[i], &best->outcomes[i]).text);
    fputs("</dl>\n", out);
}

void listing_awaited(FILE *out, const Study *study) {
    fputs("<dl>", out);
    for (int i = 0; i < study->setup.outcome_count; i++) {
        Phrase trials = outcome_awaited_phrase(study, i);
        if (*trials.text)
            put_entry(out, study->setup.outcomes[i].name, trials.text);
    }
    fputs("</dl>\n", out);
}

/* Under a column's name, where the name alone does not tell. */
static const char *role_of(const Setup *setup, TrialColumn column) {
    if (column.kind == SHOW_OUTCOMES)
        return setup->outcomes[column.index].formula                ? "computed"
               : outcome_is_tracked(&setup->outcomes[column.index]) ? "tracked"
                                                                    : NULL;
    return column.kind == SHOW_LABELS                                                ? "label"
           : column.kind == SHOW_PARAMS && setup->space.params[column.index].context ? "context"
                                                                                     : NULL;
}

/* The header if `index` is -1. */
static void put_row(FILE *out, const TrialTable *table, int index) {
    for (int k = 0; k < table->column_count; k++) {
        TrialColumn column = table->columns[k];
        const char *style = column.numeric                ? " class='number'"
                            : column.kind == SHOW_REMARKS ? " class='remarks'"
                            : column.kind == SHOW_NOTE    ? " class='note'"
                                                          : "";
        bool missing = index >= 0 && column.kind == SHOW_OUTCOMES &&
                       isnan(trial_result(&table->study->setup, &table->study->trials[index],
                                          column.index, NULL));
        const char *role = index < 0 ? role_of(&table->study->setup, column) : NULL;
        if (role)
            fprintf(out, "<th%s><small>%s</small>", style, role);
        else
            fprintf(out, "<t%c%s>", index < 0 ? 'h' : 'd',
                    missing ? " class='number soft'" : style);
        markup_text(out, index < 0 ? trial_table_title(table, column)
                                   : trial_table_cell(table, index, column, &(Phrase){0}));
        fputs(index < 0 ? "</th>" : "</td>", out);
    }
    fputs("</tr>\n", out);
}

/* Of very many, the best and the latest, and then as many of those that have a flag. */
static bool *choose_rows(FILE *out, const TrialTable *table, const bool *chosen) {
    bool *listed = allocate(table->study->count, sizeof *listed);
    int count = 0, left_out = 0;
    for (int i = table->study->count - 1; i >= 0; i--) {
        const TrialFlags *flags = &table->flags[i];
        if (chosen && !chosen[i])
            continue;
        listed[i] = count < MAX_LISTED || (flags->leading && !chosen) || flags->beats_best ||
                    flags->promising ||
                    (count < 2 * MAX_LISTED && *flags_phrase(&table->study->setup, flags).text);
        count += listed[i];
        left_out += !listed[i];
    }
    if (left_out)
        html_element(out, "p class='soft'",
                     "The latest %d, and earlier ones that lead or have a flag; cairn list gives "
                     "the other %d.",
                     MAX_LISTED, left_out);
    return listed;
}

void listing_trials(FILE *out, const Study *study, const bool *chosen) {
    static const TrialColumnKind KINDS[] = {
        SHOW_NUMBER,  SHOW_STATUS, SHOW_OUTCOMES, SHOW_BEST_EPOCH, SHOW_EPOCHS_RUN, SHOW_SECONDS,
        SHOW_REMARKS, SHOW_PARAMS, SHOW_LABELS,   SHOW_NOTE,       SHOW_END};
    TrialTable table = trial_table_new(study, KINDS, 0);
    bool *listed = choose_rows(out, &table, chosen);
    int kept = 0;
    for (int k = 0; k < table.column_count; k++) /* Empty columns are left out. */
        for (int i = 0; i < study->count; i++)
            if (listed[i] && *trial_table_cell(&table, i, table.columns[k], &(Phrase){0})) {
                table.columns[kept++] = table.columns[k];
                break;
            }
    table.column_count = kept;
    fputs("<div class='card scroll'><table>\n<tr>", out);
    put_row(out, &table, -1);
    for (int i = 0; i < study->count; i++)
        if (listed[i]) {
            bool best = table.flags[i].leading && setup_objectives(&study->setup) == 1;
            fputs(best                        ? "<tr class='best'>"
                  : study->trials[i].excluded ? "<tr class='excluded'>"
                                              : "<tr>",
                  out);
            put_row(out, &table, i);
        }
    fputs("</table></div>\n", out);
    free(listed);
    trial_table_free(&table);
}

void listing_setup(FILE *out, const Setup *setup) {
    fputs("<div class='card'><dl>", out);
    setup_lines(setup, put_entry, out);
    fputs("</dl></div>\n", out);
}
