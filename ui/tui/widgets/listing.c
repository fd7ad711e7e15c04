#include "ui/tui/widgets/listing.h"

#include "models/support/stats.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { GAP = 2, NARROWEST_COLUMN = 6, WIDEST_COLUMN = 40 };

void item_set(Item *item, Ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item->text, sizeof item->text, format, arguments);
    va_end(arguments);
    item->style.ink = ink;
}

void item_number(Item *item, double value) {
    if (isfinite(value))
        snprintf(item->exact, sizeof item->exact, "%s", number_exact(value).text);
}

static Item item_at(const ListingSource *source, int row, int column) {
    Item item = {0};
    if (row != LISTING_HEADING || !source->no_heading)
        source->fill(source->context, row, column, &item);
    return item;
}

static int rows_in_sight(const Listing *listing) {
    return min_int(listing->body.height, listing->rows - listing->top);
}

static int column_width(const Listing *listing, const ListingSource *source, int column) {
    int width = 0;
    for (int i = 0; i < rows_in_sight(listing); i++)
        width = max_int(width, text_width(item_at(source, listing->top + i, column).text));
    return width ? max_int(width, text_width(item_at(source, LISTING_HEADING, column).text)) : 0;
}

static void draw_item(Canvas canvas, int y, Item item) {
    if (item.right)
        draw_right(canvas, y, item.style, item.text);
    else
        draw_text(canvas, 0, y, item.style, item.text);
}

static void draw_scrollbar(const Listing *listing) {
    Canvas body = listing->body;
    if (listing->rows <= body.height)
        return;
    int length = max_int(1, body.height * body.height / listing->rows);
    int start = (int)((long)listing->top * (body.height - length) / (listing->rows - body.height));
    draw_fill(canvas_part(body, body.width - 1, start, 1, length), L'┃', STYLE(INK_FAINT));
}

static const char *exact_text(const Item *item) {
    return *item->exact ? item->exact : item->text;
}

/* A row's first cell names it, without any mark before it. */
static void record_rows(Canvas canvas, const ListingSource *source) {
    for (int row = 0; row < source->rows; row++) {
        Item first = item_at(source, row, 0);
        int mark = (int)strlen("★ ");
        bool marked = !strncmp(first.text, "★ ", mark) || !strncmp(first.text, "▸ ", mark);
        for (int column = 1; column < source->columns; column++) {
            Item heading = {0};
            source->fill(source->context, LISTING_HEADING, column, &heading);
            Item item = item_at(source, row, column);
            canvas_text_value(canvas, exact_text(&heading),
                              *first.exact ? first.exact : first.text + (marked ? mark : 0),
                              exact_text(&item));
        }
    }
}

void listing_draw(Listing *listing, Canvas canvas, const ListingSource *source) {
    if (canvas.grid->recording && source->columns > 1)
        record_rows(canvas, source);
    Canvas heading = cut_top(&canvas, !source->no_heading);
    listing->body = canvas;
    listing->rows = source->rows;
    listing->selected = clamp_int(listing->selected, 0, source->rows - 1);
    listing->shift = clamp_int(listing->shift, 0, source->columns - 2);
    listing->top =
        clamp_int(listing->top, listing->selected - canvas.height + 1, listing->selected);
    listing->top = clamp_int(listing->top, 0, source->rows - canvas.height);
    if (source->rows > 0 && !source->no_selection)
        draw_fill(canvas_part(canvas, 0, listing->selected - listing->top, canvas.width, 1), ' ',
                  STYLE(0, INK_CHOSEN, LIT));
    int x = 1, end = canvas.width - 1, column = 0;
    for (; column < source->columns && x < end; column += column ? 1 : 1 + listing->shift) {
        int width = column_width(listing, source, column);
        if (width > end - x && end - x < NARROWEST_COLUMN)
            break;
        width = min_int(width, end - x);
        if (column < source->columns - 1)
            width = min_int(width, max_int(WIDEST_COLUMN, canvas.width / 2));
        Item title = item_at(source, LISTING_HEADING, column);
        title.style = STYLE(title.style.ink ? title.style.ink : INK_DIM, 0, BOLD);
        draw_item(canvas_part(heading, x, 0, width, 1), 0, title);
        for (int i = 0; i < rows_in_sight(listing); i++)
            draw_item(canvas_part(canvas, x, 0, width, canvas.height), i,
                      item_at(source, listing->top + i, column));
        x += width ? width + GAP : 0;
    }
    if (listing->shift)
        draw_glyph(heading, 0, 0, L'‹', STYLE(INK_ACCENT));
    if (column < source->columns)
        draw_glyph(heading, end, 0, L'›', STYLE(INK_ACCENT));
    draw_scrollbar(listing);
}

bool listing_key(Listing *listing, const Key *key) {
    int stride = key_stride(key, max_int(listing->body.height - 1, 1));
    int row = listing->top + key->y - listing->body.y;
    if (stride)
        listing->selected = clamp_int(listing->selected + stride, 0, listing->rows - 1);
    else if (key_is(key, "Left Right"))
        listing->shift = max_int(0, listing->shift + (key_is(key, "Left") ? -1 : 1));
    else if ((key->kind == KEY_CLICKED || key->kind == KEY_DRAGGED) &&
             canvas_holds(listing->body, key->x, key->y) && row < listing->rows)
        listing->selected = row;
    else
        return false;
    return true;
}
