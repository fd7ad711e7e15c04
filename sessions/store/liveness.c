#include "sessions/store/liveness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    char text[1024];
} FirstLine;

/* Empty if the file cannot be read. */
static FirstLine first_line(const char *path) {
    FirstLine line = {""};
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line.text, sizeof line.text, file))
            line.text[0] = '\0';
        fclose(file);
    }
    return line;
}

/* The boot and the tick at which a process started, which tell it from a later one with the same
 * pid. Empty if it has ended. */
static FirstLine birth_of(int pid) {
    FirstLine birth;
    snprintf(birth.text, sizeof birth.text, "/proc/%d/stat", pid);
    FirstLine stat = first_line(birth.text), boot = first_line("/proc/sys/kernel/random/boot_id");
    const char *field = strrchr(stat.text, ')'); /* ends field 2, the name */
    if (!field || !field[1] || field[2] == 'Z')
        return (FirstLine){""};
    for (int i = 2; field && i < 22; i++)
        field = strchr(field + 1, ' ');
    snprintf(birth.text, sizeof birth.text, "%.36s %lld", boot.text,
             field ? strtoll(field, NULL, 10) : 0);
    return birth;
}

bool run_is_remote(const SqlValue *cells) {
    struct utsname here;
    uname(&here);
    return cells[0].text && strcmp(cells[0].text, here.nodename) != 0;
}

bool run_is_under_way(const SqlValue *cells) {
    if (!cells[0].text || !cells[2].text || cells[3].integer <= 0)
        return false;
    if (run_is_remote(cells))
        return cells[3].integer > time(NULL) - HEARTBEAT_LASTS;
    return *cells[2].text && !strcmp(birth_of(sql_count(&cells[1])).text, cells[2].text);
}

int runs_add(Database *database, int position) {
    struct utsname here;
    uname(&here);
    FirstLine birth = birth_of(getpid());
    database_run(database, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?)",
                 SQL_ROW(sql_text(here.nodename), sql_integer(getpid()), sql_text(birth.text),
                         sql_integer(position), sql_integer(time(NULL))));
    return (int)database_run(database, "SELECT max(run) FROM runs", NULL);
}

void runs_end_own(Database *database) {
    struct utsname here;
    uname(&here);
    database_run(database, "UPDATE runs SET seen = 0 WHERE host = ? AND pid = ?",
                 SQL_ROW(sql_text(here.nodename), sql_integer(getpid())));
}

int runs_began(Database *database) {
    SqlQuery *query = database_query(
        database, "SELECT host, pid, birth, seen, position FROM runs WHERE seen > 0 ORDER BY run",
        NULL);
    for (SqlRow row; database_next(database, query, &row);)
        if (run_is_under_way(row.cells))
            return sql_count(&row.cells[4]);
    return 0;
}
