#include "core/thaw/stopping.h"

#include "core/domain/results.h"
#include "core/thaw/ranking.h"
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"

#include <stdlib.h>

/* A run goes on while it is worth this share of the best new configuration, since stopping is
 * for good; or while it has this chance of passing the threshold. */
static const double WORTH_GOING_ON = 0.8, FAIR_CHANCE = 0.25;
/* A script saves its model at its end, which is worth this last share of any run's epochs, and all
 * of the best run's. */
static const double LAST_SHARE = 0.1;

static const ThawOption *best_new_option(const Ranking *ranking) {
    for (int i = 0; i < ranking->count; i++)
        if (ranking->options[i].kind == OPTION_RANKED)
            return &ranking->options[i];
    return NULL;
}

static char *reason_against(const Ranking *ranking, const Trial *run) {
    const ThawOption *rival = best_new_option(ranking);
    if (!rival)
        return NULL;
    ThawToken token;
    ThawOption option = ranking_judge(ranking, run, NULL, &token);
    if (!ranking->rule->forecasts)
        return option.score < rival->score
                   ? format_text("Stopped: it is not in the best third at epoch %d.",
                                 option.horizon)
                   : NULL;
    /* The leader would be held against its own forecast. */
    if (run == ranking->state.leader)
        return NULL;
    double chance = option.keeps * forecast_above(&option.forecast, ranking->state.threshold);
    if (option.score >= WORTH_GOING_ON * rival->score || chance >= FAIR_CHANCE)
        return NULL;
    char *text = ranking_add_bounds(ranking, &option, option_chance_text(&ranking->state, &option));
    char *reason = format_text("Stopped: %s.", text);
    free(text);
    return reason;
}

/* A decision under a trade-off aims at one part of the front, but a run may serve any. */
static char *reason_off_front(const Study *study, const Request *request, const Trial *run) {
    if ((request->acquisition ?: study->setup.acquisition) == ACQUISITION_RANDOM ||
        thaw_chance_of_front(study, run) >= FAIR_CHANCE)
        return NULL;
    return format_text("Stopped: under %.0f%% chance of advancing the front.", 100 * FAIR_CHANCE);
}

char *thaw_reason_to_stop(const Study *study, const Request *request, int trial) {
    const Trial *run = study_find(study, trial);
    if (!run || !run->curve_count || run->excluded || run == study_best(study, 0) ||
        study->setup.epochs - run->epochs_run <= LAST_SHARE * study->setup.epochs)
        return NULL;
    if (setup_objectives(&study->setup) > 1)
        return reason_off_front(study, request, run);
    Request alone = *request;
    alone.count = 1;
    alone.whole_runs = true;
    Ranking *ranking = ranking_new(study, &alone, false, &(Error){0});
    char *reason = ranking ? reason_against(ranking, run) : NULL;
    ranking_free(ranking);
    return reason;
}
