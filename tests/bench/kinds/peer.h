/* The peers' scores, which tests/bench/peers/figures.csv records with their versions. A peer is a
 * Python process that only proposes points, so each task and its score are written once. */
#pragma once

#include "tests/bench/kinds/kind.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

enum { MAX_PEERS = 4, MAX_PEER_SEEDS = 100 };

typedef struct {
    char task[48];
    int peer, seed;
    double score;
} PeerRun;

typedef struct {
    const char *path, *kind; /* borrowed */
    char peers[MAX_PEERS][32];
    int peer_count;
    PeerRun *runs;
    int count;
} Figures;

Figures figures_read(const char *kind);
Figures figures_read_from(const char *path, const char *kind);
void figures_free(Figures *figures);
/* Fills scores[MAX_PEER_SEEDS], and gives their number. */
int figures_scores(const Figures *figures, const char *task, int peer, double *scores);

bool figures_have(const Figures *figures, const char *task, const char *peer, int seed);
/* Adds a row to the file. `last` is the peer's last message, which gives its version. */
void figures_record(const Figures *figures, const char *task, const char *peer, const json_t *last,
                    int seed, double score);

/* A script of tests/bench/peers, which talks in lines of JSON. */
typedef struct {
    pid_t child;
    FILE *replies;
} PeerProcess;

PeerProcess peer_start(const char *script, const char *peer);
/* Takes over the message. */
void peer_send(PeerProcess process, json_t *message);
/* NULL if the peer has ended. */
json_t *peer_receive(PeerProcess process);
void peer_stop(PeerProcess process);

/* Adds to the file the runs that it lacks, so an interrupted sweep resumes. */
void peer_record(const char *peer, Kind kind, Task *const *tasks, int count,
                 const Figures *figures);
