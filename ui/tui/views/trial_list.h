/* A view's table of trials. Its selection is the app's selected trial. */
#pragma once

#include "ui/present/trial_table.h"
#include "ui/tui/app.h"
#include "ui/tui/widgets/listing.h"

typedef enum { LIST_BY_NUMBER, LIST_BEST_FIRST, LIST_FRONT } TrialOrder;

/* Start from zero. */
typedef struct {
    const App *app;
    Listing listing;
    TrialTable table;
    int *rows; /* [listing.rows]: indices of trials */
    /* What those were made for. */
    int revision, outcome;
    TrialOrder order;
} TrialList;

/* For View.update. Any order but by number needs SHOW_FLAGS among the kinds. */
void trial_list_update(const App *app, TrialList *list, const TrialColumnKind *kinds,
                       TrialOrder order);
void trial_list_free(TrialList *list);
const Trial *trial_list_row(const TrialList *list, int row);
/* Its status, or "running". */
const char *trial_list_status(const TrialList *list, const Trial *trial);
/* The width that shows every column, going by a sample of the rows. */
int trial_list_width(const TrialList *list);
void trial_list_draw(TrialList *list, Canvas canvas, bool with_heading);
/* Acts on app->key. */
void trial_list_key(App *app, TrialList *list);
