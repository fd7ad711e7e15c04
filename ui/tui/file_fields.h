/* The lines of forms that name files, and those that say how to read a table. */
#pragma once

#include "sessions/table/read/table.h"
#include "ui/tui/widgets/form.h"

/* With a leading ~/ expanded, as no shell has seen it. The caller frees it. */
char *typed_path(const char *text);
/* Likewise, and with .cairn added if it has no extension. */
char *typed_study_path(const char *text);

/* A line for each of TableOptions. They must be the form's last. */
void add_table_fields(Form *form);
/* What those lines say. It lasts until the next key. */
bool typed_table_options(Form *form, TableOptions *options, Error *error);
/* Reads the table that `field` names, as those lines say. `setup` holds the names known so far. */
Table *typed_table(Form *form, int field, const Setup *setup, Error *error);

/* A line that chooses a plate, and the number of wells that it says; 0 for none. */
void add_plate_field(Form *form);
int typed_wells(Form *form, int field);
