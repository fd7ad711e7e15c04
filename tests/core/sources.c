#include "core/study/sources.h"

#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(sources, .timeout = 300);

static Error error;

static Study *source_of(Words specs, int epochs) {
    Setup setup = setup_of(specs, epochs);
    return study_new(&setup);
}

static Trial *add_result(Study *study, const double *point, double value) {
    Trial *trial = study_add(study, study->count + 1, point);
    trial->status = TRIAL_DONE;
    trial->values[0] = value;
    return trial;
}

Test(sources, names_levels_and_units_are_matched_as_people_spell_them) {
    Study *source =
        source_of(WORDS("Solvent=dmf,Me CN,water", "Reaction_Time [min]=1..600",
                        "Temp (K)=250..400", "conc (wt%)=0..9", "size=S,L", "extra=0..1"),
                  0);
    add_result(source, (double[]){1, 90, 373.15, 1, 0, 0}, 5);
    add_result(source, (double[]){2, 30, 298.15, 1, 0, 0}, 6);
    add_result(source, (double[]){0, 30, 298.15, 1, 0, 0}, 7)->excluded = true;
    add_result(source, (double[]){0, 30, 298.15, 1, 0, 0}, NAN);
    Setup setup = setup_of(WORDS("temp (°C)=20..80", "solvent=MeCN,DMF", "reaction time (h)=0..8",
                                 "conc (M)=0..1", "size=1..9", "base=a,b"),
                           0);
    SourceMap *map = source_map(&setup, source);
    cr_assert(map->count == 2 && map->matched_params == 3);
    const double expected[] = {100, 0, 1.5, NAN, NAN, NAN, 25, NAN, 0.5, NAN, NAN, NAN};
    cr_assert(point_equal(&setup.space, map->points, expected));
    cr_assert(point_equal(&setup.space, map->points + 6, expected + 6));
    cr_assert(map->values[0] == 5 && map->values[1] == 6);
    cr_assert(map->params[0].outside == 1 && map->params[1].unknown_levels == 1);
    cr_assert(map->params[3].kind == MATCH_OTHER_UNIT && map->params[4].kind == MATCH_OTHER_KIND &&
              map->params[5].kind == MATCH_NONE);
    source_map_free(map);
    study_free(source);
    setup_free(&setup);
}

Test(sources, one_column_never_stands_for_two) {
    Study *source = source_of(WORDS("T=0..99"), 0);
    add_result(source, (double[]){60}, 1);
    Setup setup = setup_of(WORDS("t=0..9", "T=0..99"), 0);
    SourceMap *map = source_map(&setup, source);
    cr_assert(isnan(map->points[0]) && map->points[1] == 60);
    source_map_free(map);
    study_free(source);
    setup_free(&setup);
}

Test(sources, an_objective_of_another_name_is_turned_round_and_read_at_its_best_epoch) {
    Study *source = source_of(WORDS("x=0..1"), 4);
    Trial *trial = study_add(source, 1, (double[]){0.5});
    trial_set_epoch(trial, 1, 0.75);
    trial_set_epoch(trial, 2, 0.5);
    Setup setup = {0};
    cr_assert(setup_put_spec(&setup, "x=0..1", NULL, &error) &&
              setup_add_outcome(&setup, GOAL_MINIMIZE, "error", &error));
    SourceMap *map = source_map(&setup, source);
    cr_assert(map->outcomes[0].renamed && map->outcomes[0].flipped && map->values[0] == -0.75);
    source_map_free(map);
    /* With its own name taken by another outcome, it stands for that alone. */
    cr_assert(setup_track(&setup, "y", &error));
    map = source_map(&setup, source);
    cr_assert(isnan(map->values[0]) && map->values[1] == 0.75);
    source_map_free(map);
    study_free(source);
    setup_free(&setup);
}
