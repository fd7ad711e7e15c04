/* The commands that take a setup from options: new and space. */
#include "sessions/actions/learn.h"
#include "ui/cli/study.h"
#include "ui/options/setup.h"
#include "ui/present/setup_lines.h"

/* The most parameters that the networks saw in training. */
enum { LEARNT_PARAMS = 24, LEARNT_CURVE_PARAMS = 16 };

static void print_source(const Setup *setup, const StudySource *source, Columns *columns) {
    Remarks remarks = {0};
    source_remarks(setup, source, &remarks);
    for (int i = 0; i < remarks.count; i++) {
        columns_add(columns, i ? "" : "source");
        columns_add(columns, "%s%s", i ? "  " : "", remarks.items[i].message);
    }
    remarks_free(&remarks);
}

static void print_setup(const Study *study) {
    const Setup *setup = &study->setup;
    Columns columns = {.count = 2, .indent = 2};
    setup_lines(setup, columns_add_pair, &columns);
    for (int i = 0; i < study->source_count; i++)
        print_source(setup, &study->sources[i], &columns);
    columns_print(&columns, stdout);
    int learnt = setup->epochs ? LEARNT_CURVE_PARAMS : LEARNT_PARAMS;
    if (setup->space.count > learnt)
        printf(
            "The network learnt on up to %d parameters. With %d it works, but trust its intervals "
            "less.\n",
            learnt, setup->space.count);
}

static bool run_new(const Arguments *arguments, Error *error) {
    const char *path = arguments->words[0];
    SetupRemarks remarks = {0};
    Session *session = arguments_create(arguments, path, &remarks, error);
    remarks_print(&remarks.sources, &SPACE_COMMAND, &(Arguments){0}, stderr);
    if (session) {
        print_line(stdout, "created %s", path);
        print_setup(session_study(session));
        fflush(stdout);
        remarks_print(&remarks.inferred, &NEW_COMMAND, arguments, stderr);
        remarks_print(&remarks.imported, &NEW_COMMAND, arguments, stdout);
    }
    setup_remarks_free(&remarks);
    session_close(session);
    return session;
}

static bool space(Session *session, const Arguments *arguments, Error *error) {
    Remarks remarks = {0};
    bool changed, ok = arguments_change_setup(session, arguments, &changed, &remarks, error);
    remarks_print(&remarks, &SPACE_COMMAND, &(Arguments){0}, stderr);
    print_action(session, changed);
    if (ok)
        print_setup(session_study(session));
    return ok;
}

const Command NEW_COMMAND = {
    .name = "new",
    .usage = "FILE -p SPEC... (--maximize NAME | --minimize NAME)...",
    .help = "create a study",
    .least_words = 1,
    .most_words = 1,
    .options = NEW_OPTIONS,
    .examples = "cairn new suzuki.cairn -p temp=20..80 -p solvent=DMF,THF,water --maximize yield\n"
                "cairn new net.cairn -p lr=1e-5..0.1:log -p layers=1..6:int --minimize loss "
                "--epochs 50\n"
                "cairn new mix.cairn -p a=0..100:5 -p b=0..100:5 --constraint 'a+b<=100' "
                "--target ph=7.4\n"
                "cairn new old.cairn --from results.csv --maximize yield\n",
    .run = run_new,
};

const Command SPACE_COMMAND = {
    .name = "space",
    .usage = "FILE [-p SPEC]... [--backfill NAME=VALUE]...",
    .help = "show the study's setup, or change it and keep every result",
    .least_words = 1,
    .most_words = 1,
    .options = SPACE_OPTIONS,
    .examples = "cairn space suzuki.cairn\n"
                "cairn space suzuki.cairn -p temp=40..110 -p solvent=THF,water,toluene\n"
                "cairn space suzuki.cairn -p time=1..24 --backfill time=5\n",
    .run_on = space,
};
