/* The help dialog, made from the view's description and the tables of actions. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/widgets/panel.h"

#include <stdlib.h>

enum { COLUMN_WIDTH = 72, KEY_WIDTH = 11 };

typedef struct {
    App *app;
    int top, page;
} Help;

static int draw_group(App *app, Canvas canvas, int y, const ActionGroup *group) {
    draw_text(canvas, 0, y++, STYLE(INK_STRONG, 0, BOLD), group->title);
    for (const KeyAction *action = group->actions; action->name; action++) {
        bool available = !dispatch_refusal(app, action);
        Style key = {available ? INK_ACCENT : INK_FAINT, 0, BOLD};
        if (*action->keys && !dispatch_shadowed(app, action))
            draw_text(canvas, 1, y, key, key_label(action->keys).text);
        else
            draw_format(canvas, 1, y, key, ":%s", action->name);
        y = draw_wrapped(
            canvas_part(canvas, KEY_WIDTH, 0, canvas.width - KEY_WIDTH - 1, canvas.height), y,
            STYLE(available ? INK_TEXT : INK_FAINT), action->help);
    }
    return y + 1;
}

static int draw_colours(Canvas canvas, int y) {
    static const struct {
        Ink ink;
        const char *meaning;
    } COLOURS[] = {{INK_STRONG, "measured"},
                   {INK_MODEL, "predicted"},
                   {INK_GOOD, "best, or in spec"},
                   {INK_WARN, "pending"},
                   {INK_BAD, "failed, or out of spec"},
                   {INK_GOAL, "to reach"},
                   {INK_GIVEN, "given"},
                   {INK_FROZEN, "frozen"}};
    if (!theme_has_backgrounds())
        return y;
    for (int i = 0, x = 0; i < COUNT_OF(COLOURS); i++) {
        if (x + 2 + text_width(COLOURS[i].meaning) > canvas.width) {
            x = 0;
            y++;
        }
        x = draw_format(canvas, x, y, STYLE(COLOURS[i].ink), "■ %s", COLOURS[i].meaning) + 3;
    }
    return y + 1;
}

/* Returns the row after the last. */
static int draw_all(App *app, Canvas canvas, int y) {
    ActionGroup groups[MAX_GROUPS];
    int count = dispatch_groups(app, groups), columns = canvas.width >= 2 * COLUMN_WIDTH ? 2 : 1;
    y = draw_wrapped(canvas, y, STYLE(INK_DIM), app->view->about);
    y = (app->session ? draw_colours(canvas, y) : y) + 1;
    /* How to optimise comes first, as it is what a newcomer is looking for. */
    if (count > 2 && app->view->actions) {
        ActionGroup own = groups[0];
        groups[0] = groups[1];
        groups[1] = own;
    }
    int ends[2] = {y, y};
    for (int i = 0; i < count; i++) {
        int column = columns > 1 && ends[1] < ends[0];
        ends[column] = draw_group(
            app, canvas_part(canvas, column * COLUMN_WIDTH, 0, COLUMN_WIDTH, canvas.height),
            ends[column], &groups[i]);
    }
    return max_int(ends[0], ends[1]);
}

static void draw(void *data, Canvas screen) {
    Help *help = data;
    int width = screen.width >= 2 * COLUMN_WIDTH + 4 ? 2 * COLUMN_WIDTH
                                                     : min_int(COLUMN_WIDTH, screen.width - 4);
    int rows = draw_all(help->app, canvas_part(screen, 0, 0, width, 0), 0);
    Canvas inside = panel_float(screen, width, rows + 1, "Help");
    Canvas hints = cut_bottom(&inside, 1);
    help->page = inside.height;
    help->top = clamp_int(help->top, 0, rows - inside.height);
    draw_all(help->app, inside, -help->top);
    int x = draw_hint(hints, 0, 0, "Escape", "close");
    x = draw_hint(hints, x + 3, 0, "q", "quit");
    if (rows > inside.height)
        draw_hint(hints, x + 3, 0, "Up Down", "more");
}

static void press(App *app, void *data, const Key *key) {
    Help *help = data;
    help->top = clamp_int(
        help->top + (key_is(key, "Space") ? help->page : key_stride(key, help->page)), 0, 1000);
    app->quit = key_is(key, "q");
    if (key_is(key, "? Enter"))
        app_set_dialog(app, (Dialog){0});
}

void open_help(App *app) {
    app_set_dialog(app, (Dialog){.draw = draw,
                                 .key = press,
                                 .release = free,
                                 .data = duplicate(&(Help){.app = app}, 1, sizeof(Help))});
}
