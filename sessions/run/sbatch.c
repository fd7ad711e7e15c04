#include "sessions/run/sbatch.h"

#include "models/support/memory.h"
#include "sessions/run/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(ENDING_EXITED == 0 && ENDING_TIMED_OUT == 2 && ENDING_UNSTARTED == 3 &&
                   ENOENT == 2 && EACCES == 13,
               "the job script writes these numbers");
const char JOB_SCRIPT[] =
    "#!/bin/sh\n"
    "# TICKET RECORD SECONDS NAME=VALUE... -- +COMMAND +ARGUMENT...\n"
    "[ -e \"$1\" ] || exit 0\n"
    "cairn_record=$2 cairn_limit=$3 cairn_began=$(command -p date +%s%3N)\n"
    "shift 3\n"
    "while [ \"$1\" != -- ]; do export \"$1\"; shift; done\n"
    "shift\n"
    "for cairn_word; do shift; set -- \"$@\" \"${cairn_word#+}\"; done\n"
    "leave() {\n"
    "    echo \"$1 $2 $(($(command -p date +%s%3N) - cairn_began))\" >\"$cairn_record.new\" &&\n"
    "        mv \"$cairn_record.new\" \"$cairn_record\"\n"
    "    exit \"$2\"\n"
    "}\n"
    "case $1 in\n"
    "*/*) [ -e \"$1\" ] || leave 3 2; [ -x \"$1\" ] || leave 3 13 ;;\n"
    "*) command -v -- \"$1\" >/dev/null || leave 3 2 ;;\n"
    "esac\n"
    "[ \"$cairn_limit\" = 0 ] || set -- timeout -k 3 -- \"$cairn_limit\" \"$@\"\n"
    "(exec \"$@\")\n"
    "status=$?\n"
    "[ $status = 124 ] && [ \"$cairn_limit\" != 0 ] && leave 2 124\n"
    "leave 0 $status\n";

char *const SBATCH_HIDDEN[] = {"SBATCH_WAIT=", "SBATCH_ARRAY_INX=", "SBATCH_ERROR=", NULL};

/* The full name of the option if it is one to refuse, or NULL. sbatch takes any beginning of a long
 * name, and several letters after one dash. */
static const char *refused_name(const char *option) {
    static const struct {
        const char *name;
        char letter;
    } REFUSED[] = {
        {.name = "array", .letter = 'a'},
        {.name = "error", .letter = 'e'},
        {.name = "help", .letter = 'h'},
        {.name = "output", .letter = 'o'},
        {.name = "quiet", .letter = 'Q'},
        {.name = "test-only"},
        {.name = "usage"},
        {.name = "version", .letter = 'V'},
        {.name = "wait", .letter = 'W'},
        {.name = "wrap"},
    };
    static const char FLAGS[] = "HOsv"; /* the letters that take no value */
    char letter = option[1 + strspn(option + 1, FLAGS)];
    for (int i = 0; i < COUNT_OF(REFUSED); i++)
        if (option[1] == '-' ? !strncmp(option + 2, REFUSED[i].name, strcspn(option + 2, "= "))
                             : letter && letter == REFUSED[i].letter)
            return REFUSED[i].name;
    return NULL;
}

bool sbatch_check(char *const *options, Error *error) {
    for (; options && *options; options++) {
        const char *option = *options, *value = option + strcspn(option, "= ");
        if (option[0] != '-' || !option[1] || !strcmp(option, "--") || !strncmp(value, " -", 2))
            return fail_usage(error, "sbatch needs one whole option, such as --mem=8G, not '%s'",
                              option);
        if (refused_name(option))
            return fail_usage(error, "cairn could not follow a job that is submitted with --%s",
                              refused_name(option));
    }
    return process_can_start("sbatch", error) && process_can_start("squeue", error) &&
           process_can_start("scancel", error);
}

/* Slurm expands % in the name, unless there is a backslash, which then escapes. */
static char *output_option(const Task *task) {
    char *log = trial_log(task->runs, task->trial);
    char special = strchr(log, '\\') ? '\\' : '%';
    char *option = allocate(2 * strlen(log) + sizeof "--output=", 1);
    char *end = stpcpy(option, "--output=");
    for (const char *c = log; *c; c++) {
        if (*c == special)
            *end++ = special;
        *end++ = *c;
    }
    free(log);
    return option;
}

/* "--mem 8G" and "-p gpu" are typed as often as "--mem=8G". */
static void add_option(Texts *argv, const char *option) {
    int name = (int)strcspn(option, "= ");
    if (option[name] != ' ') {
        texts_add(argv, duplicate_text(option));
        return;
    }
    texts_add(argv, format_text("%.*s", name, option));
    texts_add(argv, duplicate_text(option + name + 1));
}

Texts sbatch_command(char *const *options, const Task *task, const ProcessPlan *plan,
                     char *script) {
    Texts argv = {0};
    texts_add(&argv, duplicate_text("sbatch"));
    texts_add(&argv, format_text("--job-name=cairn-%d", task->trial));
    for (char *const *option = options; option && *option; option++)
        add_option(&argv, *option);
    texts_add(&argv, output_option(task));
    texts_extend(&argv,
                 (char *[]){"--open-mode=append", "--parsable", "--no-requeue", script, script,
                            (char *)plan->record, number_exact(plan->limit).text, NULL});
    texts_extend(&argv, plan->variables);
    texts_add(&argv, duplicate_text("--"));
    /* sbatch takes a bare : for the start of another job's options, even among these. */
    for (char *const *word = plan->argv; *word; word++)
        texts_add(&argv, format_text("+%s", *word));
    return argv;
}
