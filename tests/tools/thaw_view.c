/* thaw_view STUDY: prints the curves that the DA-PFN is given, so that the trainer's tests can hold
 * its copy of that mapping to ours. A line for each run: its trial number, then its values. */
#include "core/thaw/model.h"
#include "sessions/store/session.h"

#include <stdio.h>

static void print_curves(const ThawModel *model) {
    for (int i = 0; i < model->count; i++) {
        printf("%d", model->trials[i]->id);
        for (int point = 0; point < model->curves.length[i]; point++)
            printf(" %.9g", curves_y(&model->curves, i)[point]);
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    Error error = {0};
    Session *session = argc == 2 ? session_open(argv[1], &error) : NULL;
    if (!session) {
        fprintf(stderr, "usage: thaw_view STUDY\n%s\n", error.message);
        return 1;
    }
    const Study *study = session_study(session);
    Timeline timeline = timeline_of(study, &(Request){0});
    ThawModel *model = thaw_model_fit(study, &timeline);
    if (model)
        print_curves(model);
    thaw_model_free(model);
    session_close(session);
    return 0;
}
