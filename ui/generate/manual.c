/* The man page's commands, options and keys, as Markdown with definition lists. */
#include "ui/cli/command.h"
#include "ui/generate/generate.h"
#include "ui/tui/demos.h"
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

void manual_commands(void) {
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

void manual_options(void) {
    print_options(GLOBAL_OPTIONS);
}

static void print_actions(const KeyAction *actions) {
    for (const KeyAction *action = actions; action && action->name; action++) {
        print_text(action->keys);
        printf("%s*\\:%s*\n: ", *action->keys ? "  " : "", action->name);
        print_text(action->help);
        puts("\n");
    }
}

static void print_shared_keys(void) {
    App *app = app_new();
    Setup setup = {0};
    Error error;
    if (!demo_setup(demo_at(0).name, 1, &setup, &error) || !open_in_memory(app, &setup, &error))
        abort();
    ActionGroup groups[MAX_GROUPS];
    for (int i = 0, count = dispatch_groups(app, groups); i < count; i++)
        if (groups[i].actions != app->view->actions) {
            printf("## %s\n\n", groups[i].title);
            print_actions(groups[i].actions);
        }
    app_free(app);
}

static void print_view(const View *view) {
    printf("## The %s view%s\n\n", view->name,
           view->suits == suits_freeze_thaw ? " of a freeze-thaw study" : "");
    print_text(view->about);
    puts("\n");
    print_actions(view->actions);
}

void manual_keys(void) {
    print_shared_keys();
    print_view(&START_VIEW);
    for (const View *const *view = VIEWS; *view; view++)
        print_view(*view);
}
