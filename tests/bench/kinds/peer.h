/* The peers' scores, which tests/bench/peers/figures.csv records with their versions. A peer is a
 * Python process that only proposes points, so each task and its score are written once. */
#pragma once

#include "tests/bench/kinds/kind.h"

enum { MAX_PEERS = 4, MAX_PEER_SEEDS = 100 };

typedef struct {
    char task[48];
    int peer, seed;
    double score;
} PeerRun;

typedef struct {
    char peers[MAX_PEERS][32];
    int peer_count;
    PeerRun *runs;
    int count;
} Figures;

Figures figures_read(const char *kind);
void figures_free(Figures *figures);
/* Fills scores[MAX_PEER_SEEDS], and gives their number. */
int figures_scores(const Figures *figures, const char *task, int peer, double *scores);

/* Adds to the file the runs that it lacks, so an interrupted sweep resumes. */
void peer_record(const char *peer, Kind kind, Task *const *tasks, int count,
                 const Figures *figures);
