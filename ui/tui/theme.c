#include "ui/tui/theme.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <string.h>
#include <wchar.h>

static int colour_count = 256;
static bool has_unicode = true;
static Theme chosen = THEME_DARK;

void theme_set(int colours, bool unicode) {
    colour_count = colours;
    has_unicode = unicode;
}

void theme_choose(Theme theme) {
    chosen = theme;
}

Theme theme_chosen(void) {
    return chosen;
}

int theme_colours(void) {
    return colour_count;
}

bool theme_has_backgrounds(void) {
    return colour_count >= 256;
}

bool theme_unicode(void) {
    return has_unicode;
}

enum { FIRST_CUBE = 16, FIRST_GREY = 232, INDEX_COUNT = 256 };

Colour indexed_colour(int index) {
    static const Colour STEPS[] = {0, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    int cube = index - FIRST_CUBE;
    if (index >= FIRST_GREY)
        return 0x010101 * (8 + 10 * (index - FIRST_GREY));
    return STEPS[cube / 36] << 16 | STEPS[cube / 6 % 6] << 8 | STEPS[cube % 6];
}

/* The palette has few dark or muted colours, so the nearest is often a grey or of another hue.
 * These keep each role's hue and contrast instead. Dark, then light. */
static const uint8_t INDEXED_ROLES[INK_ROLE_COUNT][THEME_COUNT] = {
    [INK_NONE] = {252, 236},   [INK_PAPER] = {233, 231}, [INK_RAISED] = {235, 255},
    [INK_FIELD] = {16, 231},   [INK_SHADE] = {236, 254}, [INK_CHOSEN] = {237, 189},
    [INK_BORDER] = {239, 251}, [INK_FAINT] = {246, 242}, [INK_DIM] = {249, 239},
    [INK_TEXT] = {252, 236},   [INK_STRONG] = {231, 16}, [INK_BLACK] = {16, 16},
    [INK_WHITE] = {231, 231},  [INK_ACCENT] = {147, 55}, [INK_MODEL] = {80, 23},
    [INK_GOOD] = {77, 28},     [INK_WARN] = {221, 94},   [INK_BAD] = {203, 160},
    [INK_GOAL] = {211, 125},   [INK_GIVEN] = {180, 95},  [INK_FROZEN] = {117, 24},
    [INK_PES] = {33, 26},      [INK_MES] = {171, 92},    [INK_JES] = {208, 130},
    [INK_EI] = {154, 58},
};

/* From dark to bright. */
static const uint8_t INDEXED_RAMPS[RAMP_COUNT][24] = {
    [RAMP_VALUE] = {17, 18, 19, 25, 31, 37, 42, 78, 113, 149, 185, 191, 227},
    [RAMP_GREY] = {234, 235, 236, 237, 238, 239, 240, 241, 242, 243, 244,
                   245, 246, 247, 248, 249, 250, 251, 252, 253, 254},
    [RAMP_ACCENT] = {233, 17, 18, 61, 62, 104, 105, 147, 189},
    [RAMP_MODEL] = {234, 236, 23, 30, 37, 43, 44, 80, 123, 159, 195},
    [RAMP_FROZEN] = {234, 236, 24, 25, 31, 32, 74, 81, 117, 153, 195},
    [RAMP_GOAL] = {234, 53, 89, 125, 161, 162, 168, 205, 211, 218, 225},
    [RAMP_PES] = {233, 17, 18, 19, 20, 26, 27, 33, 39, 75, 117, 153, 195},
    [RAMP_MES] = {234, 53, 54, 55, 91, 92, 128, 129, 135, 171, 177, 213, 219, 225},
    [RAMP_JES] = {234, 52, 88, 124, 130, 166, 202, 208, 214, 215, 222, 223, 230},
    [RAMP_EI] = {234, 22, 58, 64, 70, 106, 112, 148, 149, 191, 192, 193, 230},
};

static int ramp_index(Theme theme, Ink ink) {
    enum { PALEST = 255 };
    Ramp ramp = (ink - INK_ROLE_COUNT) / RAMP_LEVELS;
    int count = (int)strlen((const char *)INDEXED_RAMPS[ramp]);
    int step = (ink - INK_ROLE_COUNT) % RAMP_LEVELS * count / RAMP_LEVELS;
    if (theme == THEME_DARK || ramp == RAMP_VALUE)
        return INDEXED_RAMPS[ramp][step];
    return ramp == RAMP_GREY && !step ? PALEST : INDEXED_RAMPS[ramp][max_int(count - 1 - step, 1)];
}

static int nearest_index(Colour colour) {
    Oklab wanted = colour_oklab(colour);
    double least = INFINITY;
    int nearest = FIRST_CUBE;
    for (int index = FIRST_CUBE; index < INDEX_COUNT; index++) {
        Oklab have = colour_oklab(indexed_colour(index));
        double distance = square(have.lightness - wanted.lightness) +
                          2 * (square(have.a - wanted.a) + square(have.b - wanted.b));
        nearest = distance < least ? index : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

int ink_indexed(Theme theme, Ink ink) {
    static uint8_t washes[THEME_COUNT][INK_COUNT];
    if (ink < INK_ROLE_COUNT)
        return INDEXED_ROLES[ink][theme];
    if (ink < PURE_INK_COUNT)
        return ramp_index(theme, ink);
    if (!washes[theme][ink])
        washes[theme][ink] = nearest_index(ink_colour(theme, ink));
    return washes[theme][ink];
}

int ink_basic(Theme theme, Ink ink, int colours) {
    enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN, BRIGHT = 8 };
    static const uint8_t BASIC[INK_ROLE_COUNT] = {
        [INK_ACCENT] = BRIGHT | BLUE, [INK_MODEL] = BRIGHT | CYAN,
        [INK_GOOD] = GREEN,           [INK_WARN] = BRIGHT | YELLOW,
        [INK_BAD] = BRIGHT | RED,     [INK_GOAL] = BRIGHT | MAGENTA,
        [INK_FROZEN] = CYAN,          [INK_PES] = BLUE,
        [INK_MES] = MAGENTA,          [INK_JES] = YELLOW,
        [INK_EI] = BRIGHT | GREEN};
    int basic = BASIC[ink_role(ink)];
    /* The bright eight are made for a dark background. */
    return !basic ? -1 : colours >= 16 && theme == THEME_DARK ? basic : basic & ~BRIGHT;
}

static char ascii_for_dots(unsigned dots) {
    bool upper = dots & 0x1b, lower = dots & 0xe4;
    return " .':"[2 * upper + lower];
}

char ascii_for(uint32_t code) {
    static const struct {
        const wchar_t *from;
        const char *to;
    } STAND_INS[] = {
        {L"─━┈", "--."},
        {L"│┃┊╵╷", "||:||"},
        {L"△▽◁▷⊘□☆", "^v<>@#*"},
        {L"╭╮╰╯├┤┬┴┼╋", "++++++++++"},
        {L"╱", "/"},
        {L"▁▂▃▄▅▆▇█▀▌", "__.-=+##\"|"},
        {L"░▒▓■", ".+%#"},
        {L"·•●○◆◇★", ".ooOXx*"},
        {L"▲▼▶◀▸‹›→←↑↓", "^v><><>><^v"},
        {L"…–−×✓✗±≤≥σα“”’", "~--x+x~<>sa\"\"'"},
    };
    if (code < 0x80)
        return (char)code;
    if (code >> 8 == 0x28)
        return ascii_for_dots(code & 0xff);
    for (int i = 0; i < COUNT_OF(STAND_INS); i++) {
        const wchar_t *found = wcschr(STAND_INS[i].from, (wchar_t)code);
        if (found)
            return STAND_INS[i].to[found - STAND_INS[i].from];
    }
    return '?';
}
