/* The worker threads, and the start-up that keeps OpenBLAS from making its own. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Call first in main(). May execute the program again, once, to choose OpenBLAS's kernels. Uses
 * workers_wanted() threads. */
void workers_start(char **argv);
/* CAIRN_THREADS if that is set, and otherwise the available cores, up to eight. */
int workers_wanted(void);
/* OpenBLAS 0.3.21 takes processors newer than itself for very old ones, at a quarter the speed.
 * True if it has, and OPENBLAS_CORETYPE=Haswell would mend that. */
bool blas_misjudges_processor(void);
/* For the child of a fork(), which has none of the threads. */
void workers_forget(void);

/* Counts the calling thread. Call only while no parallel_for() is under way. */
void workers_set(int threads);
int workers_count(void);

/* Calls task(context, i) for each i in [0, count) and returns when all are done. Safe from any
 * thread and from within a task: while the workers are busy, the caller does the work alone. */
void parallel_for(int count, void (*task)(void *context, int index), void *context);

/* pthread_create() for a thread that leaves signals to the main thread. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
