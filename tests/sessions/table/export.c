#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "tests/sessions/table/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(export, .timeout = 300);

Test(export, formulas_stay_text_and_negative_numbers_stay_numbers) {
    Session *session = session_of(NULL, WORDS("@x=-5..5", "s==1+1,+x,-x,'=y"), 0);
    imported(session, "@x,s,y,note\n-1,=1+1,-2,a;=b\n1,+x,2,\n1,-x,3,-ve\n1,''=y,4,\n", NULL);
    assert_export(session, "trial,status,'@x,s,y,note\n1,done,-1,'=1+1,-2,\"a;=b\"\n"
                           "2,done,1,'+x,2,\n3,done,1,'-x,3,'-ve\n4,done,1,''=y,4,\n");
    session_close(session);
}

static double awkward_number(Random *random) {
    double scaled = random_normal(random) * pow(10, random_below(random, 60) - 30);
    return random_below(random, 2) ? scaled : (1000 + random_below(random, 9000)) / 1000.0;
}

static double *draw_point(const Space *space, Random *random) {
    double *point = allocate(space->count, sizeof *point);
    for (int i = 0; i < space->count; i++)
        point[i] = i ? param_at(&space->params[i], random_uniform(random)) : awkward_number(random);
    for (int i = 0; i < space->count; i++)
        point[i] = param_applies(space, i, point) ? point[i] : NAN;
    return point;
}

static void draw_curve(Trial *trial, int epochs, Random *random) {
    trial->epochs_run = trial->status == TRIAL_DONE ? epochs : random_below(random, epochs);
    trial->epochs_spent = trial->epochs_run;
    trial->to_epoch = trial->status == TRIAL_PENDING ? trial->epochs_run + 1 : 0;
    for (int epoch = 1; epoch <= trial->epochs_run; epoch++)
        if (random_below(random, 3))
            trial_set_epoch(trial, epoch, awkward_number(random));
}

static Trial draw_trial(const Setup *setup, int id, Random *random) {
    static const char *const NOTES[] = {"=SUM(A1)", "a \"b\", c\nd", "caf\u00e9", "1,5",
                                        "# x",      "Total",         "'-"};
    Trial trial = {.id = id,
                   .status =
                       random_below(random, setup->epochs ? TRIAL_STATUS_COUNT : TRIAL_FROZEN),
                   .excluded = !random_below(random, 5),
                   .point = draw_point(&setup->space, random)};
    for (int i = 0; i < MAX_OUTCOMES; i++)
        trial.values[i] =
            !i && trial.status == TRIAL_DONE && !setup->epochs ? awkward_number(random) : NAN;
    if (!random_below(random, 4))
        trial.planned = draw_point(&setup->space, random);
    if (!random_below(random, 3))
        trial.note = duplicate_text(NOTES[random_below(random, COUNT_OF(NOTES))]);
    if (setup->epochs)
        draw_curve(&trial, setup->epochs, random);
    return trial;
}

static void assert_same_trial(const Space *space, const Trial *a, const Trial *b) {
    cr_assert(a->id == b->id && a->status == b->status && a->excluded == b->excluded);
    cr_assert(a->epochs_run == b->epochs_run && a->to_epoch == b->to_epoch);
    cr_assert(point_equal(space, a->point, b->point) && !a->planned == !b->planned);
    cr_assert(!a->planned || point_equal(space, a->planned, b->planned));
    cr_assert(a->values[0] == b->values[0] || (isnan(a->values[0]) && isnan(b->values[0])));
    cr_assert_str_eq(a->note ? a->note : "", b->note ? b->note : "");
    cr_assert_eq(a->curve_count, b->curve_count);
    for (int i = 0; i < a->curve_count; i++)
        cr_assert(a->curve[i].epoch == b->curve[i].epoch && a->curve[i].value == b->curve[i].value);
}

Test(export, any_study_comes_back_unchanged) {
    for (int seed = 0; seed < 120; seed++) {
        Random random = random_seeded(seed, 0);
        Error error;
        Setup setup = setup_of(WORDS("x=0..1", "note==1+1,\"64,32\",None,-,PENDING,mean,\u00b5",
                                     "n=1..9:int", "N=a,A"),
                               seed % 2 * 6);
        cr_assert(space_set_condition(&setup.space, "n if N=a", &error));
        Trial trials[8];
        int count = random_below(&random, COUNT_OF(trials) + 1);
        for (int i = 0; i < count; i++)
            trials[i] = draw_trial(&setup, 2 * i + 1 + random_below(&random, 2), &random);
        Session *own = session_create(NULL, &setup, trials, count, &error);
        cr_assert(own, "%s", error.message);
        Session *fresh = session_create(NULL, &setup, NULL, 0, &error);
        const char *csv = exported(own);
        assert_contains(imported(own, csv, NULL), "nothing new");
        imported(fresh, csv, NULL);
        assert_export(fresh, csv);
        for (int i = 0; i < count; i++) {
            assert_same_trial(&setup.space, &trials[i], &session_study(fresh)->trials[i]);
            trial_free(&trials[i]);
        }
        session_close(own);
        session_close(fresh);
        setup_free(&setup);
    }
}
