/* The view that is shown, as an SVG picture or as the numbers behind it. It needs no terminal. */
#pragma once

#include "ui/tui/app.h"

/* Shows the tab with this name, and unless `panel` is NULL maximises the panel whose title starts
 * so, or else holds it. Waits until all that they show has been worked out. */
bool export_prepare(App *app, const char *view, const char *panel, Error *error);
/* The name's ending, .svg or .csv, says which. It replaces only an earlier file of that kind. Where
 * a panel is maximised, only that is saved. It draws over app->grid. */
bool export_view(App *app, const char *path, Error *error);
/* Whether the name has either ending. */
bool export_check_name(const char *path, Error *error);
