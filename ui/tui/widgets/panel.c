#include "ui/tui/widgets/panel.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <stdio.h>
#include <string.h>

static bool is_border(const Cell *cell) {
    return cell && cell->codes[0] >= L'─' && cell->codes[0] <= L'╰';
}

Canvas panel_box(Canvas canvas, Ink ink, const char *title) {
    Style line = {INK_BORDER};
    int right = canvas.width - 1, bottom = canvas.height - 1;
    for (int x = 0; x <= right; x++) {
        draw_glyph(canvas, x, 0, x == 0 ? L'╭' : x == right ? L'╮' : L'─', line);
        draw_glyph(canvas, x, bottom, x == 0 ? L'╰' : x == right ? L'╯' : L'─', line);
    }
    for (int y = 1; y < bottom; y++) {
        draw_glyph(canvas, 0, y, L'│', line);
        draw_glyph(canvas, right, y, L'│', line);
    }
    if (*title) {
        int end = draw_format(canvas_part(canvas, 0, 0, right - 1, 1), 1, 0, STYLE(ink, 0, BOLD),
                              " %s", title);
        draw_glyph(canvas, end, 0, ' ', line);
    }
    return canvas_inset(canvas, 1, 1);
}

Canvas panel_titled(Canvas *canvas, Ink ink, const char *title) {
    Grid *grid = canvas->grid;
    PanelRecord record = {
        .rect = canvas_rect(*canvas), .title = phrase_of("%s", title), .ink = ink};
    if (!canvas->width || !canvas->height)
        return *canvas;
    APPEND(grid->panels, grid->panel_count, record);
    if (grid->shown.grid && grid->shown.panel == grid->panel_count - 1) {
        record.rect = grid->shown.rect;
        *canvas = canvas_of(grid->shown.grid, record.rect);
        APPEND(canvas->grid->panels, canvas->grid->panel_count, record);
    }
    canvas_hotspot(canvas_part(*canvas, 1, 0, text_width(title) + 2, 1), "F");
    return panel_box(*canvas, ink, title);
}

Canvas panel_spare_row(Canvas view) {
    Grid *grid = view.grid;
    if (!grid->shown.grid)
        return canvas_part(view, 0, 0, 0, 0);
    Canvas rest = canvas_of(grid->shown.grid, grid->shown.rect), row = cut_bottom(&rest, 1);
    grid->shown.rect = canvas_rect(rest);
    return row;
}

void panel_light(Canvas canvas, Ink ink) {
    PanelRecord *record = (PanelRecord *)grid_panel_at(canvas.grid, canvas.x, canvas.y);
    if (record && record->rect.x == canvas.x && record->rect.y == canvas.y)
        record->lit = ink;
    for (int y = 0; y < canvas.height; y++) {
        int stride = y == 0 || y == canvas.height - 1 ? 1 : max_int(canvas.width - 1, 1);
        for (int x = 0; x < canvas.width; x += stride)
            if (is_border(canvas_cell(canvas, x, y)))
                canvas_cell(canvas, x, y)->style.ink = ink;
    }
}

static void write_on_border(Canvas canvas, int y, Style style, const char *text) {
    int x = canvas.width - text_width(text) - 3;
    if (x > 0 && is_border(canvas_cell(canvas, x, y)))
        draw_format(canvas, x, y, style, " %s ", text);
}

void panel_badge(Canvas canvas, Style style, const char *text) {
    write_on_border(canvas, 0, style, text);
}

void panel_caption(Canvas canvas, Style style, const char *text) {
    write_on_border(canvas, canvas.height - 1, style, text);
}

void panel_hint(Canvas canvas, bool at_foot, const char *keys, const char *label) {
    int width = hint_width(keys, label) + 2;
    Canvas border =
        canvas_part(canvas, canvas.width - 1 - width, at_foot ? canvas.height - 1 : 0, width, 1);
    if (width + 2 > canvas.width || !is_border(canvas_cell(border, 0, 0)))
        return;
    draw_fill(border, ' ', STYLE(0));
    draw_hint(border, 1, 0, keys, label);
}

Canvas panel_float(Canvas screen, int width, int height, const char *title) {
    Canvas box = canvas_centre(screen, width + 4, height + 2);
    draw_fill(box, ' ', STYLE(INK_TEXT, INK_RAISED));
    Canvas inside = panel_box(box, INK_STRONG, title);
    panel_light(box, INK_ACCENT);
    return canvas_inset(inside, 1, 0);
}

void draw_notice(Canvas canvas, const char *text) {
    int width = min_int(text_width(text), min_int(canvas.width - 2, 60));
    int rows = draw_wrapped(canvas_centre(canvas, width, 0), 0, STYLE(0), text);
    draw_wrapped(canvas_centre(canvas, width, rows), 0, STYLE(INK_DIM), text);
}

void draw_meter(Canvas canvas, double share, Ink ink) {
    for (int x = 0; x < canvas.width; x++) {
        bool filled = x + 0.5 < share * canvas.width;
        draw_glyph(canvas, x, 0,
                   !filled           ? L'─'
                   : theme_unicode() ? L'━'
                                     : '=',
                   STYLE(filled ? ink : INK_BORDER));
    }
}

KeyLabel key_label(const char *keys) {
    static const char *const SHOWN[][2] = {
        {"Left Right Up Down", "arrows"},
        {"Up Down", "↑↓"},
        {"Left Right", "←→"},
        {"S-Left S-Right", "shift+arrows"},
        {"Enter", "enter"},
        {"Escape", "esc"},
        {"Space", "space"},
        {"Tab", "tab"},
        {"PageUp PageDown", "pgup pgdn"},
        {"y x", "y x"},
        {"Delete", "del"},
        {"[ ]", "[ ]"},
        {"1 2", "1-9"},
        {", .", ", ."},
        {"- +", "- +"},
        {"x y", "x y"},
    };
    KeyLabel label;
    bool control = !strncmp(keys, "C-", 2);
    keys += control ? 2 : 0;
    snprintf(label.text, sizeof label.text, "%s%.*s", control ? "^" : "", (int)strcspn(keys, " "),
             keys);
    for (int i = COUNT_OF(SHOWN) - 1; i >= 0; i--)
        if (!strncmp(keys, SHOWN[i][0], strlen(SHOWN[i][0])))
            snprintf(label.text, sizeof label.text, "%s", SHOWN[i][1]);
    return label;
}

int hint_width(const char *keys, const char *label) {
    return text_width(key_label(keys).text) + 1 + text_width(label);
}

int draw_hint(Canvas canvas, int x, int y, const char *keys, const char *label) {
    int end = draw_text(canvas, x, y, STYLE(INK_ACCENT, 0, BOLD), key_label(keys).text);
    end = draw_text(canvas, end + 1, y, STYLE(INK_DIM), label);
    canvas_hotspot(canvas_part(canvas, x, y, end - x, 1), keys);
    return end;
}
