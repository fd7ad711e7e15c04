/* Trained weights: safetensors files, linked into the program or read from a folder. */
#pragma once

#include "models/support/error.h"

#include <stddef.h>

typedef struct Weights Weights;

/* Checks the header against the size. Borrows `bytes` until weights_close(). */
Weights *weights_parse(const unsigned char *bytes, size_t size, Error *error);

/* The named tensor as float32, owned by `weights`. Its shape must be [rows] (columns = 0) or
 * [rows][columns] and its values finite. A fault is kept for weights_close() and gives zeros, so
 * that a loader reads as a plain list of layers. */
const float *weights_tensor(Weights *weights, int rows, int columns, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Ends loading and lets go of the file. False if any tensor was at fault or never asked for. */
bool weights_close(Weights *weights, Error *error);
void weights_free(Weights *weights);

/* A network that is loaded on first use and then shared by all threads. */
typedef struct {
    const char *name;                          /* its file, without the ending */
    void (*bind)(Weights *weights, void *out); /* fills the network's struct */
    void *network;
    Weights *weights; /* NULL until loaded */
} NetworkSlot;

/* The slot's network, from the linked-in weights unless network_load() came first. */
const void *network_get(NetworkSlot *slot);

/* Replaces the slot's network. Call before any thread uses it. Failure leaves it unloaded. */
bool network_load(NetworkSlot *slot, const char *folder, Error *error);
