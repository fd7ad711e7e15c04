/* Settings as the columns of a listing, in whatever width is left for them. */
#pragma once

#include "ui/tui/widgets/listing.h"

typedef struct {
    const Space *space;
    int shown;  /* the first that many fit */
    int listed; /* those, or for a CSV all */
    int widest; /* headings are cut to this, or to the width of their values */
} SettingColumns;

/* With whole headings, and the gap before each. */
int settings_width(const Space *space);
/* In the panel's width, less what the other columns take. */
SettingColumns setting_columns(const Space *space, Canvas panel, int taken);
/* The heading, if `point` is NULL. */
void fill_setting(const SettingColumns *columns, const double *point, int index, Ink ink,
                  Item *item);
/* Says on the panel's border how many do not fit. */
void caption_hidden_settings(const SettingColumns *columns, Canvas panel);
