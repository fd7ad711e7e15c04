/* libcairn: cairn's studies from another program. cairn(3) has the details.
 *
 * `words` are what would follow the file's name on cairn's command line, in a list that ends in
 * NULL; NULL is an empty list. Numbers in them have a decimal point, whatever the locale.
 * Any threads may share a study, and so may the child of a fork(). */
#ifndef CAIRN_H
#define CAIRN_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_study cairn_study;

typedef enum {
    CAIRN_OK = 0,
    CAIRN_FAILED = 1,
    CAIRN_USAGE = 2,    /* the words or the arguments were wrong */
    CAIRN_EXHAUSTED = 3 /* nothing is left to ask */
} cairn_status;

const char *cairn_version(void);
/* Why this thread's last call failed; or, if it did not, any remarks. Lasts until its next call. */
const char *cairn_message(void);
/* Frees a text that a call gave. */
void cairn_free(char *text);

/* Studies */

/* As `cairn new`. With a NULL path, the study is kept in memory. */
cairn_status cairn_create(const char *path, const char *const *words, cairn_study **study);
/* The same, but opens the file if it is there and was made with the same setup. */
cairn_status cairn_resume(const char *path, const char *const *words, cairn_study **study);
cairn_status cairn_open(const char *path, cairn_study **study);
/* As `cairn space`. */
cairn_status cairn_space(cairn_study *study, const char *const *words);
/* NULL is allowed. */
void cairn_close(cairn_study *study);

/* Trials, by their numbers */

/* As `cairn ask`. Fills trials[count], with zeros at the end if fewer are left. */
cairn_status cairn_ask(cairn_study *study, const char *const *words, int *trials, int count);
/* As `cairn tell`, with values[count] before the words. */
cairn_status cairn_tell(cairn_study *study, int trial, const double *values, int count,
                        const char *const *words);
/* Tells a run's next epoch. `*stop` says whether to end here, as it should if it is hopeless. */
cairn_status cairn_report(cairn_study *study, int trial, const double *values, int count,
                          const char *const *words, int *stop);
/* As `cairn add` and `cairn drop`. */
cairn_status cairn_add(cairn_study *study, const char *const *words, int *trial);
cairn_status cairn_drop(cairn_study *study, int trial);

/* Running: a trial that is held is shown as running, and taken up again if its holder dies. */

/* Holds a trial that was queued or abandoned, or else asks for one. */
cairn_status cairn_start(cairn_study *study, const char *const *words, int *trial);
/* For a held run that has epochs but no checkpoint: holds a new one with its settings instead. */
cairn_status cairn_restart(cairn_study *study, int trial, int *fresh);
/* Shows other machines that the held trials are still running. Call it every few seconds. */
cairn_status cairn_heartbeat(cairn_study *study);
/* Lets go of a trial, if it is held and has no result yet. Call it at the end of a loop. */
cairn_status cairn_release(cairn_study *study, int trial);

/* Reading */

/* A parameter's value, or NAN if it does not apply. */
cairn_status cairn_number(cairn_study *study, int trial, const char *name, double *value);
/* The same as text, which a category needs; "" if it does not apply. */
cairn_status cairn_text(cairn_study *study, int trial, const char *name, char **text);
/* The epochs that a run has had, and the one after which its stint ends. Trial 0 is any
 * whole run. */
cairn_status cairn_epochs(cairn_study *study, int trial, int *from_epoch, int *to_epoch);
/* As `cairn best --json`. */
cairn_status cairn_best(cairn_study *study, const char *const *words, char **json);
/* {"trials":[...]}, with one trial, or with all if `trial` is 0. */
cairn_status cairn_trials(cairn_study *study, int trial, char **json);

#ifdef __cplusplus
}
#endif

#endif
