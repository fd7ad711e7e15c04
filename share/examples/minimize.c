/* Minimises a function with libcairn, in the study that the argument names.
 *
 *     cc minimize.c $(pkg-config --cflags --libs cairn) -o minimize && ./minimize bowl.cairn */
#include <cairn.h>
#include <stdio.h>

static double bowl(double x, double y) {
    return (x - 1) * (x - 1) + (y + 2) * (y + 2);
}

static cairn_status step(cairn_study *study) {
    int trial;
    double x, y;
    cairn_status status;
    if ((status = cairn_ask(study, NULL, &trial, 1)) ||
        (status = cairn_number(study, trial, "x", &x)) ||
        (status = cairn_number(study, trial, "y", &y)))
        return status;
    double height = bowl(x, y);
    return cairn_tell(study, trial, &height, 1, NULL);
}

int main(int argc, char **argv) {
    const char *setup[] = {"-p",     "x=-5..5", "-p", "y=-5..5", "--minimize",
                           "height", "--seed",  "1",  NULL};
    cairn_study *study;
    char *best = NULL;
    cairn_status status = cairn_create(argc > 1 ? argv[1] : NULL, setup, &study);
    for (int i = 0; !status && i < 25; i++)
        status = step(study);
    if (status || (status = cairn_best(study, NULL, &best)))
        fprintf(stderr, "minimize: %s\n", cairn_message());
    else
        fputs(best, stdout);
    cairn_free(best);
    cairn_close(study);
    return (int)status;
}
