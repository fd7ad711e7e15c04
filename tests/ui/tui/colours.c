/* Colours, checked by number in both themes. */
#include "models/support/memory.h"
#include "ui/tui/theme.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

TestSuite(colours, .timeout = 300);

static const Ink GREYS[] = {INK_FAINT, INK_DIM, INK_TEXT, INK_STRONG};
static const Ink HUES[] = {INK_ACCENT, INK_MODEL,  INK_GOOD, INK_WARN, INK_BAD, INK_GOAL,
                           INK_GIVEN,  INK_FROZEN, INK_PES,  INK_MES,  INK_JES, INK_EI};

static Ink text_ink(int index) {
    return index < COUNT_OF(GREYS) ? GREYS[index] : HUES[index - COUNT_OF(GREYS)];
}

static double contrast(Theme theme, Ink a, Ink b) {
    return colour_contrast(ink_colour(theme, a), ink_colour(theme, b));
}

static Colour indexed(Theme theme, Ink ink) {
    return indexed_colour(ink_indexed(theme, ink));
}

static double difference(Colour first, Colour second) {
    Oklab a = colour_oklab(first), b = colour_oklab(second);
    return hypot(a.lightness - b.lightness, hypot(a.a - b.a, a.b - b.b));
}

Test(colours, the_measures_give_the_published_values) {
    cr_expect_float_eq(colour_contrast(0, 0xffffff), 21, 1e-9);
    cr_expect_float_eq(colour_contrast(0x767676, 0xffffff), 4.54, 0.005);
    cr_expect_float_eq(colour_oklab(0xff0000).lightness, 0.628, 0.001);
    cr_expect_float_eq(colour_oklab(0xff0000).a, 0.225, 0.001);
}

Test(colours, text_is_legible_on_every_background) {
    for (Theme theme = 0; theme < THEME_COUNT; theme++)
        for (int i = 0; i < COUNT_OF(GREYS) + COUNT_OF(HUES); i++) {
            Ink ink = text_ink(i);
            cr_expect_geq(contrast(theme, ink, INK_PAPER), 4.5, "%d in %d", ink, theme);
            cr_expect_geq(contrast(theme, ink, INK_RAISED), 4.5, "%d in %d", ink, theme);
            cr_expect_geq(contrast(theme, ink, INK_CHOSEN), 3.5, "%d in %d", ink, theme);
            cr_expect_geq(colour_contrast(indexed(theme, ink), indexed(theme, INK_PAPER)), 4.5,
                          "%d of 256 in %d", ink, theme);
        }
}

Test(colours, a_line_is_legible_over_a_band_and_a_mark_over_a_map) {
    for (Theme theme = 0; theme < THEME_COUNT; theme++) {
        for (int i = 0; i < COUNT_OF(HUES); i++) {
            cr_expect_geq(contrast(theme, HUES[i], ink_washed(INK_MODEL, WASH_MEDIUM)), 3,
                          "%d in %d", HUES[i], theme);
            for (int k = 0; k < COUNT_OF(HUES); k++)
                cr_expect_geq(contrast(theme, HUES[i], ink_washed(HUES[k], WASH_PALE)), 3);
        }
        for (int ink = INK_ROLE_COUNT; ink < PURE_INK_COUNT; ink++)
            cr_expect_geq(contrast(theme, ink_against(theme, ink), ink), 4.5);
    }
}

Test(colours, no_two_meanings_look_alike) {
    for (Theme theme = 0; theme < THEME_COUNT; theme++)
        for (int i = 0; i < COUNT_OF(HUES); i++)
            for (int k = 0; k < i; k++) {
                cr_expect_geq(difference(ink_colour(theme, HUES[i]), ink_colour(theme, HUES[k])),
                              0.07, "%d and %d in %d", HUES[i], HUES[k], theme);
                cr_expect_neq(ink_indexed(theme, HUES[i]), ink_indexed(theme, HUES[k]));
            }
}

Test(colours, a_ramp_s_lightness_changes_evenly_and_with_256_colours_never_turns_back) {
    for (Theme theme = 0; theme < THEME_COUNT; theme++)
        for (Ramp ramp = 0; ramp < RAMP_COUNT; ramp++) {
            Ink first = ramp_ink(ramp, 0), last = ramp_ink(ramp, 1);
            double start = colour_oklab(ink_colour(theme, first)).lightness;
            double span = colour_oklab(ink_colour(theme, last)).lightness - start;
            cr_expect_gt(fabs(span), 0.6);
            for (Ink ink = first + 1; ink <= last; ink++) {
                cr_expect_float_eq(colour_oklab(ink_colour(theme, ink)).lightness,
                                   start + span * (ink - first) / (last - first), 0.005);
                cr_expect_lt(difference(ink_colour(theme, ink), ink_colour(theme, ink - 1)), 0.025,
                             "ramp %d jumps at %d in %d", ramp, ink - first, theme);
                cr_expect_geq(span * (colour_oklab(indexed(theme, ink)).lightness -
                                      colour_oklab(indexed(theme, ink - 1)).lightness),
                              0, "ramp %d at %d in %d", ramp, ink_indexed(theme, ink), theme);
            }
        }
}

Test(colours, a_misspelt_theme_is_refused) {
    Theme theme = THEME_DARK;
    Error error;
    setenv("CAIRN_THEME", "Light", 1);
    cr_assert(theme_from_environment(&theme, &error) && theme == THEME_LIGHT);
    setenv("CAIRN_THEME", "lite", 1);
    cr_assert_not(theme_from_environment(&theme, &error));
    cr_assert_str_eq(error.message, "CAIRN_THEME is dark or light, not 'lite'");
}
