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

/* A line of `lead` and then the settings, as they would be typed. */
void print_point(const char *lead, const Space *space, const double *point);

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
