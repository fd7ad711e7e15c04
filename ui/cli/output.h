/* Printing for the command line. Users' text goes through here, so that no control character or
 * escape sequence in it reaches the terminal. */
#pragma once

#include "core/study/study.h"
#include "models/support/memory.h"
#include "ui/present/printable.h"

#include <stdio.h>

/* Prints the text, made printable, and a newline; and frees it. */
void print_taken(FILE *stream, char *text);
#define print_line(stream, ...) print_taken(stream, format_text(__VA_ARGS__))

/* Text in aligned columns. Start from (Columns){.count = n}, and add cells row by row. */
typedef struct {
    int count;
    char **cells;
    int cell_count;
    int indent;
} Columns;

/* Adds a cell, and frees the text. */
void columns_take(Columns *columns, char *text);
#define columns_add(columns, ...) columns_take(columns, format_text(__VA_ARGS__))
void columns_add_pair(void *columns, const char *first, const char *second);
/* Leaves out a column that is empty below its first row, and frees the cells. */
void columns_print(Columns *columns, FILE *stream);

/* JSON values, written piece by piece because jansson prints 8.3 as 8.3000000000000007. */

/* NULL gives null. */
void print_json_text(FILE *stream, const char *text);
/* The shortest exact form; null unless it is finite. */
void print_json_number(FILE *stream, double value);
/* {"temp":61.5,"solvent":"THF"}, without the parameters that do not apply. */
void print_json_point(FILE *stream, const Space *space, const double *point);
/* {"yield":81.2,"cost":3}, from values[outcome_count]. */
void print_json_values(FILE *stream, const Setup *setup, const double *values);
/* ,"name":8.3 */
void print_json_field(FILE *stream, const char *name, double value);
