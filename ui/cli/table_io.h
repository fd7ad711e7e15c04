/* What every command that reads or writes a table shares. */
#pragma once

#include "sessions/table/export/export.h"
#include "sessions/table/import/import.h"
#include "ui/cli/command.h"
#include "ui/present/advice.h"

#include <stdio.h>

/* For the list of options of such a command. */
// clang-format off
#define TABLE_OPTIONS                                                                    \
    {"worksheet", 0, "NAME", "which worksheet of a workbook holds the table"},           \
    {"columns", 0, "A,B,...", "the names of the columns of a table that has no header"}, \
    {"ignore", 0, "A,B,...", "columns of the table to leave out"},                       \
    {"read", 0, "CELL=TEXT", "read such cells as that text, as in '<LOD=0'"},            \
    {"decimal", 0, "MARK", "the table's decimal mark, . or , if it leaves that open"},   \
    {"delimiter", 0, "CHAR", "what separates the table's cells: a character, or tab"},   \
    {"encoding", 0, "NAME", "the table's encoding, such as UTF-8 or WINDOWS-1252"}
#define PLATE_OPTION {"plate", 0, "WELLS", "give each trial a well on a plate of 24, 96 or 384"}
// clang-format on

TableOptions argument_table_options(const Arguments *arguments);
void argument_table_options_free(TableOptions *options);
/* Reads a table as those options say. `setup` holds the names known so far. */
Table *argument_table(const Arguments *arguments, const char *path, const Setup *setup,
                      Error *error);

/* --plate; 0 if it is not given. */
bool argument_plate(const Arguments *arguments, int *wells, Error *error);
/* Gives the trials wells, if `wells` is not 0, and saves their run sheet, if `path` is not NULL;
 * "-" is standard output. `ids` is as in ExportOptions. */
bool sheet_issue(Session *session, const int *ids, int count, int wells, const char *path,
                 Error *error);

/* How advice can be followed by someone who typed this command. It borrows from both. */
Audience command_audience(const Command *command, const Arguments *arguments);
/* A line for each, with its advice. Empties the list. */
void remarks_print(Remarks *remarks, const Command *command, const Arguments *arguments,
                   FILE *stream);

/* --first-epoch. */
bool argument_epoch_base(const Arguments *arguments, EpochBase *base, Error *error);

/* Saves the export or a sheet, or prints it if `path` is "-": made printable for a terminal, and
 * exactly for a file or a pipe. */
bool table_output(const Study *study, ExportOptions options, const char *path, Error *error);
