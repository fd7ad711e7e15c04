#include "ui/cli/progress.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/cli/output.h"
#include "ui/present/findings.h"
#include "ui/present/run_words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 16, USUAL_COLUMNS = 80 };

/* ASCII without the user's names, so that its length is its width. */
static Phrase progress_phrase(const Study *study, const RunProgress *progress) {
    Phrase phrase =
        phrase_of("[%-*.*s] %s  %s", BAR_WIDTH, (int)(BAR_WIDTH * run_share_done(progress)),
                  "################", spent_phrase(study, progress, "/").text,
                  duration_numeral(progress->seconds).text);
    phrase_add(&phrase, progress->time ? "/%s" : "", duration_numeral(progress->time).text);
    const Trial *best = study_best(study, 0);
    if (best)
        phrase_add(&phrase, "  best %s",
                   number_rounded(trial_result(&study->setup, best, 0, NULL), 4).text);
    if (progress->running_count)
        phrase_add(&phrase, progress->stopping ? "  stopping" : "  running");
    for (int i = 0; i < progress->running_count; i++) {
        const RunningTrial *running = &progress->running[i];
        phrase_add(&phrase, " #%d", running->trial);
        if (running->to_epoch)
            phrase_add(&phrase, " (%d/%d)", running->epoch, running->to_epoch);
    }
    return phrase;
}

void progress_draw(ProgressLine *line, const Study *study, const RunProgress *progress) {
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return;
    Phrase now = phrase_of("%.*s", (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 2,
                           progress_phrase(study, progress).text);
    if (strcmp(now.text, line->shown.text) != 0)
        fprintf(stderr, "\r%-*s", (int)strlen(line->shown.text), now.text);
    line->shown = now;
}

void progress_clear(ProgressLine *line) {
    if (*line->shown.text)
        fprintf(stderr, "\r%*s\r", (int)strlen(line->shown.text), "");
    *line->shown.text = '\0';
}

/* Under noise the best single result is a lucky one, and may not be the winner's. */
static void print_best_mean(const Study *study, int outcome, const Trial *best) {
    Replicates *all = allocate(study->count, sizeof *all);
    study_replicates(study, outcome, all);
    const Trial *rival = find_by_mean(study, outcome, best, all), *winner = rival ? rival : best;
    Replicates own = all[winner - study->trials];
    char *point = point_write(&study->setup.space, winner->point);
    if (rival || own.spread)
        print_line(stdout, "on average, best %s=%s over %d result%s (%s)",
                   study->setup.outcomes[outcome].name, number_rounded(own.mean, 6).text, own.count,
                   plural(own.count), point);
    free(point);
    free(all);
}

static void print_best(const Study *study, int outcome) {
    const Trial *best = study_best(study, outcome);
    if (!best)
        return;
    int epoch = 0;
    double value = trial_result(&study->setup, best, outcome, &epoch);
    char *point = point_write(&study->setup.space, best->point);
    print_line(stdout, "best %s=%s in trial %d%s (%s)", study->setup.outcomes[outcome].name,
               number_rounded(value, 6).text, best->id,
               epoch ? phrase_of(" at epoch %d", epoch).text : "", point);
    free(point);
    print_best_mean(study, outcome, best);
}

void print_run_summary(const Study *study, const RunProgress *progress) {
    printf("ran %s in %s", spent_phrase(study, progress, " of ").text,
           duration_numeral(progress->seconds).text);
    if (progress->failed)
        printf(", %d failed", progress->failed);
    puts(progress->stopping ? "; interrupted, and the next run carries on"
         : progress->time && progress->seconds >= progress->time ? "; the time is up"
         : progress->exhausted                                   ? "; nothing is left to try"
         : progress->total ? phrase_of("; the study holds %d", progress->total).text
                           : "");
    for (int outcome = 0; outcome < setup_objectives(&study->setup); outcome++) {
        print_best(study, outcome);
        Phrase outside = better_outside_phrase(study, outcome);
        if (*outside.text)
            print_line(stdout, "outside today's space: %s=%s", study->setup.outcomes[outcome].name,
                       outside.text);
    }
}
