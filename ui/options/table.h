/* The options of a command that reads a table. */
#pragma once

#include "sessions/table/import/import.h"
#include "ui/options/arguments.h"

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
// clang-format on

TableOptions argument_table_options(const Arguments *arguments);
void argument_table_options_free(TableOptions *options);
/* Reads a table as those options say. `setup` holds the names known so far. */
Table *argument_table(const Arguments *arguments, const char *path, const Setup *setup,
                      Error *error);

/* --first-epoch. */
bool argument_epoch_base(const Arguments *arguments, EpochBase *base, Error *error);
