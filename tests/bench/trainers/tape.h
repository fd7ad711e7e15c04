/* Reverse-mode differentiation of the few operations that the trainers' models are made of. */
#pragma once

#include "models/support/random.h"

/* Row-major. `gradient` is NULL for data. */
typedef struct {
    int rows, columns;
    float *values, *gradient;
} Matrix;

typedef struct TapeEntry TapeEntry;
struct TapeEntry {
    void (*backward)(const TapeEntry *entry);
    Matrix out, a, b;
    const void *saved; /* slopes or indices */
};

enum { TAPE_LENGTH = 128 };

/* Results are scratch. A zeroed Tape is empty. */
typedef struct {
    TapeEntry entries[TAPE_LENGTH];
    int count;
    double multiplications;
} Tape;

typedef enum { ACTIVATION_RELU, ACTIVATION_TANH } Activation;

/* x · w, where the last row of `w` is a bias. */
Matrix tape_dense(Tape *tape, Matrix x, Matrix w);
Matrix tape_add(Tape *tape, Matrix a, Matrix b);
Matrix tape_multiply(Tape *tape, Matrix a, Matrix b);
/* Then drops that share of the values. */
Matrix tape_activate(Tape *tape, Matrix x, Activation activation, double dropout, Random *random);
/* The table's rows whose numbers are in `rows`. */
Matrix tape_look_up(Tape *tape, Matrix table, Matrix rows);
/* The maximum over each `group` consecutive rows. */
Matrix tape_pool(Tape *tape, Matrix x, int group);
/* Adds to every gradient, given that of the last result. */
void tape_backward(const Tape *tape);

/* The same values in rows of another length. */
Matrix matrix_reshaped(Matrix x, int columns);
/* A copy in scratch of some columns of data. */
Matrix matrix_columns(Matrix x, int first, int count);
