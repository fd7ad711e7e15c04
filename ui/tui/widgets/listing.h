/* Rows and columns with a selection. Only what is in sight is asked for, so any length is quick. */
#pragma once

#include "ui/tui/grid.h"
#include "ui/tui/key.h"

/* What a listing remembers between frames. Start from zero. */
typedef struct {
    int selected, top;
    int shift; /* columns scrolled out of sight, after the first */
    int rows;
    Canvas body; /* where the rows were last drawn */
} Listing;

typedef struct {
    char text[256];
    char exact[128]; /* for a CSV, if the text is rounded, shortened, a picture or left empty */
    Style style;
    bool right; /* aligned as a number */
} Item;

enum { LISTING_HEADING = -1 };

typedef struct {
    int rows, columns;
    /* Fills a zeroed item. `row` may be LISTING_HEADING, which a CSV asks for even where the screen
     * has no heading. A column that is empty in sight is hidden. */
    void (*fill)(const void *context, int row, int column, Item *item);
    const void *context;
    bool no_heading, no_selection;
} ListingSource;

void listing_draw(Listing *listing, Canvas canvas, const ListingSource *source);
/* Handles arrows, paging, the wheel and clicks. False if the key is not for the listing. */
bool listing_key(Listing *listing, const Key *key);
void item_set(Item *item, Ink ink, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Sets only what a CSV gets. */
void item_number(Item *item, double value);

/* For a KeyAction that hands its keys to listing_key(). */
#define LISTING_KEYS "Up Down Left Right PageUp PageDown Home End WheelUp WheelDown"
