#include "sessions/table/workbook/reference.h"

#include <stddef.h>

ColumnLetters column_letters(int column) {
    ColumnLetters letters = {0};
    int length = 0;
    for (int rest = column; rest >= 0; rest = rest / 26 - 1)
        length++;
    for (int rest = column; rest >= 0; rest = rest / 26 - 1)
        letters.text[--length] = 'A' + rest % 26;
    return letters;
}

const char *reference_read(const char *text, int *row, int *column) {
    int across = 0, down = 0;
    for (; (*text | 0x20) >= 'a' && (*text | 0x20) <= 'z' && across <= WORKSHEET_COLUMNS; text++)
        across = 26 * across + (*text | 0x20) - 'a' + 1;
    for (; *text >= '0' && *text <= '9' && down <= WORKSHEET_ROWS; text++)
        down = 10 * down + *text - '0';
    *row = down - 1;
    *column = across - 1;
    return across && down && across <= WORKSHEET_COLUMNS && down <= WORKSHEET_ROWS ? text : NULL;
}
