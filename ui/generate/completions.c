/* The completions' tables. Each word or value has a kind, and the templates say how to complete
 * each kind: study, file, folder, command, demo, acquisition or text. */
#include "models/support/memory.h"
#include "ui/cli/command.h"
#include "ui/generate/generate.h"
#include "ui/tui/demos.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `owner` is the command or option that takes the word, which `placeholder` stands for. */
static const char *kind_of(const char *owner, const char *placeholder) {
    static const struct {
        const char *owner, *placeholder, *kind;
    } KINDS[] = {
        {NULL, "FILE", "study"},  {NULL, "NEW-FILE", "file"},
        {NULL, "TABLE", "file"},  {NULL, "PAGE", "file"},
        {NULL, "DIR", "folder"},  {NULL, "COMMAND", "command"},
        {"demo", "NAME", "demo"}, {"acquisition", "NAME", "acquisition"},
    };
    for (int i = 0; i < COUNT_OF(KINDS); i++)
        if ((!KINDS[i].owner || !strcmp(KINDS[i].owner, owner)) &&
            !strcmp(KINDS[i].placeholder, placeholder))
            return KINDS[i].kind;
    return "text";
}

/* For each word of the usage before its first option. */
static void each_word(const Command *command, void (*print)(const char *name, const char *kind)) {
    char *usage = duplicate_text(command->usage), *rest;
    for (char *word = strtok_r(usage, " []().|", &rest); word && *word != '-';
         word = strtok_r(NULL, " []().|", &rest))
        print(word, kind_of(command->name, word));
    free(usage);
}

static void each_option(const Option *options, void (*print)(const Option *option)) {
    for (; options && options->name; options++)
        print(options);
}

static void each_command(void (*print)(const Command *command)) {
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++)
        for (const Command *const *command = group->commands; *command; command++)
            print(*command);
}

void shell_demos(void) {
    for (int i = 0; i < demo_count(); i++)
        printf("        %s\n", demo_at(i).name);
}

void shell_acquisitions(void) {
    for (int i = 0; i < ACQUISITION_COUNT; i++)
        printf("        %s\n", acquisition_name(i));
}

static void bash_name(const Command *command) {
    printf("        %s\n", command->name);
}

void bash_commands(void) {
    each_command(bash_name);
}

static void bash_word(const char *name, const char *kind) {
    (void)name;
    printf(" %s", kind);
}

static void bash_option(const Option *option) {
    const char *kind = option->value ? kind_of(option->name, option->value) : "flag";
    printf(" [--%s]=%s", option->name, kind);
    if (option->letter)
        printf(" [-%c]=%s", option->letter, kind);
}

static void bash_case(const Command *command) {
    printf("    %s) takes_rest=%s kinds=(", command->name, command->takes_rest ? "yes" : "");
    each_word(command, bash_word);
    fputs(" ) options+=(", stdout);
    each_option(command->options, bash_option);
    puts(" ) ;;");
}

void bash_arguments(void) {
    fputs("    '') options=(", stdout);
    each_option(GLOBAL_OPTIONS, bash_option);
    puts(" ) ;;");
    each_command(bash_case);
}

/* Within single quotes, and within a description that zsh's completion system reads. */
static void zsh_text(const char *text) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf(strchr("[]:\\", *text) ? "\\%c" : "%c", *text);
}

static void zsh_name(const Command *command) {
    printf("        '%s:", command->name);
    zsh_text(command->help);
    puts("'");
}

void zsh_commands(void) {
    each_command(zsh_name);
}

static void zsh_word(const char *name, const char *kind) {
    printf("        ':%s:_cairn_%s'\n", name, kind);
}

static void zsh_option(const Option *option) {
    const char *repeats = option->value ? "'*'" : "", *equals = option->value ? "=" : "";
    if (option->letter)
        printf("        %s{-%c%s,--%s%s}'[", repeats, option->letter, option->value ? "+" : "",
               option->name, equals);
    else
        printf("        %s'--%s%s[", repeats, option->name, equals);
    zsh_text(option->help);
    putchar(']');
    if (option->value) {
        putchar(':');
        zsh_text(option->value);
        printf(":_cairn_%s", kind_of(option->name, option->value));
    }
    puts("'");
}

static void zsh_case(const Command *command) {
    printf("    %s) takes_rest=%s specs+=(\n", command->name, command->takes_rest ? "yes" : "");
    each_option(command->options, zsh_option);
    each_word(command, zsh_word);
    if (command->most_words < 0)
        puts("        '*: :_cairn_text'");
    puts("    ) ;;");
}

void zsh_arguments(void) {
    puts("    '') specs=(");
    each_option(GLOBAL_OPTIONS, zsh_option);
    puts("    ) ;;");
    each_command(zsh_case);
}
