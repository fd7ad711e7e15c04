/* The state of the Race view, which its files share. */
#pragma once

#include "core/simulation/race.h"
#include "ui/present/wording.h"
#include "ui/tui/app.h"

static const char *const POINT_NAMES[] = {
    [RACE_MEASURED] = "best result", [RACE_RECOMMENDED] = "recommended point"};

/* The view and its job each hold the race, since either may end first. */
typedef struct {
    Race *race;
    int holders;
} SharedRace;

typedef struct {
    SharedRace *shared; /* NULL before the first start */
    int selected;       /* a rule's index in the plan */
    RacePoint point;
    bool linear;
    Canvas panels[ACQUISITION_COUNT]; /* as last drawn, for the mouse */
} RaceView;

/* panels.c. `rule` is an index in the plan. */
Phrase entrant_title(const RacePlan *plan, int rule);
/* Who will race, and over what. */
void draw_start_line(const App *app, const RacePlan *plan, RacePoint point, bool starting,
                     Canvas canvas);
/* For a race that has spent something. */
void draw_race(const App *app, RaceView *view, bool running, Canvas canvas);
