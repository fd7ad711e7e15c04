#include "ui/tui/cold_start.h"

static void search(void *data, Progress *progress) {
    ColdStart *cold = data;
    while (race_advance(cold->race, &progress->cancel))
        progress->permille = 1000 * race_spent(cold->race) / COLD_TRIALS;
}

void cold_start_release(void *cold) {
    if (((ColdStart *)cold)->race)
        race_free(((ColdStart *)cold)->race);
}

static const JobKind SEARCHING = {.label = "searching from a cold start",
                                  .size = sizeof(ColdStart),
                                  .work = search,
                                  .release = cold_start_release};

void cold_start_update(Jobs *jobs, const Study *study, ColdStart *cold) {
    const Setup *setup = &study->setup;
    if (cold->race || !study->source_count || setup->epochs || race_unsuited(setup) ||
        jobs_running(jobs, &SEARCHING))
        return;
    RacePlan plan = {
        .rules = {setup->acquisition}, .rule_count = 1, .seeds = 1, .budget = COLD_TRIALS};
    ColdStart next = {.race = race_new(setup, NULL, plan, &(Error){0})};
    if (next.race)
        jobs_start(jobs, &SEARCHING, &next, cold);
}

int cold_start_best(const ColdStart *cold, const Study *study, double best[COLD_TRIALS]) {
    int count = 0;
    if (!cold->race || !study->source_count)
        return 0;
    for (int done = study_count(study, TRIAL_DONE); count < done && count < race_spent(cold->race);
         count++)
        best[count] = race_standing(cold->race, 0, 0, count + 1).best;
    return count;
}
