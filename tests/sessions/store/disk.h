/* A file system under SQLite whose Nth operation goes wrong, or lets a test step in. */
#pragma once

#include <stdbool.h>

typedef enum {
    FAULT_ONCE,    /* a write, sync, truncation or deletion fails */
    FAULT_LASTING, /* and so does every one after it */
    FAULT_FULL,    /* every write from then on finds the disk full */
    FAULT_READING,
    FAULT_KILL, /* the process ends there, with status KILLED */
} Fault;

enum { KILLED = 9 };

void use_faulty_disk(void);
void break_disk(Fault fault, int nth);
/* Returns whether the fault struck. */
bool mend_disk(void);

/* Each is NULL, or is called before the operation. They are off while one is being called. */
typedef struct {
    void (*sync)(void);
    void (*lock)(int level); /* one of SQLite's; also before unlocking to it */
} DiskHooks;

extern DiskHooks disk_hooks;
