/* What every command that reads or writes a table shares. */
#pragma once

#include "sessions/table/export/export.h"
#include "ui/cli/command.h"
#include "ui/options/table.h"

#include <stdio.h>

// clang-format off
#define PLATE_OPTION {"plate", 0, "WELLS", "give each trial a well on a plate of 24, 96 or 384"}
// clang-format on

/* --plate; 0 if it is not given. */
bool argument_plate(const Arguments *arguments, int *wells, Error *error);
/* Gives the trials wells, if `wells` is not 0, and saves their run sheet, if `path` is not NULL;
 * "-" is standard output. `ids` is as in ExportOptions. */
bool sheet_issue(Session *session, const int *ids, int count, int wells, const char *path,
                 Error *error);

/* A line for each, with its advice. Empties the list. */
void remarks_print(Remarks *remarks, const Command *command, const Arguments *arguments,
                   FILE *stream);

/* Saves the export or a sheet, or prints it if `path` is "-": made printable for a terminal, and
 * exactly for a file or a pipe. */
bool table_output(const Study *study, ExportOptions options, const char *path, Error *error);
