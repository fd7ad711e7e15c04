/* The terminal's modes and picture. The only file that knows ncurses, of which it uses terminfo
 * alone: its screen library has no 24-bit colour on a terminal of the usual types. */
#pragma once

#include "models/support/error.h"
#include "ui/tui/grid.h"

#include <stdio.h>

/* Fails unless standard input and output are a terminal that can show a screen. */
bool terminal_check(Error *error);
/* Takes the terminal over and sets the theme by it. From here on a crash restores it too. */
bool terminal_open(FILE *output, Error *error);
void terminal_close(void);
/* The terminal type in use, which is a stand-in if TERM is not known here. */
const char *terminal_type(void);
void terminal_size(int *width, int *height);
/* Sends only what has changed. */
void terminal_show(const Grid *grid);
/* Makes the next terminal_show() send everything. */
void terminal_forget(void);
/* Gives the terminal back, stops the process, and takes it again once continued. */
void terminal_suspend(void);
