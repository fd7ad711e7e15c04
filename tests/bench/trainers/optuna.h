/* Optuna's TPE and ASHA on the trainers, through tests/bench/peers/trainers.py. */
#pragma once

#include "tests/bench/kinds/peer.h"
#include "tests/bench/trainers/training.h"

Figures optuna_figures(void);
/* Fills bests[MAX_PEER_SEEDS] with each seed's best value after that budget, and counts them. */
int optuna_bests(const Figures *figures, const Trainer *trainer, int budget, double *bests);
/* Records one search's best value after each of the ascending budgets that lacks it. */
void optuna_record(PeerProcess process, const Trainer *trainer, int seed, const int *budgets,
                   int count);
