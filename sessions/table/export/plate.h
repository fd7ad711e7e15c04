/* Batches on multi-well plates. A trial's plate and well are two of its labels. */
#pragma once

#include "sessions/store/session.h"
#include "sessions/table/export/sink.h"

/* Whether there is a plate with so many wells. */
bool plate_check(int wells, Error *error);

/* Gives wells, row by row on new plates, to the pending trials among ids[count] that have none;
 * to all of them if one has a well that such a plate lacks. NULL stands for every trial. It is one
 * action, or none if nothing changes. */
bool plate_assign(Session *session, const int *ids, int count, int wells, Error *error);

/* Whether the label is the plate or the well. */
bool plate_is_label(const char *label);

/* Adds a worksheet that draws each plate with its trials' numbers, if any has a well. With `wells`
 * 0, it is the smallest plate that holds them. */
void plate_map_write(const Setup *setup, const Trial *const *trials, int count, int wells,
                     WorkbookWriter *workbook);
