/* Learns how many epochs a stint needs in order to be worth starting the command for. Pure. */
#pragma once

#include <stdbool.h>

/* How one good stint went. */
typedef struct {
    double seconds;       /* from launch to exit, any wait in a queue included */
    double epoch_seconds; /* between its reports; 0 if it made only one */
    int epochs;           /* new ones */
    int repeated;         /* ones that it ran again, having ignored its checkpoint */
    bool silent;          /* it reported no value */
} StintTiming;

/* A zeroed Pace knows nothing. */
typedef struct {
    double restart_seconds, epoch_seconds; /* running means */
    int epochs_to_report;                  /* shorter stints have ended before any validation */
    int epochs_to_time;                    /* shorter ones gave no time for an epoch */
    int repeated;
    double overall_seconds; /* for each epoch of a stint, with its share of the restart */
} Pace;

void pace_observe(Pace *pace, StintTiming timing);
/* For Request.least_epochs, where a whole run has `epochs`. */
int pace_least_epochs(const Pace *pace, int epochs);
/* Every stint that exits well is timed, even one that is only part of a thaw. */
void pace_time(Pace *pace, StintTiming timing);
/* The longest stint that should end well within a time limit; 1 until one has been timed. */
int pace_most_epochs(const Pace *pace, double limit);
