#include "tests/bench/trainers/optuna.h"

#include "tests/bench/trainers/tuning.h"

#include <math.h>

static const char PEER[] = "optuna_tpe_asha";

typedef struct {
    char text[48];
} TaskName;

static TaskName task_name(const Trainer *trainer, int budget) {
    TaskName name;
    snprintf(name.text, sizeof name.text, "%s %d", trainer->name, budget);
    return name;
}

Figures optuna_figures(void) {
    return figures_read_from("tests/bench/peers/trainers.csv", "trainers");
}

int optuna_bests(const Figures *figures, const Trainer *trainer, int budget, double *bests) {
    return figures_scores(figures, task_name(trainer, budget).text, 0, bests);
}

static json_t *describe(const Trainer *trainer, int seed, int budget) {
    Setup setup;
    trainer_setup(trainer, &setup);
    json_t *params = json_array();
    for (int i = 0; i < setup.space.count; i++) {
        const Param *param = &setup.space.params[i];
        json_t *when = json_array();
        for (int k = 0; k < param->when_count; k++)
            json_array_append_new(when, json_real(param->when[k]));
        json_array_append_new(
            params, json_pack("{ss sf sf sb sb si si so}", "name", param->name, "low", param->low,
                              "high", param->high, "log", param->log, "whole", param->step == 1,
                              "levels", param->count, "parent", param->parent, "when", when));
    }
    setup_free(&setup);
    return json_pack("{si si si so}", "seed", seed, "budget", budget, "epochs", trainer->epochs,
                     "params", params);
}

static Training *start_run(const Trainer *trainer, const json_t *settings) {
    double point[TRAINER_PARAMS];
    for (int i = 0; i < TRAINER_PARAMS; i++) {
        const json_t *value = json_array_get(settings, i);
        point[i] = json_is_number(value) ? json_number_value(value) : NAN;
    }
    return training_new(trainer, point);
}

void optuna_record(PeerProcess process, const Trainer *trainer, int seed, const int *budgets,
                   int count) {
    enum { MOST_BUDGETS = 4 };
    Figures figures = optuna_figures();
    if (figures_have(&figures, task_name(trainer, budgets[count - 1]).text, PEER, seed)) {
        figures_free(&figures);
        return;
    }
    peer_send(process, describe(trainer, seed, budgets[count - 1]));
    double sign = trainer_maximises(trainer) ? -1 : 1;
    double least[MOST_BUDGETS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    Training *training = NULL;
    json_t *reply;
    for (int spent = 1; (reply = peer_receive(process)) && json_is_array(reply); spent++) {
        if (json_array_size(reply)) {
            training_free(training);
            training = start_run(trainer, reply);
        }
        json_decref(reply);
        double loss = sign * training_epoch(training);
        for (int i = 0; i < count; i++)
            if (spent <= budgets[i])
                least[i] = fmin(least[i], loss);
        peer_send(process, isnan(loss) ? json_null() : json_real(loss));
    }
    for (int i = 0; i < count; i++) {
        TaskName name = task_name(trainer, budgets[i]);
        if (!figures_have(&figures, name.text, PEER, seed))
            figures_record(&figures, name.text, PEER, reply, seed, sign * least[i]);
    }
    json_decref(reply);
    training_free(training);
    figures_free(&figures);
}
