/* The names of cells, such as AB12. Rows and columns count from 0. */
#pragma once

#include <stdbool.h>

/* A worksheet's size in Excel, which refuses a file that goes past it. */
enum { WORKSHEET_ROWS = 1 << 20, WORKSHEET_COLUMNS = 1 << 14 };

typedef struct {
    char text[8];
} ColumnLetters;

ColumnLetters column_letters(int column);

/* Reads the name that starts `text`, and returns the rest; or NULL if no worksheet has that cell.
 */
const char *reference_read(const char *text, int *row, int *column);
