#include "ui/tui/widgets/menu.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/widgets/editor.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"

#include <stdlib.h>
#include <string.h>

enum { MENU_WIDTH = 84, MENU_ROWS = 20 };

struct Menu {
    char *title;
    void (*choose)(App *, const MenuItem *);
    MenuItem *items;
    int count;
    int *matches; /* [match_count]: indices of items, the best matches first */
    int match_count;
    Editor filter;
    Listing listing;
};

static void release(void *data) {
    Menu *menu = data;
    for (int i = 0; i < menu->count; i++) {
        free((char *)menu->items[i].name);
        free((char *)menu->items[i].detail);
        free((char *)menu->items[i].key);
    }
    free(menu->items);
    free(menu->matches);
    free(menu->title);
    editor_free(&menu->filter);
    free(menu);
}

typedef enum { MATCH_START, MATCH_NAME, MATCH_DETAIL, MATCH_NONE } MenuMatch;

static MenuMatch match(const MenuItem *item, const char *typed) {
    const char *found = strcasestr(item->name, typed);
    if (found)
        return found == item->name ? MATCH_START : MATCH_NAME;
    return strcasestr(item->detail, typed) ? MATCH_DETAIL : MATCH_NONE;
}

static void narrow(Menu *menu) {
    menu->match_count = menu->listing.selected = 0;
    for (MenuMatch wanted = 0; wanted < MATCH_NONE; wanted++)
        for (int i = 0; i < menu->count; i++)
            if (match(&menu->items[i], menu->filter.text) == wanted)
                APPEND(menu->matches, menu->match_count, i);
    menu->listing.rows = menu->match_count;
}

static void fill(const void *context, int row, int column, Item *item) {
    const Menu *menu = context;
    const MenuItem *shown = &menu->items[menu->matches[row]];
    const char *texts[] = {shown->name, shown->key, shown->detail};
    static const Ink INKS[] = {INK_STRONG, INK_ACCENT, INK_DIM};
    item_set(item, shown->faint ? INK_FAINT : INKS[column], "%s", texts[column]);
}

static void draw(void *data, Canvas screen) {
    Menu *menu = data;
    Canvas inside =
        panel_float(screen, min_int(MENU_WIDTH, screen.width - 6),
                    min_int(min_int(menu->count, MENU_ROWS) + 2, screen.height - 4), menu->title);
    editor_draw(&menu->filter, cut_top(&inside, 1), true, " type to narrow, enter to choose");
    cut_top(&inside, 1);
    listing_draw(&menu->listing, inside,
                 &(ListingSource){.rows = menu->match_count,
                                  .columns = 3,
                                  .fill = fill,
                                  .context = menu,
                                  .no_heading = true});
    if (!menu->match_count)
        draw_notice(inside, "nothing matches");
}

static void press(App *app, void *data, const Key *key) {
    Menu *menu = data;
    bool chosen = key_is(key, "Enter");
    if (editor_key(&menu->filter, key))
        narrow(menu);
    else
        chosen |= listing_key(&menu->listing, key) && key->kind == KEY_CLICKED;
    if (!chosen || menu->listing.selected >= menu->match_count)
        return;
    const MenuItem *item = &menu->items[menu->matches[menu->listing.selected]];
    MenuItem kept = {.value = item->value, .number = item->number};
    void (*choose)(App *, const MenuItem *) = menu->choose;
    app_set_dialog(app, (Dialog){0});
    choose(app, &kept);
}

Menu *menu_open(App *app, const char *title, void (*choose)(App *, const MenuItem *)) {
    Menu *menu = allocate(1, sizeof *menu);
    menu->title = duplicate_text(title);
    menu->choose = choose;
    editor_set(&menu->filter, "");
    app_set_dialog(app, (Dialog){.draw = draw, .key = press, .release = release, .data = menu});
    return menu;
}

void menu_add(Menu *menu, MenuItem item) {
    item.name = duplicate_text(item.name);
    item.detail = duplicate_text(item.detail ? item.detail : "");
    item.key = duplicate_text(item.key ? item.key : "");
    APPEND(menu->matches, menu->match_count, menu->count);
    APPEND(menu->items, menu->count, item);
    menu->listing.rows = menu->count;
}
