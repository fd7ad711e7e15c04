/* From keys to actions. */
#pragma once

#include "ui/tui/app.h"

typedef struct {
    const char *title;
    const KeyAction *actions;
} ActionGroup;

enum { MAX_GROUPS = 8 };

/* Those that every view of a study has. Ends in a zeroed one. */
extern const ActionGroup SHARED_ACTIONS[];

/* Every action that there is just now, the view's own first. Returns how many groups. */
int dispatch_groups(const App *app, ActionGroup groups[MAX_GROUPS]);
/* Whether an earlier group has taken its key. */
bool dispatch_shadowed(const App *app, const KeyAction *action);
/* Why it cannot be done now, or NULL. */
const char *dispatch_refusal(App *app, const KeyAction *action);
/* Does it, or says why not. */
void dispatch_action(App *app, const KeyAction *action);

/* What the loop calls. */

/* Finishes jobs, acts on keys that waited for them, and starts the work that is now due. */
void app_update(App *app);
void app_key(App *app, const Key *key);
