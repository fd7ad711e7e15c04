/* Whatever a study holds, --json gives what a strict parser takes, and the same text back. */
#include "ui/present/json.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

TestSuite(json, .timeout = 300);

Test(json, the_writer_places_commas_and_mends_what_json_cannot_hold) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    JsonWriter json = json_begin(out);
    json_open_object(&json, "a\"\\");
    json_close(&json);
    json_put_text(&json, "text", "é\n\xff\xed\xa0\x80\xc2\x9b");
    json_open_array(&json, "list");
    json_put_number(&json, NULL, 8.3);
    json_put_number(&json, NULL, -INFINITY);
    json_put_text(&json, NULL, NULL);
    json_open_object(&json, NULL);
    json_put_bool(&json, "open", true);
    json_end(&json);
    fclose(out);
    cr_assert_str_eq(until_end(text),
                     "{\"a\\\"\\\\\":{},\"text\":\"é\\u000a\\ufffd\\ufffd\\ufffd\\ufffd\\u009b\","
                     "\"list\":[8.3,null,null,{\"open\":true}]}\n");
}

/* Returns how many lines there are. Each must hold `params`' key, if it has `params` at all. */
static int check_lines(Ran ran, const char *param) {
    int lines = 0;
    cr_assert_leq(ran.status, STATUS_EXHAUSTED, "%s", ran.err);
    for (const char *line = ran.out; *line; lines++) {
        size_t length = strcspn(line, "\n");
        json_error_t error;
        json_t *value =
            json_loadb(line, length, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
        cr_assert(json_is_object(value) && line[length], "%s in %s", error.text, line);
        json_t *params = json_object_get(value, "params");
        cr_assert(!params || json_object_get(params, param), "no %s in %s", param, line);
        json_decref(value);
        line += length + 1;
    }
    return lines;
}

#define PICK(random, list) (list)[random_below(random, COUNT_OF(list))]
#define TEXT(...) ((const char *)until_end(format_text(__VA_ARGS__)))

static const char *const NAMES[] = {"x",         "a\"b",       "back\\slash", "溶媒 😀",    "%s %n",
                                    "tab\there", "esc\033[2J", "null",        "\u202eflip"};

/* Results of one size, so that a model can be fitted, and now and then a wild one. */
static const char *value_text(Random *random, double size) {
    static const char *const WILD[] = {"1.7e308", "-1.7e308", "5e-324", "0", "-0", "nan"};
    return random_below(random, 8) ? TEXT("%.17g", size * random_normal(random))
                                   : PICK(random, WILD);
}

/* Returns the name of a parameter. */
static const char *make_study(Random *random, int kind, const char *file) {
    static const char *const RANGES[] = {"0..1", "-1e150..1e150", "1e-150..1e-140:log", "1..3:int"};
    const char *name = PICK(random, NAMES), *outcome = TEXT("y %s", PICK(random, NAMES));
    const char *argv[16] = {build_path("cairn"),
                            "new",
                            file,
                            "--seed",
                            "1",
                            "-p",
                            TEXT("%s=%s", name, PICK(random, RANGES)),
                            "-p",
                            "kind=\"q\"\"\",\\,é",
                            random_below(random, 2) ? "--maximize" : "--minimize",
                            outcome};
    const char *const MORE[][4] = {{NULL},
                                   {"--minimize", "c\"ost", "--target", "ph=7"},
                                   {"--require", "c\"ost<=0"},
                                   {"--epochs", "4"},
                                   {"--epochs", "3", "--last-epoch"}};
    if (kind < COUNT_OF(MORE)) {
        memcpy(argv + 11, MORE[kind], sizeof *MORE);
        output_of(run_program(argv));
        return name;
    }
    temp_file("rows.csv", "\"a\"\"b\",kind\n1e-100,\\\n2,é\n3,é\n1e30,\\\n5,z\n6,z\n7,é\n8,\\\n");
    CAIRN_OK("new", file, "--seed", "1", "--candidates", "rows.csv", "--maximize", outcome);
    return "a\"b";
}

static void tell_pending(Random *random, const char *file, double size) {
    Error error;
    Session *session = session_open(temp_path(file), &error);
    cr_assert(session, "%s", error.message);
    for (int i = 0; i < session_study(session)->count; i++) {
        const Study *study = session_study(session);
        const Trial *trial = &study->trials[i];
        const char *values[MAX_OUTCOMES];
        Entry entry = {.values = {values, study->setup.epochs ? trial->to_epoch - trial->epochs_run
                                                              : study->setup.outcome_count}};
        if (trial->status != TRIAL_PENDING)
            continue;
        for (int k = 0; k < entry.values.count; k++)
            values[k] = value_text(random, size);
        int id = trial->id;
        cr_assert(action_tell(session, id, &entry, &error) &&
                      action_note(session, id,
                                  TEXT("%s\n%d", PICK(random, NAMES), session_position(session)),
                                  &error),
                  "%s", error.message);
    }
    session_close(session);
}

/* $JSON_SEED tries other studies. */
Test(json, every_command_gives_valid_json_for_awkward_studies) {
    static const double SIZES[] = {1, 1e300, 1e-310, 0, 1e17};
    enum { KINDS = 6, STUDIES = 2 * KINDS, ROUNDS = 3 };
    const char *seed = getenv("JSON_SEED");
    for (int i = 0; i < STUDIES; i++) {
        Random random = random_seeded(seed ? strtoull(seed, NULL, 10) : 1, i);
        const char *file = TEXT("%d.cairn", i), *param = make_study(&random, i % KINDS, file);
        double size = i < KINDS ? 1 : PICK(&random, SIZES);
        for (int round = 0; round < ROUNDS; round++) {
            cr_assert_eq(check_lines(CAIRN("best", file, "--json"), param), 1);
            check_lines(CAIRN("insight", file, "--json"), param);
            int asked = check_lines(CAIRN("ask", file, "-n", round ? "2" : "4", "--json"), param);
            cr_assert(asked || round, "nothing was asked of study %d", i);
            check_lines(CAIRN("ask", file, "--repeat", "1", "--json"), param);
            check_lines(CAIRN("insight", file, "2", "--json"), param);
            check_lines(CAIRN("predict", file, "kind=é", "--json"), param);
            cr_assert_geq(check_lines(CAIRN("export", file, "--json"), param), 4);
            tell_pending(&random, file, size);
        }
    }
}
