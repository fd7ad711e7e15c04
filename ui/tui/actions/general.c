/* Getting about: tabs, the palette, Escape and quitting. */
#include "ui/tui/actions/actions.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/widgets/menu.h"
#include "ui/tui/widgets/panel.h"

static const char *unless_open(const App *app) {
    return app->session ? NULL : "no study is open";
}

static void pick_tab(App *app) {
    const View *tabs[MAX_VIEWS];
    int count = app_tabs(app, tabs), index = app->key.name[0] - '1';
    for (int i = 0; i < count && key_is(&app->key, "Tab S-Tab"); i++)
        if (tabs[i] == app->view)
            index = (i + (key_is(&app->key, "Tab") ? 1 : count - 1)) % count;
    if (index >= 0 && index < count)
        app->view = tabs[index];
}

static bool reads_before(Rect a, Rect b) {
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

/* The panel after `current` in reading order, from 1; or 0 after the last. NULL gives the first. */
static int next_panel(const Grid *layout, const PanelRecord *current) {
    const PanelRecord *next = NULL;
    for (const PanelRecord *panel = layout->panels; panel < layout->panels + layout->panel_count;
         panel++)
        if ((!current || reads_before(current->rect, panel->rect)) &&
            (!next || reads_before(panel->rect, next->rect)))
            next = panel;
    return next ? 1 + (int)(next - layout->panels) : 0;
}

/* After the panels in sight come any that a view draws only while one is maximised. */
static int next_maximised(const Grid *layout, int current) {
    if (current > layout->panel_count)
        return current + 1;
    return next_panel(layout, current ? &layout->panels[current - 1] : NULL)
               ?: layout->panel_count + 1;
}

/* A click on a title comes here too. Keys may have been typed ahead, so the layout is made anew. */
static void maximise_panel(App *app) {
    bool on_title = app->key.x && grid_panel_at(&app->grid, app->key.x, app->key.y);
    int current = app->maximised;
    app_maximise(app, 0);
    app_draw(app, app->grid.width, app->grid.height);
    const Grid *layout = &app->grid;
    if (on_title && !current && grid_panel_at(layout, app->key.x, app->key.y))
        app_maximise(app,
                     1 + (int)(grid_panel_at(layout, app->key.x, app->key.y) - layout->panels));
    else if (!on_title)
        app_maximise(app, next_maximised(layout, current));
    if (app->maximised > layout->panel_count) /* This ends the round if there is no such panel. */
        app_draw(app, app->grid.width, app->grid.height);
}

static void run_chosen(App *app, const MenuItem *item) {
    const KeyAction *action = item->value;
    app->key = key_named(action->keys);
    dispatch_action(app, action);
}

static void open_palette(App *app) {
    Menu *menu = menu_open(app, "Commands", run_chosen);
    ActionGroup groups[MAX_GROUPS];
    int count = dispatch_groups(app, groups);
    for (int i = 0; i < count; i++)
        for (const KeyAction *action = groups[i].actions; action->name; action++) {
            KeyLabel key = key_label(dispatch_shadowed(app, action) ? "" : action->keys);
            menu_add(menu, (MenuItem){.name = action->name,
                                      .detail = action->help,
                                      .key = key.text,
                                      .faint = dispatch_refusal(app, action) != NULL,
                                      .value = action});
        }
}

static void go_back(App *app) {
    const View *tabs[MAX_VIEWS];
    const JobKind *job = jobs_state(app->jobs).kind;
    if (app->playing && !app->live) {
        set_playing(app, false);
    } else if (job && job->on_request) {
        jobs_cancel(app->jobs, job);
        app_say(app, INK_WARN, "cancelled %s", job->label);
    } else if (job && job->holds_keys) {
        app_say(app, INK_WARN, "this cannot be stopped half way");
    } else if (app->maximised) {
        app_maximise(app, 0);
    } else if (app->past) {
        app_travel(app, 0);
    } else if (app_tabs(app, tabs) && app->view != tabs[0]) {
        app->view = tabs[0];
    } else if (app->session && app->from_start) {
        app_open(app, NULL);
    } else {
        app_say(app, INK_DIM, "q quits");
    }
}

static void quit(App *app) {
    app->quit = true;
}

const KeyAction GENERAL_ACTIONS[] = {
    {"help", "?", "this view and its keys", open_help},
    {"commands", ":", "find any action by name", open_palette, NULL, WAITS},
    {"quit", "q", "leave; every change was saved as it was made", quit, NULL, WAITS},
    {"next view", "Tab S-Tab", "show the next tab", pick_tab, unless_open},
    {"view", "1 2 3 4 5 6 7 8 9", "show a tab by its number", pick_tab, unless_open},
    {"maximise", "F", "enlarge a panel, then the next; or click its title", maximise_panel},
    {"back", "Escape", "close, cancel, or go back", go_back},
    {0},
};
