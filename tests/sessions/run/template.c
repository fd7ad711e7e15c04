#include "sessions/run/template.h"
#include "models/support/memory.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(run_template, .timeout = 300);

#define COMMAND(...) ((char *[]){__VA_ARGS__, NULL})
#define SPECS WORDS("lr=0..1", "批 size=1..10000000:int", "amp=True,False", "momentum=0..1")

/* The arguments, each in <>, or the message. */
static const char *filled(char *const *command, double amp, double momentum) {
    Setup setup = setup_of(SPECS, 0);
    Error error = {0};
    const char *text = "";
    if (template_check(command, &setup.space, (bool[4]){0}, &error)) {
        Texts argv = template_fill(command, &setup.space, (double[]){0.25, 1e6, amp, momentum});
        for (int i = 0; i < argv.count; i++)
            text = until_end(format_text("%s<%s>", text, argv.items[i]));
        texts_free(&argv);
    }
    setup_free(&setup);
    return error.status ? until_end(duplicate_text(error.message)) : text;
}

Test(run_template, puts_values_in_single_arguments) {
    cr_assert_str_eq(filled(COMMAND("--lr={lr}", "{批 size}", "", "{amp}{lr}"), 0, 0),
                     "<--lr=0.25><1000000><><True0.25>");
}

Test(run_template, leaves_other_braces_alone) {
    cr_assert_str_eq(filled(COMMAND("{\"a\":{\"b\":{lr}}}", "${HOME} {} a{2} {", "{{lr}}",
                                    "{{print}}", "{a: 1}"),
                            0, 0),
                     "<{\"a\":{\"b\":0.25}}><${HOME} {} a{2} {><{lr}><{print}><{a: 1}>");
}

Test(run_template, refuses_an_unknown_name) {
    assert_contains(filled(COMMAND("--rate={rate}"), 0, 0), "{rate} in the command");
    assert_contains(filled(COMMAND("{apm?--amp}"), 0, 0), "momentum");
    assert_contains(filled(COMMAND("{lr:.3f}"), 0, 0), "{lr:.3f} in the command");
}

Test(run_template, omits_a_flag_that_is_off) {
    cr_assert_str_eq(filled(COMMAND("a", "{amp?--amp}", "b"), 0, 0), "<a><--amp><b>");
    cr_assert_str_eq(filled(COMMAND("a", "{amp?--amp}", "b"), 1, 0), "<a><b>");
}

Test(run_template, omits_the_option_of_a_parameter_that_does_not_apply) {
    char **command = COMMAND("-v", "--momentum", "{momentum}", "-q", "m={momentum}");
    cr_assert_str_eq(filled(command, 0, 0.5), "<-v><--momentum><0.5><-q><m=0.5>");
    cr_assert_str_eq(filled(command, 0, NAN), "<-v><-q>");
}
