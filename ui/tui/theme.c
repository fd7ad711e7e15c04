#include "ui/tui/theme.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <string.h>
#include <wchar.h>

static int colour_count = 256;
static bool has_unicode = true;

void theme_set(int colours, bool unicode) {
    colour_count = colours;
    has_unicode = unicode;
}

int theme_colours(void) {
    return colour_count;
}

bool theme_unicode(void) {
    return has_unicode;
}

Ink status_ink(TrialStatus status) {
    static const Ink INKS[TRIAL_STATUS_COUNT] = {
        [TRIAL_PENDING] = INK_WARN,  [TRIAL_DONE] = INK_GOOD,   [TRIAL_FAILED] = INK_BAD,
        [TRIAL_DROPPED] = INK_FAINT, [TRIAL_FROZEN] = INK_BLUE, [TRIAL_DIVERGED] = INK_BAD};
    return INKS[status];
}

Ink acquisition_ink(Acquisition acquisition) {
    static const Ink INKS[ACQUISITION_COUNT] = {
        [ACQUISITION_AUTO] = INK_BRIGHT,    [ACQUISITION_PES] = INK_BLUE,
        [ACQUISITION_MES] = INK_VIOLET,     [ACQUISITION_JES] = INK_ORANGE,
        [ACQUISITION_EI] = INK_GOOD,        [ACQUISITION_RANDOM] = INK_BAD,
        [ACQUISITION_DC_MFPI] = INK_ORANGE, [ACQUISITION_MFPI_RANDOM] = INK_BLUE,
        [ACQUISITION_HALVING] = INK_GOOD,
    };
    return INKS[acquisition];
}

/* Each rises steadily in lightness, so it reads without colour vision too. */
static const Ink RAMPS[][24] = {
    [RAMP_VALUE] = {17, 18, 19, 25, 31, 37, 36, 42, 78, 114, 113, 149, 185, 191, 227},
    [RAMP_GREY] = {233, 234, 235, 236, 237, 238, 239, 240, 241, 242, 243,
                   244, 245, 246, 247, 248, 249, 250, 251, 252, 253},
    [RAMP_BLUE] = {234, 17, 18, 19, 20, 26, 27, 33, 39, 45, 81, 123, 159, 195},
    [RAMP_VIOLET] = {234, 53, 54, 55, 91, 92, 128, 129, 135, 171, 177, 213, 219, 225},
    [RAMP_FIRE] = {234, 52, 88, 124, 160, 166, 202, 208, 214, 220, 221, 222, 229, 230},
};

Ink ramp_ink(Ramp ramp, double share) {
    int count = (int)strlen((const char *)RAMPS[ramp]);
    return RAMPS[ramp][share > 0 ? (int)clamp(share * count, 0, count - 1) : 0];
}

enum { FIRST_CUBE = 16, FIRST_GREY = 232 };

/* Red, green and blue, each from 0 to 5. */
static void ink_parts(Ink ink, int parts[3]) {
    int cube = ink - FIRST_CUBE;
    for (int i = 0, place = 36; i < 3; i++, place /= 6)
        parts[i] = ink >= FIRST_GREY ? (ink - FIRST_GREY) / 5 : cube / place % 6;
}

bool ink_is_light(Ink ink) {
    int parts[3];
    ink_parts(ink, parts);
    return 3 * parts[0] + 6 * parts[1] + parts[2] >= 25;
}

int ink_basic(Ink ink) {
    int parts[3], colour = 0;
    ink_parts(ink, parts);
    int most = max_int(parts[0], max_int(parts[1], parts[2]));
    int least = min_int(parts[0], min_int(parts[1], parts[2]));
    for (int i = 0; i < 3; i++)
        colour |= (2 * parts[i] > most + least) << i;
    return ink == INK_NONE || most == least ? -1 : colour;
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
        {L"─━", "--"},
        {L"│┃┊", "||:"},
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
