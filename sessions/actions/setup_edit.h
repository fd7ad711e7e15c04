/* A setup made or changed one typed line at a time. */
#pragma once

#include "core/study/study.h"
#include "sessions/table/read/table.h"

typedef enum {
    SETUP_PARAM,        /* a spec: a new parameter, or new bounds or levels for a known one */
    SETUP_MAXIMIZE,     /* NAME */
    SETUP_MINIMIZE,     /* NAME */
    SETUP_TARGET,       /* NAME=VALUE or NAME=LOW..HIGH */
    SETUP_REQUIRE,      /* cost<=5 or 2000<=visc<=4000 */
    SETUP_UNREQUIRE,    /* NAME: lifts an outcome's bounds */
    SETUP_CONSTRAINT,   /* a+b<=1 */
    SETUP_UNCONSTRAINT, /* a constraint's text, or its number from 1 */
    SETUP_WHEN,         /* momentum if optimizer=sgd */
    SETUP_DESCRIPTORS,  /* PARAM=TABLE */
    SETUP_ACQUISITION,  /* NAME */
    SETUP_JUDGE,        /* best or last: the epoch by which a run is judged */
    SETUP_FORMULA,      /* an objective that cairn evaluates itself; only for a new study */
    SETUP_CONTEXT,      /* a spec, or only a name */
    SETUP_TRACK,        /* NAME */
    SETUP_COMPUTE,      /* NAME=EXPRESSION */
    SETUP_LIMITS,       /* NAME=LOW..HIGH; NAME= removes them */
    SETUP_KNOWN_NOISE,  /* NAME=SD; NAME= removes it */
    SETUP_LABEL,        /* NAME */
    SETUP_HUNCH,        /* temp=60..70 or solvent=THF */
    SETUP_UNHUNCH,      /* NAME */
    /* setup_apply() passes over these two, which need a session. */
    SETUP_LEARN_FROM, /* the path of a study or a table */
    SETUP_UNLEARN,    /* a source's name, or its number */
} SetupPart;

typedef struct SetupEdit SetupEdit;

struct SetupEdit {
    SetupPart part;
    const char *text;
    const char *backfill; /* of a new parameter, its value in old trials and candidates; or NULL */
    const TableOptions *reading; /* of a table of descriptors; or NULL */
    /* For SETUP_LEARN_FROM: makes a study of the table at `text`, given the finished setup. */
    Study *(*read_source)(const SetupEdit *edit, const Setup *setup, Error *error);
};

/* Leaves setup_check() to the caller. On failure the setup may be half changed. */
bool setup_apply(Setup *setup, const SetupEdit *edit, Error *error);
