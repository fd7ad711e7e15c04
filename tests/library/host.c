/* Uses libcairn.so as a host would, and checks that neither is disturbed by the other.
 * It runs in an empty folder, under a locale with a decimal comma. */
#include <cairn.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})
#define CHECK(condition) check(condition, #condition, __LINE__)
#define REFUSED(call, status, part) CHECK((call) == (status) && strstr(cairn_message(), part))

static void check(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "host.c:%d: %s\nlast message: %s\n", line, text, cairn_message());
        abort();
    }
}

static cairn_study *make(const char *path) {
    cairn_study *study;
    CHECK(!cairn_create(path,
                        WORDS("-p", "x=-1.5..2.5", "-p", "y=0.5..4.5:0.25", "-p", "salt=NaCl,KCl",
                              "--constraint", "x+y<=4.5", "--minimize", "loss", "--seed", "1"),
                        &study));
    return study;
}

static double step(cairn_study *study) {
    int trial;
    double x, y;
    CHECK(!cairn_ask(study, NULL, &trial, 1));
    CHECK(!cairn_number(study, trial, "x", &x) && !cairn_number(study, trial, "y", &y));
    CHECK(x >= -1.5 && y >= 0.5 && x + y <= 4.5 + 1e-9 && !fmod(y, 0.25));
    double loss = pow(x - 0.3, 2) + pow(y - 2.25, 2) + 0.5;
    CHECK(!cairn_tell(study, trial, &loss, 1, NULL));
    return loss;
}

static void *steps(void *study) {
    for (int i = 0; i < 5; i++)
        step(study);
    return NULL;
}

static int count_done(cairn_study *study) {
    char *json;
    int count = 0;
    CHECK(!cairn_trials(study, 0, &json));
    for (const char *at = json; (at = strstr(at, "\"done\"")); at++)
        count++;
    cairn_free(json);
    return count;
}

static char *whole_study(void) {
    cairn_study *study = make(NULL);
    double least = INFINITY;
    for (int i = 0; i < 25; i++)
        least = fmin(least, step(study));
    CHECK(least < 0.55);
    char *json;
    CHECK(!cairn_trials(study, 0, &json));
    cairn_close(study);
    return json;
}

static void the_hosts_settings_change_nothing_and_are_kept(void) {
    char *plain = whole_study();
    CHECK(setlocale(LC_ALL, "") && !strcmp(localeconv()->decimal_point, ","));
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
    char *local = whole_study();
    CHECK(fedisableexcept(FE_ALL_EXCEPT) == (FE_INVALID | FE_DIVBYZERO));
    CHECK(!strcmp(plain, local));
    CHECK(!strcmp(localeconv()->decimal_point, ",") && uselocale(NULL) == LC_GLOBAL_LOCALE);
    cairn_free(plain);
    cairn_free(local);
}

static void bad_input_is_an_error(void) {
    cairn_study *study = make("bad.cairn"), *other;
    int trial;
    double value = 1;
    char *text;
    REFUSED(cairn_create("bad.cairn", WORDS("-p", "x=0..1", "--minimize=y"), &other), CAIRN_FAILED,
            "exists");
    REFUSED(cairn_resume("bad.cairn", WORDS("-p", "x=0..1", "--minimize=y"), &other), CAIRN_FAILED,
            "another setup");
    REFUSED(cairn_create(NULL, NULL, &other), CAIRN_USAGE, "needs a parameter");
    REFUSED(cairn_create(NULL, WORDS("--minimise", "y"), &other), CAIRN_USAGE, "--minimize?");
    REFUSED(cairn_create(NULL, WORDS("-p"), &other), CAIRN_USAGE, "needs its SPEC");
    REFUSED(cairn_create(NULL, WORDS("--help", "x"), &other), CAIRN_USAGE, "--help");
    REFUSED(cairn_create(NULL, NULL, NULL), CAIRN_USAGE, "NULL");
    REFUSED(cairn_open("missing.cairn", &other), CAIRN_FAILED, "missing.cairn");
    REFUSED(cairn_open(NULL, &other), CAIRN_USAGE, "NULL");
    CHECK(!other);
    REFUSED(cairn_ask(NULL, NULL, &trial, 1), CAIRN_USAGE, "NULL");
    REFUSED(cairn_ask(study, NULL, NULL, 1), CAIRN_USAGE, "NULL");
    REFUSED(cairn_ask(study, NULL, &trial, -1), CAIRN_USAGE, "1 to 1000");
    REFUSED(cairn_ask(study, WORDS("--fix", "x=9"), &trial, 1), CAIRN_USAGE, "outside");
    REFUSED(cairn_tell(study, 7, &value, 1, NULL), CAIRN_FAILED, "7");
    REFUSED(cairn_number(study, -1, "x", &value), CAIRN_FAILED, "no trial -1");
    CHECK(!cairn_ask(study, WORDS("--fix", "salt=KCl"), &trial, 1) && !*cairn_message());
    REFUSED(cairn_number(study, trial, "salt", &value), CAIRN_USAGE, "as text");
    REFUSED(cairn_number(study, trial, NULL, &value), CAIRN_USAGE, "NULL");
    REFUSED(cairn_tell(study, trial, NULL, 1, NULL), CAIRN_USAGE, "NULL");
    REFUSED(cairn_tell(study, trial, NULL, -1, NULL), CAIRN_USAGE, "-1");
    REFUSED(cairn_tell(study, trial, NULL, 0, WORDS("0,5")), CAIRN_USAGE, "comma");
    REFUSED(cairn_tell(study, trial, NULL, 0, WORDS("--finished")), CAIRN_USAGE, "epoch");
    REFUSED(cairn_report(study, trial, &value, 1, NULL, &(int){0}), CAIRN_USAGE, "no epochs");
    REFUSED(cairn_restart(study, trial, &(int){0}), CAIRN_USAGE, "held");
    REFUSED(cairn_best(study, NULL, NULL), CAIRN_USAGE, "NULL");
    CHECK(!cairn_text(study, trial, "salt", &text) && !strcmp(text, "KCl"));
    cairn_free(text);
    CHECK(count_done(study) == 0);
    cairn_close(study);
    cairn_close(NULL);
}

static void threads_and_children_share_a_study(void) {
    enum { THREADS = 3, CHILDREN = 3 };
    cairn_study *study = make("shared.cairn");
    steps(study);
    steps(study);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], NULL, steps, study));
    int joined = 0;
#ifdef __SANITIZE_ADDRESS__
    /* AddressSanitizer's allocator stays locked in a child if a thread held it at the fork. */
    while (joined < THREADS)
        pthread_join(threads[joined++], NULL);
#endif
    for (int i = 0; i < CHILDREN; i++)
        if (!fork()) {
            CHECK(!chdir("/"));
            steps(study);
            cairn_close(study);
            _exit(0);
        }
    for (int i = 0, status; i < CHILDREN; i++)
        CHECK(wait(&status) > 0 && status == 0);
    while (joined < THREADS)
        pthread_join(threads[joined++], NULL);
    CHECK(count_done(study) == 5 * (2 + THREADS + CHILDREN));
    cairn_close(study);
}

static void a_dead_holders_trial_is_taken_up(void) {
    cairn_study *study = make("held.cairn");
    int trial;
    if (!fork())
        _exit(cairn_start(study, NULL, &trial));
    wait(NULL);
    CHECK(!cairn_start(study, NULL, &trial) && trial == 1);
    CHECK(!cairn_start(study, NULL, &trial) && trial == 2);
    CHECK(!cairn_release(study, 1));
    CHECK(!cairn_start(study, NULL, &trial) && trial == 1);
    cairn_close(study);
}

int main(void) {
    struct sigaction before[NSIG] = {0}, after;
    for (int i = 1; i < NSIG; i++)
        sigaction(i, NULL, &before[i]);
    the_hosts_settings_change_nothing_and_are_kept();
    bad_input_is_an_error();
    threads_and_children_share_a_study();
    a_dead_holders_trial_is_taken_up();
    for (int i = 1; i < NSIG; i++)
        CHECK(sigaction(i, NULL, &after) || after.sa_handler == before[i].sa_handler);
    return 0;
}
