/* The trials that a host is running. They are leased as those of `cairn run` are, to a run that
 * begins with the first and ends when the host lets go of the last. */
#pragma once

#include "sessions/actions/actions.h"
#include "ui/library/call.h"

/* Holds a pending trial that was queued or abandoned, or else asks for one. */
bool hold_next(Call *call, const Request *request, Words fixes, int *trial);
/* Holds a new trial with the settings of one that is held, in its place. */
bool hold_restart(Call *call, int trial, int *fresh);
/* The run that holds the trial for this study's handle, or 0. */
int hold_run(const Call *call, int trial);
/* As in a HeldTrial; 0 if it is not held. */
int hold_granted_epochs(const Call *call, int trial);
/* For a trial whose lease an action has ended. */
void hold_forget(Call *call, int trial);
/* Ends its lease if it is held, and the run if nothing else is. */
bool hold_release(Call *call, int trial);
/* Shows other hosts that the run is alive. Does nothing most times. */
bool hold_heartbeat(Call *call);
