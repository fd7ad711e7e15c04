/* What each colour means, and what it looks like in each theme. Screens, pictures and the report
 * name an Ink, and only this file knows red from green. screens.md has the table of meanings. */
#pragma once

#include "core/study/study.h"

#include <stdint.h>

typedef enum { THEME_DARK, THEME_LIGHT, THEME_COUNT } Theme;

/* 0xRRGGBB, in sRGB. */
typedef uint32_t Colour;

/* A role, a level of a ramp, or a wash of either. It is the same in every theme. No ink is the
 * usual text colour or, as a background, whatever lies beneath. */
typedef uint16_t Ink;

enum {
    INK_NONE,
    /* Backgrounds. */
    INK_PAPER,
    INK_RAISED, /* bars and dialogs */
    INK_FIELD,  /* where text is typed */
    INK_SHADE,  /* a region of a plot */
    INK_CHOSEN, /* a selection */
    /* Greys, by how much they ask to be read. */
    INK_BORDER,
    INK_FAINT,
    INK_DIM,
    INK_TEXT,
    INK_STRONG, /* titles, measured values, and what is selected */
    /* For marks over a map, in either theme. */
    INK_BLACK,
    INK_WHITE,
    /* Hues. */
    INK_ACCENT, /* a key, the focus, or cairn's own doing */
    INK_MODEL,  /* a prediction */
    INK_GOOD,   /* the best, done, or in specification */
    INK_WARN,   /* pending, awaited, or in need of attention */
    INK_BAD,    /* failed, or out of specification */
    INK_GOAL,   /* a value to reach: a target, a threshold, the truth or a supposed optimum */
    INK_GIVEN,  /* not chosen by cairn: context, sources and hunches */
    INK_FROZEN, /* a run that can be thawed */
    INK_PES,
    INK_MES,
    INK_JES,
    INK_EI,
    INK_ROLE_COUNT,
};

/* Lightness changes evenly along each, so it reads without colour vision too. RAMP_VALUE runs from
 * dark to bright in both themes. The others are amounts: they start near the paper. */
typedef enum {
    RAMP_VALUE,
    RAMP_GREY,
    RAMP_ACCENT,
    RAMP_MODEL,
    RAMP_FROZEN,
    RAMP_GOAL,
    RAMP_PES,
    RAMP_MES,
    RAMP_JES,
    RAMP_EI,
    RAMP_COUNT,
} Ramp;

enum {
    RAMP_LEVELS = 96,
    PURE_INK_COUNT = INK_ROLE_COUNT + RAMP_COUNT * RAMP_LEVELS,
};

/* How much of an ink shows over the paper. Lines of any hue are legible over all but the deepest.
 */
typedef enum { WASH_NONE, WASH_EDGE, WASH_PALE, WASH_MEDIUM, WASH_DEEP, WASH_COUNT } Wash;

enum { INK_COUNT = WASH_COUNT * PURE_INK_COUNT };

/* `share` is from 0 to 1. */
Ink ramp_ink(Ramp ramp, double share);
Ink ink_washed(Ink ink, Wash wash);
/* The ink of which it is a wash, or itself. */
Ink ink_pure(Ink ink);
/* For a level of a ramp, the role whose hue is nearest; otherwise ink_pure(). */
Ink ink_role(Ink ink);
/* From 0 to 1. A wash is its pure ink at this opacity. */
double wash_opacity(Wash wash);
Ink status_ink(TrialStatus status);
Ink acquisition_ink(Acquisition acquisition);

Colour ink_colour(Theme theme, Ink ink);
/* Black or white, whichever shows better on `ground`. */
Ink ink_against(Theme theme, Ink ground);

/* Björn Ottosson's perceptual colour space. Lightness is from 0 to 1. */
typedef struct {
    double lightness, a, b;
} Oklab;

Oklab colour_oklab(Colour colour);
/* WCAG 2's ratio, from 1 to 21. */
double colour_contrast(Colour a, Colour b);

/* Leaves `theme` as it is if CAIRN_THEME is unset or empty. */
bool theme_from_environment(Theme *theme, Error *error);
