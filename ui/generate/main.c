/* Used while building: copies the man page's template, and puts the commands, options and keys, as
 * Markdown with definition lists, in place of their @part@ lines. */
#include "ui/cli/command.h"
#include "ui/tui/dispatch.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_text(const char *text) {
    for (; *text; text++)
        printf(strchr("\\`*_[]<>&#|~^:+-", *text) ? "\\%c" : "%c", *text);
}

static void print_sentence(const char *text) {
    putchar(toupper((unsigned char)*text));
    print_text(text + 1);
    puts(text[strlen(text) - 1] == '?' ? "\n" : ".\n");
}

static void print_options(const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        if (option->letter)
            printf("**-%c**, ", option->letter);
        printf("**--%s**", option->name);
        if (option->value)
            printf(" *%s*", option->value);
        fputs("\n: ", stdout);
        print_text(option->help);
        puts("\n");
    }
}

static void print_commands(void) {
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++)
        for (const Command *const *each = group->commands; *each; each++) {
            const Command *command = *each;
            printf("## cairn %s ", command->name);
            print_text(command->usage);
            puts("\n");
            print_sentence(command->help);
            print_options(command->options);
            if (command->examples)
                printf("```\n%s```\n\n", command->examples);
        }
}

static void print_actions(const KeyAction *actions) {
    for (const KeyAction *action = actions; action && action->name; action++) {
        print_text(action->keys);
        printf("%s*\\:%s*\n: ", *action->keys ? "  " : "", action->name);
        print_text(action->help);
        puts("\n");
    }
}

static void print_view(const View *view) {
    printf("## The %s view%s\n\n", view->name,
           view->suits == suits_freeze_thaw ? " of a freeze-thaw study" : "");
    print_text(view->about);
    puts("\n");
    print_actions(view->actions);
}

static void print_keys(void) {
    for (const ActionGroup *group = SHARED_ACTIONS; group->title; group++) {
        printf("## %s\n\n", group->title);
        print_actions(group->actions);
    }
    print_view(&START_VIEW);
    for (const View *const *view = VIEWS; *view; view++)
        print_view(*view);
}

int main(void) {
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;)
        if (!strcmp(line, "@commands@\n"))
            print_commands();
        else if (!strcmp(line, "@options@\n"))
            print_options(GLOBAL_OPTIONS);
        else if (!strcmp(line, "@keys@\n"))
            print_keys();
        else
            fputs(line, stdout);
    free(line);
    return fflush(stdout) || ferror(stdout);
}
