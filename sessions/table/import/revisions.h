/* Rows that are earlier ones with a cell changed.
 *
 * A row that differs from every trial is usually a new experiment. It is taken for a revision where
 * a trial is missing from the table, the row differs from that trial in one respect, and the table
 * is a later version of the one that brought the trial: it holds that one's other rows, or its
 * bookkeeping names the same experiment. */
#pragma once

#include "sessions/table/import/pairing.h"

/* For when every other pair is made. Pairs revisions as FATE_CORRECTS, or as FATE_KNOWN where the
 * study does not hold the cell that changed, and sets the matcher's series. Returns how many are
 * FATE_CORRECTS. */
int revisions_find(Matcher *matcher);

/* Asks whether those rows are corrections. Returns false. */
bool revisions_ask(const Matcher *matcher, int count, Error *error);

/* How a row differs from its trial: "y 15 instead of 51". The caller frees it. */
char *write_change(const Setup *setup, const Trial *read, const Trial *stored);
