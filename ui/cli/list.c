/* `cairn list` and `cairn status`: the trials as a table for people. Scripts use `export`. */
#include "models/support/memory.h"
#include "sessions/store/leases.h"
#include "ui/cli/study.h"
#include "ui/present/flags.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static void add_remarks(Columns *columns, const Setup *setup, const Trial *trial,
                        const TrialFlags *flags) {
    Phrase remarks = remarks_phrase(setup, flags);
    for (int i = 0; trial->planned && i < setup->space.count; i++)
        if (trial->planned[i] != trial->point[i] && !isnan(trial->planned[i]))
            phrase_add(&remarks, "%splanned %s=%s", *remarks.text ? "; " : "",
                       setup->space.params[i].name,
                       param_write(&setup->space.params[i], trial->planned[i], &(Numeral){0}));
    columns_add(columns, "%s", remarks.text);
}

static void add_trial(Columns *columns, const Setup *setup, const Trial *trial,
                      const TrialFlags *flags, bool running) {
    int epoch = 0;
    columns_add(columns, "%d", trial->id);
    columns_add(columns, "%s", running ? "running" : trial_status_name(trial->status));
    columns_add_point(columns, &setup->space, trial->point);
    for (int i = 0; i < setup->outcome_count; i++) {
        double value = trial_result(setup, trial, i, &epoch);
        columns_add(columns, "%s", isnan(value) ? "" : number_exact(value).text);
    }
    columns_add(columns, epoch ? "%d" : "", epoch);
    columns_add(columns,
                !setup->epochs                   ? ""
                : trial->status == TRIAL_PENDING ? "%d of %d"
                                                 : "%d",
                trial->epochs_run, trial->to_epoch);
    add_remarks(columns, setup, trial, flags);
    columns_add(columns, "%s", trial->note ? trial->note : "");
}

void print_trials(const Study *study, const bool *shown, const bool *running) {
    static const char *const LAST_TITLES[] = {"at epoch", "epochs", "remarks", "note"};
    const Setup *setup = &study->setup;
    Columns columns = {.count =
                           2 + setup->space.count + setup->outcome_count + COUNT_OF(LAST_TITLES)};
    columns_add(&columns, "trial");
    columns_add(&columns, "status");
    columns_add_point(&columns, &setup->space, NULL);
    for (int i = 0; i < setup->outcome_count; i++)
        columns_add(&columns, "%s", setup->outcomes[i].name);
    for (int i = 0; i < COUNT_OF(LAST_TITLES); i++)
        columns_add(&columns, "%s", LAST_TITLES[i]);
    TrialFlags *flags = flags_find(study, 0);
    for (int i = 0; i < study->count; i++)
        if (shown[i])
            add_trial(&columns, setup, &study->trials[i], &flags[i], running && running[i]);
    columns_print(&columns, stdout);
    free(flags);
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

static bool status(Session *session, const Arguments *arguments, Error *error) {
    const Study *study = session_study(session);
    print_line(stdout, "%s%s", arguments->words[0],
               session_read_only(session) ? " (read-only)" : "");
    for (int i = 0; i < study->setup.outcome_count; i++) {
        Phrase goal = outcome_phrase(&study->setup.outcomes[i]);
        const Trial *best = i < setup_objectives(&study->setup) ? study_best(study, i) : NULL;
        if (best)
            print_line(stdout, "  %s: best %s, in trial %d", goal.text,
                       number_exact(trial_result(&study->setup, best, i, NULL)).text, best->id);
        else
            print_line(stdout, "  %s", goal.text);
    }
    printf("  %s\n  last action: ", statuses_phrase(study).text);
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
    .usage = "FILE",
    .help = "sum up a study, and list what is pending",
    .least_words = 1,
    .most_words = 1,
    .examples = "cairn status suzuki.cairn\n",
    .run_on = status,
};
