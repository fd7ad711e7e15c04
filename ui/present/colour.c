#include "ui/present/colour.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

/* Oklab in polar form, with the hue in degrees. */
typedef struct {
    double lightness, chroma, hue;
} Oklch;

/* Dark, then light. */
static const Oklch ROLES[INK_ROLE_COUNT][THEME_COUNT] = {
    [INK_PAPER] = {{0.19, 0.012, 265}, {1, 0, 0}},
    [INK_RAISED] = {{0.255, 0.018, 265}, {0.955, 0.006, 265}},
    [INK_FIELD] = {{0.14, 0.01, 265}, {1, 0, 0}},
    [INK_SHADE] = {{0.275, 0.014, 265}, {0.94, 0.006, 265}},
    [INK_CHOSEN] = {{0.32, 0.045, 275}, {0.92, 0.035, 275}},
    [INK_BORDER] = {{0.39, 0.02, 265}, {0.82, 0.012, 265}},
    [INK_FAINT] = {{0.65, 0.02, 265}, {0.525, 0.02, 265}},
    [INK_DIM] = {{0.76, 0.018, 265}, {0.44, 0.02, 265}},
    [INK_TEXT] = {{0.88, 0.01, 265}, {0.31, 0.02, 265}},
    [INK_STRONG] = {{0.985, 0.003, 265}, {0.17, 0.02, 265}},
    [INK_BLACK] = {{0, 0, 0}, {0, 0, 0}},
    [INK_WHITE] = {{1, 0, 0}, {1, 0, 0}},
    [INK_ACCENT] = {{0.81, 0.095, 280}, {0.42, 0.17, 278}},
    [INK_MODEL] = {{0.84, 0.125, 190}, {0.515, 0.1, 195}},
    [INK_GOOD] = {{0.78, 0.17, 152}, {0.505, 0.15, 150}},
    [INK_WARN] = {{0.88, 0.15, 92}, {0.53, 0.12, 85}},
    [INK_BAD] = {{0.69, 0.19, 22}, {0.51, 0.21, 25}},
    [INK_GOAL] = {{0.8, 0.135, 355}, {0.54, 0.22, 352}},
    [INK_GIVEN] = {{0.77, 0.055, 65}, {0.44, 0.06, 50}},
    [INK_FROZEN] = {{0.78, 0.1, 228}, {0.47, 0.09, 238}},
    [INK_PES] = {{0.69, 0.17, 256}, {0.53, 0.2, 258}},
    [INK_MES] = {{0.72, 0.19, 315}, {0.5, 0.23, 312}},
    [INK_JES] = {{0.77, 0.17, 58}, {0.545, 0.16, 48}},
    [INK_EI] = {{0.9, 0.19, 122}, {0.45, 0.12, 120}},
};

/* A ramp's hue turns from its dark end to its bright one, as it does in paint and in fire. */
static const struct {
    Ink role;
    double dark_hue, bright_hue, chroma;
} RAMPS[RAMP_COUNT] = {
    [RAMP_VALUE] = {.role = INK_MODEL, .dark_hue = 305, .bright_hue = 104, .chroma = 0.19},
    [RAMP_GREY] = {.role = INK_DIM, .dark_hue = 265, .bright_hue = 250, .chroma = 0.025},
    [RAMP_ACCENT] = {.role = INK_ACCENT, .dark_hue = 272, .bright_hue = 292, .chroma = 0.13},
    [RAMP_MODEL] = {.role = INK_MODEL, .dark_hue = 225, .bright_hue = 175, .chroma = 0.12},
    [RAMP_FROZEN] = {.role = INK_FROZEN, .dark_hue = 250, .bright_hue = 215, .chroma = 0.11},
    [RAMP_GOAL] = {.role = INK_GOAL, .dark_hue = 340, .bright_hue = 365, .chroma = 0.19},
    [RAMP_PES] = {.role = INK_PES, .dark_hue = 275, .bright_hue = 230, .chroma = 0.17},
    [RAMP_MES] = {.role = INK_MES, .dark_hue = 295, .bright_hue = 330, .chroma = 0.19},
    [RAMP_JES] = {.role = INK_JES, .dark_hue = 20, .bright_hue = 85, .chroma = 0.17},
    [RAMP_EI] = {.role = INK_EI, .dark_hue = 140, .bright_hue = 112, .chroma = 0.16},
};

static Colour colours[THEME_COUNT][INK_COUNT];

static double channel_of(Colour colour, int index) {
    return (colour >> (16 - 8 * index) & 0xff) / 255.0;
}

static Colour colour_of(const double channels[3]) {
    Colour colour = 0;
    for (int i = 0; i < 3; i++)
        colour = colour << 8 | (Colour)lround(255 * clamp(channels[i], 0, 1));
    return colour;
}

static double linear_channel(Colour colour, int index) {
    double value = channel_of(colour, index);
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

Oklab colour_oklab(Colour colour) {
    double r = linear_channel(colour, 0), g = linear_channel(colour, 1),
           b = linear_channel(colour, 2);
    double l = cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b),
           m = cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b),
           s = cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
    return (Oklab){.lightness = 0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
                   .a = 1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
                   .b = 0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s};
}

/* Returns whether sRGB has the colour. */
static bool to_linear(Oklch colour, double rgb[3]) {
    double a = colour.chroma * cos(colour.hue * M_PI / 180),
           b = colour.chroma * sin(colour.hue * M_PI / 180);
    double l = colour.lightness + 0.3963377774 * a + 0.2158037573 * b,
           m = colour.lightness - 0.1055613458 * a - 0.0638541728 * b,
           s = colour.lightness - 0.0894841775 * a - 1.2914855480 * b;
    l *= l * l;
    m *= m * m;
    s *= s * s;
    rgb[0] = 4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s;
    rgb[1] = -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s;
    rgb[2] = -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s;
    return fmin(rgb[0], fmin(rgb[1], rgb[2])) > -1e-4 &&
           fmax(rgb[0], fmax(rgb[1], rgb[2])) < 1 + 1e-4;
}

/* What sRGB lacks gives up chroma, and keeps its lightness and hue. */
static Colour to_srgb(Oklch colour) {
    double rgb[3];
    while (!to_linear(colour, rgb) && colour.chroma > 0)
        colour.chroma = fmax(colour.chroma - 0.002, 0);
    for (int i = 0; i < 3; i++)
        rgb[i] = rgb[i] <= 0.0031308 ? 12.92 * rgb[i] : 1.055 * pow(rgb[i], 1 / 2.4) - 0.055;
    return colour_of(rgb);
}

static double between(double from, double to, double share) {
    return from + share * (to - from);
}

static Oklch ramp_at(Theme theme, Ramp ramp, double share) {
    double chroma = RAMPS[ramp].chroma, dark = RAMPS[ramp].dark_hue,
           bright = RAMPS[ramp].bright_hue;
    if (ramp == RAMP_VALUE)
        return (Oklch){.lightness = between(0.27, 0.915, share),
                       .chroma = between(0.105, chroma, share * share * share),
                       .hue = between(dark, bright, share)};
    if (theme == THEME_DARK)
        return (Oklch){.lightness = between(0.215, 0.93, share),
                       .chroma = chroma * sin(M_PI * between(0.04, 0.86, share)),
                       .hue = between(dark, bright, share)};
    return (Oklch){.lightness = between(0.98, 0.36, share),
                   .chroma = chroma * sin(M_PI * between(0.02, 0.72, share)),
                   .hue = between(bright, dark, share)};
}

double wash_opacity(Wash wash) {
    static const double OPACITIES[WASH_COUNT] = {[WASH_NONE] = 1,
                                                 [WASH_EDGE] = 0.06,
                                                 [WASH_PALE] = 0.13,
                                                 [WASH_MEDIUM] = 0.25,
                                                 [WASH_DEEP] = 0.55};
    return OPACITIES[wash];
}

/* As a browser blends them. */
static Colour blend(Colour under, Colour over, double opacity) {
    double channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] = between(channel_of(under, i), channel_of(over, i), opacity);
    return colour_of(channels);
}

static void mix_colours(void) {
    for (Theme theme = 0; theme < THEME_COUNT; theme++) {
        Colour *mixed = colours[theme];
        for (int role = 0; role < INK_ROLE_COUNT; role++)
            mixed[role] = to_srgb(ROLES[role == INK_NONE ? INK_TEXT : role][theme]);
        for (int i = 0; i < RAMP_COUNT * RAMP_LEVELS; i++)
            mixed[INK_ROLE_COUNT + i] =
                to_srgb(ramp_at(theme, i / RAMP_LEVELS, i % RAMP_LEVELS / (RAMP_LEVELS - 1.0)));
        for (int ink = PURE_INK_COUNT; ink < INK_COUNT; ink++)
            mixed[ink] =
                blend(mixed[INK_PAPER], mixed[ink_pure(ink)], wash_opacity(ink / PURE_INK_COUNT));
    }
}

Colour ink_colour(Theme theme, Ink ink) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, mix_colours);
    return colours[theme][ink];
}

Ink ramp_ink(Ramp ramp, double share) {
    int level = share > 0 ? (int)fmin(share * RAMP_LEVELS, RAMP_LEVELS - 1) : 0;
    return INK_ROLE_COUNT + ramp * RAMP_LEVELS + level;
}

Ink ink_pure(Ink ink) {
    return ink % PURE_INK_COUNT;
}

Ink ink_washed(Ink ink, Wash wash) {
    return ink_pure(ink) + wash * PURE_INK_COUNT;
}

Ink ink_role(Ink ink) {
    ink = ink_pure(ink);
    return ink < INK_ROLE_COUNT ? ink : RAMPS[(ink - INK_ROLE_COUNT) / RAMP_LEVELS].role;
}

Ink status_ink(TrialStatus status) {
    static const Ink INKS[TRIAL_STATUS_COUNT] = {
        [TRIAL_PENDING] = INK_WARN,  [TRIAL_DONE] = INK_GOOD,     [TRIAL_FAILED] = INK_BAD,
        [TRIAL_DROPPED] = INK_FAINT, [TRIAL_FROZEN] = INK_FROZEN, [TRIAL_DIVERGED] = INK_BAD};
    return INKS[status];
}

/* The rules for curves never meet the others, and so share their hues. */
Ink acquisition_ink(Acquisition acquisition) {
    static const Ink INKS[ACQUISITION_COUNT] = {
        [ACQUISITION_AUTO] = INK_STRONG, [ACQUISITION_PES] = INK_PES,
        [ACQUISITION_MES] = INK_MES,     [ACQUISITION_JES] = INK_JES,
        [ACQUISITION_EI] = INK_EI,       [ACQUISITION_RANDOM] = INK_FAINT,
        [ACQUISITION_DC_MFPI] = INK_JES, [ACQUISITION_MFPI_RANDOM] = INK_MES,
        [ACQUISITION_HALVING] = INK_EI,
    };
    return INKS[acquisition];
}

static double luminance(Colour colour) {
    return 0.2126 * linear_channel(colour, 0) + 0.7152 * linear_channel(colour, 1) +
           0.0722 * linear_channel(colour, 2);
}

double colour_contrast(Colour a, Colour b) {
    double first = luminance(a) + 0.05, second = luminance(b) + 0.05;
    return fmax(first, second) / fmin(first, second);
}

Ink ink_against(Theme theme, Ink ground) {
    Colour colour = ink_colour(theme, ground);
    return colour_contrast(colour, 0) > colour_contrast(colour, 0xffffff) ? INK_BLACK : INK_WHITE;
}

bool theme_from_environment(Theme *theme, Error *error) {
    const char *name = getenv("CAIRN_THEME");
    if (!name || !*name)
        return true;
    if (strcasecmp(name, "dark") != 0 && strcasecmp(name, "light") != 0)
        return fail_usage(error, "CAIRN_THEME is dark or light, not '%s'", name);
    *theme = strcasecmp(name, "dark") ? THEME_LIGHT : THEME_DARK;
    return true;
}
