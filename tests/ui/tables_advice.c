/* Each piece of advice about a table is followed as it is printed, and must then work. */
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/present/advice.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(table_advice, .timeout = 300);

static Ran shell(const char *commands) {
    return run_program((const char *[]){
        "bash", "-c", until_end(format_text("cairn() { \"$0\" \"$@\"; }; %s", commands)),
        build_path("cairn"), NULL});
}

/* Up to the next "; " outside quotes. */
static int advice_length(const char *text) {
    int length = 0;
    for (bool quoted = false;
         text[length] != '\n' && (quoted || strncmp(text + length, "; ", 2) != 0); length++)
        if (text[length] == '\\' && !quoted)
            length++;
        else
            quoted ^= text[length] == '\'';
    return length;
}

/* Runs `command` after `before`, and then once for each piece of advice in its refusal. */
static void follow(const char *before, const char *command, int pieces) {
    const char *start =
        until_end(format_text("rm -f *.cairn; { %s; } >/dev/null || exit 9;", before));
    Ran refused = shell(until_end(format_text("%s %s", start, command)));
    cr_assert(refused.status == 1 || refused.status == 2, "%s: %s", command, refused.err);
    int found = 0;
    for (const char *at = refused.err; *at; at++) {
        bool gives = !strncmp(at, " give -", 7), runs = !strncmp(at, " run cairn ", 11);
        if (!gives && !runs)
            continue;
        const char *typed = at + (gives ? 6 : 5);
        const char *again =
            gives
                ? until_end(format_text("%s %s %.*s", start, command, advice_length(typed), typed))
                : until_end(
                      format_text("%s %.*s && %s", start, advice_length(typed), typed, command));
        Ran ran = shell(again);
        cr_assert_eq(ran.status, 0, "%s\n%s\n%s", refused.err, again, ran.err);
        found++;
    }
    cr_assert_eq(found, pieces, "%s: %s", command, refused.err);
}

#define NEW "cairn new 'my study.cairn' -p t=0..2000 -p 'the s=a,b' --maximize y"
#define IMPORT "cairn import 'my study.cairn' t.csv"
#define BENCH "cairn bench t.csv --maximize y --budget 2 --seeds 1 --acquisition random"

Test(table_advice, on_reading_works_in_every_command_that_reads) {
    static const struct {
        const char *csv;
        int pieces;
    } TABLES[] = {{"t,the s,y\n20,a,<LOD\n30,b,2\n40,a,3\n", 2},
                  {"t,the s,y\n20,a,>it's $HOME; `id`\n30,b,2\n40,a,3\n", 2},
                  {"t,the s,y\n20,a,\"<see\nbelow\"\n30,b,2\n40,a,3\n", 2},
                  {"t,the s,y\n20,a,85%\n30,b,0.62\n40,a,3%\n", 2},
                  {"t;the s;y\n20;a;1.234\n30;b;2\n40;a;3\n", 2},
                  {"20,a,1\n30,b,2\n40,a,3\n", 1},
                  {"t,the s,Y (%),\"y [a,b]\"\n20,a,1,1\n30,b,2,2\n40,a,3,3\n", 1},
                  {"t,the s,y,note\n20,a,1,\x8d\n30,b,2,\n40,a,3,\n", 1}};
    for (int i = 0; i < COUNT_OF(TABLES); i++) {
        temp_file("t.csv", TABLES[i].csv);
        follow(NEW, IMPORT, TABLES[i].pieces);
        follow("true", "cairn new a.cairn --from t.csv --maximize y", TABLES[i].pieces);
        follow("true", BENCH, TABLES[i].pieces);
    }
    const char *utf16 = "printf 'the s;size\\na;1,5\\nb;2,5\\n' | iconv -t UTF-16BE > t.csv";
    follow(utf16, "cairn new a.cairn --candidates t.csv --maximize y", 1);
    follow(utf16, NEW " --descriptors 'the s=t.csv'", 1);
    temp_file("t.csv", "the s;size\na;1.234\nb;2\n");
    follow("true", "cairn new a.cairn --candidates t.csv --maximize y", 3);
    follow("true", NEW " --descriptors 'the s=t.csv'", 2);
    follow(NEW, "cairn space 'my study.cairn' --descriptors 'the s=t.csv'", 2);
}

Test(table_advice, on_importing_works) {
    static const struct {
        const char *csv;
        int pieces;
    } TABLES[] = {{"t,the s,y\n20,\"2,2'-bipy: \"\"dry\"\"\",1\n", 2},
                  {"t,the s,y\n20,--x,1\n", 2},
                  {"t,y\n20,1\n", 1},
                  {"t,the s,y\n,a,1\n", 1},
                  {"t,the s,y\n20 °C,a,1\n", 1},
                  {"t,the s,y,status\n20,a,1,done\n30,a,1,signed off\n", 1},
                  {"t,the s,y,excluded\n20,a,1,maybe\n", 1},
                  {"t,the s,y\n1,a,1\n2,a,7\n3,a,3\n", 2},
                  {"t,the s,y\n1,a,1\n2,a,7\n3,a,8\n", 3},
                  {"trial,t,the s,y\n2,2,a,7\n", 2}};
    temp_file("old.csv", "t,the s,y\n1,a,1\n2,a,2\n3,a,3\n");
    for (int i = 0; i < COUNT_OF(TABLES); i++) {
        temp_file("t.csv", TABLES[i].csv);
        follow(NEW " && cairn import *.cairn old.csv", IMPORT, TABLES[i].pieces);
    }
}

Test(table_advice, on_curves_works) {
    const char *from = "cairn new a.cairn --from t.csv --maximize y --epochs 3";
    temp_file("t.csv", "t,the s,epoch,y\n1,a,2,1\n1,a,3,2\n2,b,2,1\n");
    follow(NEW " --epochs 9", IMPORT, 2);
    temp_file("t.csv", "t,the s,epoch,y\n1,a,0,1\n1,a,3,2\n2,b,0,1\n2,b,2,1\n");
    follow(NEW " --epochs 3", IMPORT, 1);
    follow("true", from, 2);
    follow("true", BENCH " --epochs 3", 2);
    temp_file("t.csv", "t,the s,epoch,y\n1,a,1,1\n1,a,1,2\n2,b,1,1\n");
    follow(NEW " --epochs 3", IMPORT, 1);
    follow("true", from, 0);
}

Test(table_advice, on_screen_is_quoted_as_the_line_reads_it) {
    static const char *const EXAMPLES[] = {"a=1", "not seen=0", "it's=0", "5\" pipe='x'", "a,b"};
    Audience audience = {.inputs = {[REMEDY_READ] = "line", [REMEDY_IGNORE] = "line"}};
    for (int i = 0; i < 2 * COUNT_OF(EXAMPLES); i++) {
        Error error = {0};
        error_advise(&error, i % 2 ? REMEDY_READ : REMEDY_IGNORE, "", "%s", EXAMPLES[i / 2]);
        const char *typed =
            strstr(until_end(advice_text(&error, &audience)), "” to ") + strlen("” to ");
        int count;
        char **items = (i % 2 ? entry_split : list_split)(typed, &count, &error);
        cr_assert(items && count == 1, "%s", typed);
        cr_assert_str_eq(items[0], EXAMPLES[i / 2]);
        list_free(items, count);
    }
}

Test(table_advice, on_screen_names_a_line_and_moves_to_it) {
    static const char *const CASES[][4] = {
        {"t,s,y\n4,a,<LOD\n", "“read as” to <LOD=0", "'<LOD=0' Enter", "1 new trial"},
        {"t;s;y\n5;a;1.234\n", "“decimal mark” to .", "'.' Enter", "1 new trial"},
        {"t,y\n6,1\n", "“settings” to s=a", "'s=a' Enter", "1 new trial"},
        {"t,s,y\n1,a,1\n2,a,7\n", "“overwrite” to yes", "Right Enter", "1 updated"},
        {"t,s,y\n1,a,1\n2,a,7\n", "“as new” to yes", "Tab Tab Right Enter", "1 new trial"},
        {"t,s,y\n7,c,1\n", "press S and enter s=a,b,c", "'c=a' Enter", "1 new trial"}};
    temp_file("old.csv", "t,s,y\n1,a,1\n2,a,2\n");
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        App *app = screen_open(session_of(NULL, WORDS("t=0..9", "s=a,b"), 0));
        screen_expect(app, "i 'old.csv' Enter", "2 new trials");
        temp_file("t.csv", CASES[i][0]);
        screen_expect(app, "i 't.csv' Enter", CASES[i][1]);
        screen_expect(app, CASES[i][2], CASES[i][3]);
        screen_close(app);
    }
}

Test(table_advice, the_screen_shows_the_remarks_of_the_command_line) {
    temp_file("t.csv", "Plate 7\nT (K),s,y,who\n3,a,1,Zo\xeb\n95,b,failed,\n4,a,,\n");
    CAIRN_OK("new", "a.cairn", "-p", "t=0..9", "-p", "s=a,b", "--maximize", "y");
    char *lines = until_end(duplicate_text(CAIRN_OK("import", "a.cairn", "t.csv")));
    App *app = screen_open(session_of("b.cairn", WORDS("t=0..9", "s=a,b"), 0));
    const char *screen = screen_expect(app, "i 't.csv' Enter", "2 new trials");
    int count = 0;
    for (; *lines; count++)
        assert_contains(screen, strsep(&lines, "\n"));
    cr_assert_eq(count, 8);
    screen_close(app);
}

Test(table_advice, gives_a_range_for_cells_with_units_and_25_for_room_temperature) {
    temp_file("t.csv", "temp,y\n40 °C,1\n120 °C,2\n60 °C,3\n");
    Ran ran =
        shell("cairn new a.cairn --from t.csv --maximize y 2>&1;"
              "cairn new b.cairn --from t.csv --maximize y -p 'temp (°C)=40..120';"
              "cairn export b.cairn; printf 'temp,y\\nr.t.,4\\n' | cairn import b.cairn - 2>&1");
    cr_assert(strstr(ran.out, "give -p 'temp (°C)=40..120'"), "%s", ran.out);
    cr_assert(strstr(ran.out, "2,done,120,2"), "%s", ran.out);
    cr_assert(strstr(ran.out, "--read 'r.t.=25'"), "%s", ran.out);
}
