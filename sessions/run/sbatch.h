/* What a trial is submitted to Slurm with. */
#pragma once

#include "sessions/run/backend.h"
#include "sessions/run/template.h"

/* The same for every job: settings reach it as arguments, which its shell never interprets. It runs
 * nothing once its file has been deleted, so a job that cairn has given up on does no harm. */
extern const char JOB_SCRIPT[];
/* For ProcessPlan.hidden: the variables that stand for options which sbatch_check() refuses. */
extern char *const SBATCH_HIDDEN[];

/* Whether Slurm's commands are there, and the options leave cairn able to follow its jobs. */
bool sbatch_check(char *const *options, Error *error);
/* `script` is the path of a file that holds JOB_SCRIPT. */
Texts sbatch_command(char *const *options, const Task *task, const ProcessPlan *plan, char *script);
