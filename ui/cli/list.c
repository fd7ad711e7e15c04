/* `cairn list` and `cairn status`: the trials as a table for people. Scripts use `export`. */
#include "models/support/memory.h"
#include "sessions/store/leases.h"
#include "ui/cli/study.h"
#include "ui/present/findings.h"
#include "ui/present/run_words.h"
#include "ui/present/status_json.h"
#include "ui/present/trial_table.h"

#include <limits.h>
#include <stdlib.h>

void print_trials(const Study *study, const bool *shown, const bool *running) {
    static const TrialColumnKind KINDS[] = {
        SHOW_NUMBER,  SHOW_STATUS, SHOW_PARAMS,  SHOW_OUTCOMES, SHOW_BEST_EPOCH, SHOW_EPOCHS_RUN,
        SHOW_SECONDS, SHOW_LABELS, SHOW_REMARKS, SHOW_NOTE,     SHOW_END};
    TrialTable table = trial_table_new(study, KINDS, 0);
    table.exact = true;
    Columns columns = {.count = table.column_count};
    Phrase buffer;
    for (int k = 0; k < table.column_count; k++)
        columns_add(&columns, "%s", trial_table_title(&table, table.columns[k]));
    for (int i = 0; i < study->count; i++)
        for (int k = 0; shown[i] && k < table.column_count; k++)
            columns_take(
                &columns,
                duplicate_text(table.columns[k].kind == SHOW_STATUS && running && running[i]
                                   ? "running"
                                   : trial_table_cell(&table, i, table.columns[k], &buffer)));
    columns_print(&columns, stdout);
    trial_table_free(&table);
}

/* The last `count` trials, of all or of those pending. */
static bool print_last(Session *session, int count, bool pending, Error *error) {
    int lease_count, found = 0;
    Lease *leases = leases_list(session, &lease_count, error);
    if (!leases)
        return false;
    const Study *study = session_study(session);
    bool *shown = allocate(study->count, sizeof *shown);
    bool *running = allocate(study->count, sizeof *running);
    for (int i = 0; i < lease_count; i++)
        running[study_find(study, leases[i].trial) - study->trials] = leases[i].live;
    for (int i = study->count - 1; i >= 0 && found < count; i--) {
        shown[i] = !pending || study->trials[i].status == TRIAL_PENDING;
        found += shown[i];
    }
    if (found)
        print_trials(study, shown, running);
    else
        printf("%s; 'cairn ask' suggests one\n", pending ? "no trial is pending" : "no trials yet");
    free(shown);
    free(running);
    free(leases);
    return true;
}

static bool list(Session *session, const Arguments *arguments, Error *error) {
    int count = INT_MAX;
    return argument_int(arguments, "count", 1, INT_MAX, &count, error) &&
           print_last(session, count, argument_flag(arguments, "pending"), error);
}

static void print_better_elsewhere(const Study *study, int outcome) {
    const Setup *setup = &study->setup;
    const Trial *trial =
        outcome < setup_objectives(setup) ? study_best_elsewhere(study, outcome) : NULL;
    if (trial)
        print_line(
            stdout, "    under another context: %s in trial %d",
            result_numeral(&setup->outcomes[outcome], trial_result(setup, trial, outcome, NULL))
                .text,
            trial->id);
}

static bool print_status_json(Session *session, Error *error) {
    int count;
    Lease *leases = leases_list(session, &count, error);
    if (!leases)
        return false;
    JsonWriter json = json_begin(stdout);
    json_put_status(&json, session, leases, count);
    json_end(&json);
    free(leases);
    return true;
}

static void print_time_taken(const Study *study) {
    int timed = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        timed += !trial->seconds ? 0 : study->setup.epochs ? trial->epochs_spent : 1;
    double seconds = study_seconds(study);
    if (timed)
        printf("  its commands have run for %s, or %s for each %s\n", seconds_phrase(seconds).text,
               seconds_phrase(seconds / timed).text, study->setup.epochs ? "epoch" : "trial");
}

static bool status(Session *session, const Arguments *arguments, Error *error) {
    if (argument_flag(arguments, "json"))
        return print_status_json(session, error);
    const Study *study = session_study(session);
    print_line(stdout, "%s%s", arguments->words[0],
               session_read_only(session) ? " (read-only)" : "");
    for (int i = 0; i < study->setup.outcome_count; i++) {
        Phrase goal = outcome_phrase(&study->setup.outcomes[i]);
        const Trial *best = i < setup_objectives(&study->setup) ? study_best(study, i) : NULL;
        if (best)
            print_line(stdout, "  %s: best %s, in trial %d", goal.text,
                       result_numeral(&study->setup.outcomes[i],
                                      trial_result(&study->setup, best, i, NULL))
                           .text,
                       best->id);
        else
            print_line(stdout, "  %s", goal.text);
        const char *doubt = best ? trial_doubt(study, best) : NULL;
        if (doubt)
            print_line(stdout, "    %s", doubt);
        Phrase outside = better_outside_phrase(study, i);
        if (*outside.text)
            printf("    outside today's space: %s\n", outside.text);
        Phrase awaiting = better_awaiting_phrase(study, i);
        if (*awaiting.text)
            print_line(stdout, "    not counted yet: %s", awaiting.text);
        print_better_elsewhere(study, i);
    }
    Phrase context = context_phrase(&study->setup.space);
    if (*context.text)
        print_line(stdout, "  for the latest context: %s", context.text);
    printf("  %s\n", statuses_phrase(study).text);
    print_time_taken(study);
    for (int i = 0; i < study->setup.outcome_count; i++) {
        Phrase awaited = outcome_awaited_phrase(study, i);
        if (*awaited.text)
            print_line(stdout, "  awaiting %s: %s", study->setup.outcomes[i].name, awaited.text);
    }
    printf("  last action: ");
    print_action(session, true);
    putchar('\n');
    return print_last(session, INT_MAX, true, error);
}

const Command LIST_COMMAND = {
    .name = "list",
    .usage = "FILE [-n K] [--pending]",
    .help = "list the trials, with their flags and notes",
    .least_words = 1,
    .most_words = 1,
    .options =
        (const Option[]){
            {"count", 'n', "K", "only the last K"},
            {"pending", 0, NULL, "only those that await a result"},
            {0},
        },
    .examples = "cairn list suzuki.cairn\n"
                "cairn list suzuki.cairn --pending\n",
    .run_on = list,
};

const Command STATUS_COMMAND = {
    .name = "status",
    .usage = "FILE [--json]",
    .help = "sum up a study, and list what is pending or awaited",
    .least_words = 1,
    .most_words = 1,
    .options = (const Option[]){{"json", 0, NULL, "print one line of JSON"}, {0}},
    .examples = "cairn status suzuki.cairn\n",
    .run_on = status,
};
