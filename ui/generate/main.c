/* Used while building: copies a template, putting a generated part in place of each @part@ line. */
#include "models/support/memory.h"
#include "ui/generate/generate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *line;
    void (*print)(void);
} PARTS[] = {
    {"@commands@\n", manual_commands},
    {"@options@\n", manual_options},
    {"@keys@\n", manual_keys},
    {"@bash commands@\n", bash_commands},
    {"@bash arguments@\n", bash_arguments},
    {"@zsh commands@\n", zsh_commands},
    {"@zsh arguments@\n", zsh_arguments},
    {"@demos@\n", shell_demos},
    {"@acquisitions@\n", shell_acquisitions},
};

static void expand(const char *line) {
    for (int i = 0; i < COUNT_OF(PARTS); i++)
        if (!strcmp(line + strspn(line, " "), PARTS[i].line)) {
            PARTS[i].print();
            return;
        }
    fputs(line, stdout);
}

int main(void) {
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;)
        expand(line);
    free(line);
    return fflush(stdout) || ferror(stdout);
}
