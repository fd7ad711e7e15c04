/* Short forms for the tests of sessions. Each test has a process, and so an `error`, of its own. */
#pragma once

#include "sessions/actions/report.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>

extern Error error;

#define SUCCEEDS(call) cr_assert(call, "%s: %s", #call, error.message)
#define REFUSED(call, text) (assert_failed(call, #call), assert_contains(error.message, text))

void assert_failed(bool succeeded, const char *call);

Session *reopened(const char *name);
const char *text_of(const Session *session);
/* Fails the test if there is no such trial. */
const Trial *trial_of(const Session *session, int id);
/* Makes x a pending trial of a study with one parameter, and returns its number. */
int planned(Session *session, double x, int to_epoch);
bool told(Session *session, int trial, Words values);
/* Makes x pending as a run's own trial. */
int leased(Session *session, int run, double x, int to_epoch);
/* Writes bytes to a file in the temporary folder, and returns its path. */
const char *temp_bytes(const char *name, const char *bytes, size_t size);
/* Overwrites `to` in place, as cp does. Both are in the temporary folder. */
void copy_file(const char *from, const char *to);
bool same_bytes(const char *name, const char *other);
/* Runs SQL on a file as another program would. Gives its rows, a line each, with | between cells.
 */
const char *run_sql(const char *name, const char *sql);
/* The history, and the study at each of its first `positions`, as text. */
const char *history_text(const Session *session, int positions);
