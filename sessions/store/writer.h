/* Writes a history as rows of the present format. */
#pragma once

#include "sessions/store/database.h"
#include "sessions/store/history.h"

/* Within a transaction, writes the actions after `from`, up to `until`, and returns the checksum
 * that they end in. From 0, it first makes the tables. */
uint64_t history_write(Database *database, const StudyHistory *history, int from, int until);

/* Whether two trials would be the same row. Curves are rows of their own, and are not compared. */
bool same_trial_row(const Setup *setup, const Trial *a, const Trial *b);
