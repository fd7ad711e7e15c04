#include "ui/tui/theme.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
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

static Oklab indexed_oklab(int index) {
    static Oklab known[INDEX_COUNT];
    if (!known[index].lightness)
        known[index] = colour_oklab(indexed_colour(index));
    return known[index];
}

/* Of those whose lightness lies in a range. Lightness counts most, as it is what makes text legible
 * and a ramp ordered. */
static int nearest_index(Colour colour, double darkest, double brightest) {
    Oklab wanted = colour_oklab(colour);
    double least = INFINITY;
    int nearest = FIRST_CUBE;
    for (int index = FIRST_CUBE; index < INDEX_COUNT; index++) {
        Oklab have = indexed_oklab(index);
        double distance = 2 * square(have.lightness - wanted.lightness) +
                          square(have.a - wanted.a) + square(have.b - wanted.b);
        if (distance < least && have.lightness >= darkest && have.lightness <= brightest) {
            least = distance;
            nearest = index;
        }
    }
    return nearest;
}

static void index_ramp(Theme theme, Ink first, uint8_t *indices) {
    bool rising = colour_oklab(ink_colour(theme, first)).lightness < 0.5;
    double darkest = 0, brightest = 2;
    for (Ink ink = first; ink < first + RAMP_LEVELS; ink++) {
        indices[ink] = nearest_index(ink_colour(theme, ink), darkest, brightest);
        *(rising ? &darkest : &brightest) = indexed_oklab(indices[ink]).lightness;
    }
}

int ink_indexed(Theme theme, Ink ink) {
    static uint8_t indices[THEME_COUNT][INK_COUNT];
    uint8_t *index = &indices[theme][ink];
    if (*index)
        return *index;
    Colour colour = ink_colour(theme, ink);
    /* Text errs away from the paper, so as to lose no contrast. */
    double lightness = colour_oklab(colour).lightness;
    bool text = ink >= INK_FAINT && ink < INK_ROLE_COUNT && ink != INK_BLACK && ink != INK_WHITE;
    if (ink >= INK_ROLE_COUNT && ink < PURE_INK_COUNT)
        index_ramp(theme, ink - (ink - INK_ROLE_COUNT) % RAMP_LEVELS, indices[theme]);
    else
        *index = nearest_index(colour, text && theme == THEME_DARK ? lightness - 0.02 : 0,
                               text && theme == THEME_LIGHT ? lightness + 0.02 : 2);
    return *index;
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
