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

void listing_point(FILE *out, const Space *space, const double *point) {
    fputs("<dl>", out);
    for (int i = 0; i < space->count; i++)
        if (!isnan(point[i]))
            put_entry(out, space->params[i].name,
                      setting_text(&space->params[i], point[i], DIGITS, &(Numeral){0}));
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

/* Of very many, the best and the latest, and then as many of those that have a flag. */
static bool *choose_rows(FILE *out, const TrialTable *table, const bool *chosen) {
    bool *listed = allocate(table->study->count, sizeof *listed);
    int count = 0, left_out = 0;
    for (int i = table->study->count - 1; i >= 0; i--) {
        const TrialFlags *flags = &table->flags[i];
        if (chosen && !chosen[i])
            continue;
        listed[i] = count < MAX_LISTED || (flags->leading && !chosen) || flags->beats_best ||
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
        SHOW_NUMBER,  SHOW_STATUS, SHOW_OUTCOMES, SHOW_BEST_EPOCH, SHOW_EPOCHS_RUN,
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
