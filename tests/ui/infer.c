/* Making a study, on the command line and on screen. Advice is tested by following it. */
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"

#include <criterion/criterion.h>
#include <string.h>

static App *app;

static void end(void) {
    if (app)
        screen_close(app);
}

TestSuite(new_study, .fini = end, .timeout = 300);

static const char GAPS[] = "base,additive,y\nA,,31\nB,,40\nA,salt,55\nB,salt,61\nA,acid,12\n";
static const char TWINS[] = "Exp #,time (s),time (min),solvent,y,cost\nAB-101,60,1,DMF,3,9.5\n"
                            "AB-102,600,10,dmf,4,7.1\nAB-103,150,2.5,THF,5,8.8\n";

/* What stands in quotes after the option in a message. */
static const char *advised(const char *message, const char *after) {
    assert_contains(message, after);
    const char *start = strchr(strstr(message, after), '\'') + 1;
    return until_end(format_text("%.*s", (int)strcspn(start, "'"), start));
}

Test(new_study, the_advice_for_empty_cells_works) {
    temp_file("t.csv", GAPS);
    Ran refused = CAIRN("new", "a", "--from", "t.csv", "--maximize", "y");
    assert_refused(refused, 1, "line 2, column 2 (additive)");
    const char *fill = advised(refused.err, "--set");
    assert_contains(CAIRN_OK("new", "a", "--from", "t.csv", "--maximize", "y", "--set", fill),
                    "additive=none,salt,acid");
    assert_contains(CAIRN_OK("export", "a"), "1,done,A,none,31");
    assert_contains(CAIRN_OK("new", "b", "--candidates", "t.csv", "--maximize", "y", "--set", fill),
                    "candidates   5");
    assert_contains(refused.err, "--ignore additive");
    CAIRN_OK("new", "c", "--from", "t.csv", "--maximize", "y", "--ignore", "additive");
}

Test(new_study, the_advice_in_remarks_works) {
    temp_file("t.csv", TWINS);
    const char *remarks = CAIRN("new", "a", "--from", "t.csv", "--maximize", "y").err;
    const char *shown =
        CAIRN_OK("new", "b", "--from", "t.csv", "--maximize", "y", "-p",
                 advised(remarks, "determined by time (s)"), "-p",
                 advised(remarks, "took dmf for DMF"), "-p", advised(remarks, "other outcomes"));
    assert_contains(shown, "time (min)=1..10\n  parameter    solvent=DMF,THF,dmf\n  parameter    "
                           "cost=7.1..9.5\n  label        Exp #\n  label        time (s)\n  acq");
    CAIRN_OK("ask", "a", "--sheet", "sheet.csv");
    assert_contains(CAIRN_OK("import", "a", "t.csv"), "nothing new");
    const char *wider =
        advised(CAIRN("add", "a", "time=90", "solvent=MeCN", "y=1").err, "cairn space");
    CAIRN_OK("space", "a", "-p", wider);
    CAIRN_OK("add", "a", "time=90", "solvent=MeCN", "y=1");
}

Test(new_study, a_constraint_on_other_settings_leaves_the_mixture) {
    temp_file("t.csv",
              "a,b,c,t,y\n10,20,70,5,1\n30,30,40,9,2\n5,55,40,7,3\n60,15,25,2,4\n22,8,70,4,5\n");
    assert_contains(
        CAIRN_OK("new", "a", "--from", "t.csv", "--maximize", "y", "--constraint", "t<=8"),
        "2: a + b + c == 100");
    cr_expect_null(strstr(
        CAIRN_OK("new", "b", "--from", "t.csv", "--maximize", "y", "--constraint", "a+b+c<=100"),
        "=="));
}

Test(new_study, a_header_with_an_equals_sign_can_be_typed_everywhere) {
    temp_file("t.csv", "n=3 conc,R=Me base,OD (n=3)\n1.5,a,2\n2.5,b,3\n4,a,1\n");
    assert_contains(
        CAIRN_OK("new", "a", "--from", "t.csv", "--maximize", "OD (n=3)", "--seed", "1"),
        "n=3 conc=1.5..4");
    assert_contains(CAIRN_OK("add", "a", "n=3 conc=2", "R=Me base=b", "OD (n=3)=7"), "n=3 conc=2");
    assert_contains(CAIRN_OK("ask", "a", "--json", "--fix", "n=3 conc=3"), "\"n=3 conc\":3");
    assert_contains(CAIRN_OK("tell", "a", "5", "OD (n=3)=1", "--set", "n=3 conc=3.5"),
                    "n=3 conc=3.5");
    assert_contains(CAIRN_OK("space", "a", "-p", "n=3 conc=1..9", "-p", "R=Me base=a,b,c", "-p",
                             "k=2 time=1..5", "--backfill", "k=2 time=3", "--when",
                             "k=2 time if R=Me base=a,b"),
                    "\"R=Me base\"=a,b,c\n  parameter    k=2 time=1..5");
    assert_contains(CAIRN_OK("new", "b", "--from", "t.csv", "--maximize", "OD (n=3)", "-p",
                             "n=3 conc=0..9", "-p", "R=Me base=a,b,c"),
                    "3 new trials");
}

Test(new_study, an_export_imports_after_a_condition_was_widened) {
    CAIRN_OK("new", "a", "-p", "opt=sgd,adam", "-p", "m=0..1", "--when", "m if opt=sgd",
             "--maximize", "y");
    CAIRN_OK("add", "a", "opt=adam", "y=1");
    CAIRN_OK("space", "a", "--when", "m if opt=sgd,adam");
    temp_file("a.csv", CAIRN_OK("export", "a"));
    assert_contains(CAIRN_OK("import", "a", "a.csv"), "nothing new");
}

Test(new_study, descriptors_are_read_as_the_options_say) {
    temp_file("d.csv", "s;bp\nA;1,234\nB;2,5e\n");
    CAIRN_OK("new", "a", "-p", "s=A,B", "--maximize", "y");
    assert_contains(
        CAIRN_OK("space", "a", "--descriptors", "s=d.csv", "--decimal", ",", "--read", "2,5e=2,5"),
        "with 1 descriptor");
}

Test(new_study, the_screen_shows_the_remarks_of_the_command_line) {
    app = screen_open(NULL);
    temp_file("t.csv", TWINS);
    const char *screen = screen_expect(app, "t 't.csv' Enter 'made' Enter 'y' Enter Enter",
                                       "left out as bookkeeping: Exp #");
    assert_contains(screen, "left out as determined by time (s): time (min)");
    assert_contains(screen, "took dmf for DMF");
    assert_contains(screen, "solvent=DMF,THF");
}

Test(new_study, the_advice_for_empty_cells_works_on_screen) {
    app = screen_open(NULL);
    temp_file("t.csv", GAPS);
    screen_expect(app, "t 't.csv' Enter 'made' Enter 'y' Enter Enter", "“empty cells”");
    screen_expect(app, "'additive=none' Enter", "5 done");
}

Test(new_study, the_form_grows_a_line_for_each_parameter) {
    app = screen_open(NULL);
    screen_keys(app, "n 'made' Enter 'y' Enter Enter 'a=0..1' Enter 'b=0..1' Enter 'c=0..1' Enter "
                     "'d=0..1' Enter 'e=0..1' Enter 'f=0..1' Enter 'g=1..0' Enter");
    screen_expect(app, "Enter", "must be below");
    screen_keys(app, "Backspace '2' Enter Enter");
    screen_settle(app);
    cr_assert_eq(app_study(app)->setup.space.count, 7);
    cr_expect_eq(app_study(app)->setup.constraint_count, 0);
}
