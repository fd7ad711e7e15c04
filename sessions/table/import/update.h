/* What a row changes in the trial that it was paired with. Unless it corrects the trial, it only
 * fills gaps; and an empty cell never erases a value. */
#pragma once

#include "sessions/table/import/pairing.h"

typedef struct {
    bool results, settings, note, exclusion, labels, bookkeeping;
    bool disputed; /* the row has another note, exclusion or label, which is not taken */
} TrialUpdate;

TrialUpdate update_plan(const Rows *rows, const Trial *read, const Pairing *pairing);
bool update_changes(const TrialUpdate *update);
/* `trial` is a working copy of the pairing's. */
void update_apply(const TrialUpdate *update, const Rows *rows, const Trial *read,
                  const Pairing *pairing, Trial *trial);

/* Sets the status that its measurements would give it if they were told. */
void settle_values(const Setup *setup, Trial *trial);
/* Whether `note` is `part` or, unless it must be `whole`, has it among its clauses. */
bool note_says(const char *note, const char *part, bool whole);
/* Adds to the trial's note what that does not say yet. `note` may be NULL. */
void note_join(Trial *trial, const char *note);
