#include "ui/tui/jobs.h"
#include "tests/ui/tui/driver.h"

#include <criterion/criterion.h>
#include <semaphore.h>
#include <unistd.h>

TestSuite(jobs, .timeout = 300);

static void wait_for_gate(void *gate, Progress *progress) {
    (void)progress;
    sem_wait(*(sem_t **)gate);
}

Test(jobs, leaving_does_not_wait_for_work_that_cannot_be_cancelled) {
    static const JobKind STUCK = {.label = "stuck", .size = sizeof(sem_t *), .work = wait_for_gate};
    static sem_t gate;
    sem_init(&gate, 0, 0);
    static Jobs *volatile jobs; /* It is never freed, but stays in reach. */
    jobs = jobs_new();
    cr_assert_not(jobs_abandon(jobs));
    jobs_start(jobs, &STUCK, &(sem_t *){&gate}, NULL);
    cr_assert(jobs_abandon(jobs));
}

static void think_for_ever(void *data, Progress *progress) {
    (void)data;
    while (!progress->cancel)
        usleep(1000);
}

Test(jobs, q_does_not_wait_for_a_slow_suggestion) {
    static const JobKind SLOW = {
        .label = "slow", .size = 1, .work = think_for_ever, .on_request = true, .holds_keys = true};
    App *app = screen_demo("branin");
    jobs_start(app->jobs, &SLOW, "", NULL);
    usleep(300000);
    screen_keys(app, "q");
    cr_assert(app->quit);
    app_free(app);
}
