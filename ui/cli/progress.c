#include "ui/cli/progress.h"

#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/cli/output.h"
#include "ui/present/wording.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 16, USUAL_COLUMNS = 80 };

/* ASCII without the user's names, so that its length is its width. */
static void write_progress(FILE *stream, const Study *study, const RunProgress *progress) {
    int filled =
        (int)(BAR_WIDTH * clamp((double)progress->spent / max_int(progress->budget, 1), 0, 1));
    fprintf(stream, "[%-*.*s] %d/%d %s  %s", BAR_WIDTH, filled, "################", progress->spent,
            progress->budget, budget_unit(study), duration_numeral(progress->seconds).text);
    const Trial *best = study_best(study, 0);
    if (best)
        fprintf(stream, "  best %s",
                number_rounded(trial_result(&study->setup, best, 0, NULL), 4).text);
    if (progress->running_count)
        fputs(progress->stopping ? "  stopping" : "  running", stream);
    for (int i = 0; i < progress->running_count; i++) {
        const RunningTrial *running = &progress->running[i];
        fprintf(stream, " #%d", running->trial);
        if (running->to_epoch)
            fprintf(stream, " (%d/%d)", running->epoch, running->to_epoch);
    }
}

void progress_draw(ProgressLine *line, const Study *study, const RunProgress *progress) {
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return;
    char text[sizeof line->shown] = "";
    int columns = size.ws_col ? size.ws_col : USUAL_COLUMNS;
    FILE *stream = fmemopen(text, min_int(columns, sizeof text) - 1, "w");
    if (!stream)
        return;
    write_progress(stream, study, progress);
    fclose(stream);
    if (strcmp(text, line->shown) != 0)
        fprintf(stderr, "\r%-*s", (int)strlen(line->shown), text);
    memcpy(line->shown, text, sizeof text);
}

void progress_clear(ProgressLine *line) {
    if (*line->shown)
        fprintf(stderr, "\r%*s\r", (int)strlen(line->shown), "");
    *line->shown = '\0';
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
}

void print_run_summary(const Study *study, const RunProgress *progress) {
    printf("ran %d of %d %s in %s", progress->spent, progress->budget, budget_unit(study),
           duration_numeral(progress->seconds).text);
    if (progress->failed)
        printf(", %d failed", progress->failed);
    puts(progress->stopping    ? "; interrupted, and the next run carries on"
         : progress->exhausted ? "; nothing is left to try"
                               : "");
    for (int outcome = 0; outcome < setup_objectives(&study->setup); outcome++) {
        print_best(study, outcome);
        Phrase outside = better_outside_phrase(study, outcome);
        if (*outside.text)
            print_line(stdout, "outside today's space: %s=%s", study->setup.outcomes[outcome].name,
                       outside.text);
    }
}
