#include "sessions/table/read/units.h"

#include "models/support/memory.h"
#include "tests/sessions/table/fixture.h"

#include <stdlib.h>

TestSuite(units, .timeout = 300);

Test(units, spellings_of_one_unit_are_the_same) {
    static const char *const PAIRS[][2] = {{"C", "°C"},
                                           {"℃", "deg C"},
                                           {"ºC", "degrees Celsius"},
                                           {"degC", "˚C"},
                                           {"uM", "µM"},
                                           {"μM", "micromolar"},
                                           {"\u039cM", "uM"},
                                           {"mmol/L", "mM"},
                                           {"mol/dm3", "M"},
                                           {"mg/mL", "g L-1"},
                                           {"mg·mL⁻¹", "mg per ml"},
                                           {"h", "hrs"},
                                           {"H", "hours"},
                                           {"MIN", "min."},
                                           {"mins", "minutes"},
                                           {"s", "sec"},
                                           {"ms", "msec"},
                                           {"KG", "kg"},
                                           {"kpa", "kPa"},
                                           {"cm³", "mL"},
                                           {"m^2", "m²"},
                                           {"1/s", "s-1"},
                                           {"RPM", "1/min"},
                                           {"equiv.", "eq"},
                                           {"wt.%", "% w/w"},
                                           {"mol %", "mol%"},
                                           {"%", "mol%"},
                                           {"percent", "%"},
                                           {"a.u.", "AU"},
                                           {"cycles", "Cycle"},
                                           {"in K", "K"},
                                           {"mPa·s", "cP"},
                                           {"kDa", "kg/mol"},
                                           {"USD", "$"}};
    for (int i = 0; i < COUNT_OF(PAIRS); i++)
        cr_expect(units_same(PAIRS[i][0], PAIRS[i][1]) && units_same(PAIRS[i][1], PAIRS[i][0]),
                  "%s, %s", PAIRS[i][0], PAIRS[i][1]);
}

Test(units, other_units_differ_also_by_case_alone) {
    static const char *const PAIRS[][2] = {{"K", "°C"},
                                           {"°F", "°C"},
                                           {"°", "°C"},
                                           {"mM", "MM"},
                                           {"mM", "mm"},
                                           {"ms", "Ms"},
                                           {"ms", "mS"},
                                           {"nm", "nM"},
                                           {"mPa", "MPa"},
                                           {"mg", "Mg"},
                                           {"M", "m"},
                                           {"uM", "mM"},
                                           {"min", "h"},
                                           {"min", "m"},
                                           {"mg/mL", "mg/L"},
                                           {"mg/g", "mL/L"},
                                           {"mol%", "wt%"},
                                           {"% w/w", "% v/v"},
                                           {"%", "ppm"},
                                           {"m2", "m3"},
                                           {"bar", "psi"},
                                           {"USD", "EUR"},
                                           {"mW/sr", "MW/sr"},
                                           {"cells/mL", "10^6 cells/mL"},
                                           {"10^5 cells", "10^6 cells"},
                                           {"phr", "g"}};
    for (int i = 0; i < COUNT_OF(PAIRS); i++)
        cr_expect(!units_same(PAIRS[i][0], PAIRS[i][1]) && !units_same(PAIRS[i][1], PAIRS[i][0]),
                  "%s, %s", PAIRS[i][0], PAIRS[i][1]);
}

static Session *study_of(Words specs, const char *outcome) {
    Setup setup = setup_of(specs, 0);
    free(setup.outcomes[0].name);
    setup.outcomes[0].name = duplicate_text(outcome);
    Session *session = session_create(NULL, &setup, NULL, 0, &(Error){0});
    setup_free(&setup);
    return session;
}

Test(units, a_header_cuts_no_digits_off_its_cells) {
    Session *session =
        study_of(WORDS("x[0]=0..200", "x[1]=0..200", "T (1)=0..99", "c (e5)=0..1e6"), "OD (600)");
    imported(session, "x[0],x[1],T (1),c (e5),OD (600)\n100,21,11,2e5,1.600\n", NULL);
    assert_export(session,
                  "trial,status,x[0],x[1],T (1),c (e5),OD (600)\n1,done,100,21,11,200000,1.6\n");
    assert_contains(import_refusal(session, "x[0],x[2],T (1),c (e5),OD (600)\n1,1,1,1,1\n", NULL),
                    "no column for the parameter x[1]");
    session_close(session);
}

Test(units, another_unit_is_refused_wherever_it_stands) {
    static const char *const TABLES[] = {"Temp (K),s,c (mM)\n333,a,5\n",
                                         "Temp [°F],s,c\n140,a,5\n",
                                         "Temp_K,s,c\n333,a,5\n",
                                         "Temp / K,s,c\n333,a,5\n",
                                         "params_Temp (K),s,c\n333,a,5\n",
                                         "Temp,s,c (MM)\n60,a,5\n",
                                         "Temp,s,c (µM)\n60,a,5\n",
                                         "Temp,s,c\nK,,mM\n333,a,5\n",
                                         "Temp,s,c\n(K),,\n333,a,5\n",
                                         "Temp,s,c\nK,name,-\n333,a,5\n",
                                         "Temp,s,c\n°C,-,M\n60,a,5\n",
                                         "Temp,s,c\n°C,,grains\n60,a,5\n",
                                         "Temp (°C),s,c\nK,,\n333,a,5\n",
                                         "Temp,s,c\nT (K),solvent,conc (mM)\n333,a,5\n",
                                         "Temp,s,c\nset,,measured\n[K],,[mM]\n333,a,5\n",
                                         "K,,mM\nTemp,s,c\n333,a,5\n",
                                         "Temp,s,c\n60,a,5\nK,,\n333,a,5\n",
                                         "Temp,s,c,Temp unit\n60,a,5,°C\n333,a,5,K\n",
                                         "Temp,s,c,units\n60,a,5,M\n",
                                         "Temp,s,c\n333 K,a,5\n",
                                         "Temp (°C),s,c\n60,a,5\n333K,a,5\n",
                                         "Temp,s,c\n60,a,5 mm\n",
                                         "Temp,s,c\n60,a,5%\n",
                                         "Temp,s,c,planned Temp (K)\n60,a,5,333\n"};
    Session *session = study_of(WORDS("Temp (°C)=20..400", "s=a,b"), "c (mM)");
    ImportOptions options = {.settings = (const char *[]){"Temp=60"}, .setting_count = 1};
    for (int i = 0; i < COUNT_OF(TABLES); i++)
        assert_contains(import_refusal(session, TABLES[i], &options), "does not convert units");
    session_close(session);
}

Test(units, the_same_unit_is_taken_wherever_it_stands) {
    static const char *const TABLES[] = {
        "Temp (C),size,c (uM)\n60,5 mm,5.5\n",
        "TEMP [deg C],size (mm),c [μM]\n60,5 mm,5.5\n",
        "Temp_C,size,c / µmol/L\n60,5 mm,5.5\n",
        "Temp (K),Temp (C),size,c\n333,60,5 mm,5.5\n",
        "Temp,size,c\nC,mm,uM\n60,5 mm,5.5\n",
        "Temp,unit,size,c,c_unit\n60,C,5 mm,5.5,uM\n70,C,5 mm,NA,\n",
        "Temp,size,c\nDATA,DATA,DATA\n60,5 mm,5.5\n",
        "Temp,size,c\n60°C,5 mm,5.5 uM\n",
        "Temp;size;c\n60 C;5 mm;5,5\u00a0µM\n",
        "Temp,size,c\n(°C),,(µM)\n60 °C,5 mm,5.5\nTemp,size,c\n(°C),,(µM)\n"};
    for (int i = 0; i < COUNT_OF(TABLES); i++) {
        Session *session = study_of(WORDS("Temp (°C)=20..400", "size=5 mm,9 mm"), "c (µM)");
        imported(session, TABLES[i], NULL);
        assert_export(session, "trial,status,Temp (°C),size,c (µM)\n1,done,60,5 mm,5.5\n");
        session_close(session);
    }
}

Test(units, a_unit_may_be_spelt_like_a_level) {
    Session *session = study_of(WORDS("Temp (°C)=20..400", "cation=Na,K"), "y");
    assert_contains(import_refusal(session, "Temp,cation,y\nK,,\n333,K,1\n", NULL), "it is in K");
    session_close(session);
}

Test(units, a_last_word_is_a_unit_only_against_its_own_kind) {
    Session *session = study_of(
        WORDS("Monomer A=0..9", "Sample mass=0..9", "time_s=0..9", "T (°C)=0..9"), "Vitamin C");
#define NAMES "Monomer A,Sample mass,time_s,T,Vitamin C\n"
    imported(session, NAMES "mL,g,sec,C,mg\n1,2,3,4,5\n", NULL);
    imported(session, "A,B,C,D,y\n" NAMES "1,2,3,4,5\n", NULL);
    imported(session, NAMES "Part A,Part B,Step C,Zone D,Run 1\n1,2,3,4,5\n", NULL);
    cr_assert_eq(session_study(session)->count, 1);
    assert_contains(import_refusal(session, NAMES "mL,g,min,C,mg\n1,2,3,4,5\n", NULL),
                    "it is in min");
    assert_contains(import_refusal(session, NAMES ",,,T_K,\n1,2,3,4,5\n", NULL), "it is in K");
    session_close(session);
}

Test(units, a_bracket_may_only_describe) {
    Session *session = study_of(WORDS("Pd (mol%)=0..9"), "yield (isolated)");
    imported(session, "Pd,yield\nmol%,%\n5%,85%\n", NULL);
    assert_export(session, "trial,status,Pd (mol%),yield (isolated)\n1,done,5,85\n");
    session_close(session);
}

Test(units, candidates_in_another_unit_are_refused) {
    temp_file("t.csv", "Temp,s\nK,\n333,a\n353,b\n");
    temp_file("u.csv", "Temp (K),s\n333,a\n353,b\n");
    for (const char *const *table = (const char *[]){"t.csv", "u.csv", NULL}; *table; table++)
        assert_refused(CAIRN("new", "a.cairn", "-p", "Temp (°C)=20..80", "--candidates", *table,
                             "--maximize", "y"),
                       1, "does not convert units");
}
