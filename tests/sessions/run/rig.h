/* For tests of `cairn run` on the study "s.cairn" in the test's own folder, which minimises loss
 * over x. In a script, $0 is x, $from and $to are the epochs, and `hang` leaves a grandchild and
 * waits for ever. */
#pragma once

#include "tests/support/support.h"

#include <sys/types.h>

/* `epochs` is a number, or NULL. */
void new_study(const char *epochs);
/* `options` are separated by spaces. */
Ran run_script(const char *options, const char *script);
/* The same, in the background. */
pid_t start_script(const char *options, const char *script);
/* Sends the signal, unless it is 0, and gives the status as in a Ran. */
int finish_script(pid_t run, int signal);

/* Waits until `count` scripts have reached `hang`; and until all their processes have gone. */
void await_hanging(int count);
void await_no_orphans(void);

/* The study as it is now. It lasts until the next call. */
const Study *study_now(void);
/* "done failed pending" */
const char *statuses(void);
/* "frozen at 3: 1=0.5 3=0.25" */
const char *curve_of(int id);
bool exists(const char *name);
