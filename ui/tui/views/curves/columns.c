#include "ui/tui/views/curves/columns.h"

#include "models/support/stats.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdio.h>

enum { GAP = 2, DIGITS = 3, NARROWEST = 5, WIDEST_LEVEL = 14, WIDEST_HEADING = 24 };

static Phrase cut_to(const char *text, int columns) {
    if (text_width(text) <= columns)
        return phrase_of("%s", text);
    int length = 0;
    for (int used = 0, width = 0; text[length]; used += width) {
        int bytes = text_decode(text + length, &(uint32_t){0}, &width);
        if (used + width >= columns)
            break;
        length += bytes;
    }
    return phrase_of("%.*s…", length, text);
}

static int text_columns(const Param *param, double value) {
    return text_width(setting_text(param, value, DIGITS, &(Numeral){0}));
}

/* What its values mostly need. */
static int value_width(const Param *param) {
    int width = 1;
    for (int i = 0; param->kind != PARAM_RANGE && i < fmin(param_choices(param), 64); i++)
        width = max_int(width, text_columns(param, param_choice(param, i)));
    Axis axis = {.low = param->low, .high = param->high, .log = param->log};
    for (int i = 0; param->kind == PARAM_RANGE && i < 4; i++)
        width = max_int(
            width, text_columns(param, param_snap(param, axis_value(&axis, 0.0437 + 0.3171 * i))));
    return min_int(width, WIDEST_LEVEL);
}

static int column_width(const Param *param, int widest) {
    return GAP + max_int(value_width(param), min_int(text_width(param->name), widest));
}

static int width_of(const Space *space, int count, int widest) {
    int width = 0;
    for (int i = 0; i < count; i++)
        width += column_width(&space->params[i], widest);
    return width;
}

int settings_width(const Space *space) {
    return width_of(space, space->count, WIDEST_HEADING);
}

SettingColumns setting_columns(const Space *space, Canvas panel, int taken) {
    int width = panel.width - taken;
    SettingColumns columns = {.space = space, .widest = NARROWEST};
    for (int used = 0; columns.shown < space->count; columns.shown++)
        if ((used += column_width(&space->params[columns.shown], NARROWEST)) > width)
            break;
    while (columns.widest < WIDEST_HEADING &&
           width_of(space, columns.shown, columns.widest + 1) <= width)
        columns.widest++;
    columns.listed = panel.grid->recording ? space->count : columns.shown;
    return columns;
}

void fill_setting(const SettingColumns *columns, const double *point, int index, Ink ink,
                  Item *item) {
    const Param *param = &columns->space->params[index];
    Numeral numeral;
    if (point && isnan(point[index]))
        return;
    snprintf(item->exact, sizeof item->exact, "%s",
             point ? param_write(param, point[index], &numeral) : param->name);
    item->right = param->kind != PARAM_CATEGORY;
    if (index >= columns->shown)
        return;
    if (point)
        item_set(item, ink, "%s",
                 cut_to(setting_text(param, point[index], DIGITS, &numeral), WIDEST_LEVEL).text);
    else
        item_set(item, param->context ? INK_GIVEN : INK_FAINT, "%s",
                 cut_to(param->name, column_width(param, columns->widest) - GAP).text);
}

void caption_hidden_settings(const SettingColumns *columns, Canvas panel) {
    int hidden = columns->space->count - columns->shown;
    if (hidden)
        draw_format(canvas_part(panel, 1, panel.height - 1, panel.width - 2, 1), 0, 0,
                    STYLE(INK_FAINT), " %d of %d settings ", columns->shown, columns->space->count);
}
