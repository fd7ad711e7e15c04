/* A dialog of labelled lines to fill in. Enter moves to the next required line that is empty, or
 * else submits. A form that is refused stays open, with the reason and all that was typed. */
#pragma once

#include "ui/tui/app.h"
#include "ui/tui/widgets/editor.h"

/* What Enter does on a line. */
typedef enum {
    ENTER_SUBMITS,
    ENTER_MOVES_ON,
    /* Such lines that share a label are a list, which grows as it is filled and so renumbers the
     * fields after it. */
    ENTER_MOVES_IF_FILLED,
    /* To the next empty line that has this rule. With none left, or after "failed" alone, it
     * submits. */
    ENTER_MOVES_TO_EMPTY,
} EnterRule;

typedef struct {
    const char *label;
    const char *text;        /* what it starts with; may be NULL */
    const char *placeholder; /* shown while it is empty; may be NULL */
    const char *help;        /* shown while it has the focus; may be NULL */
    bool required;
    EnterRule enter;
    /* NULL, or a list ending in NULL that outlives the form: it is then picked, not typed. */
    const char *const *choices;
    /* Advice of this kind names this line, and gives it the focus. */
    Remedy remedy;
    int tag; /* for the Submit: what kind of line this is */
} Field;

typedef struct Form Form;

/* Must not open another dialog. Returning true closes the form. It may blame an empty field and
 * leave the error alone, to ask for that field next. */
typedef bool Submit(App *app, Form *form, Error *error);

/* Shows an empty form, which the app owns. `intro` may be NULL. `subject` is for `submit`. */
Form *form_open(App *app, const char *title, const char *intro, Submit *submit, int subject);
/* Copies the field's texts. Fields are numbered from 0 in the order added. */
void form_add(Form *form, Field field);
/* A heading between fields; it has no number. */
void form_divide(Form *form, const char *heading);

int form_subject(const Form *form);
int form_count(const Form *form);
int form_tag(const Form *form, int field);
const char *form_label(const Form *form, int field);
/* Trimmed. Lasts until the next key. */
const char *form_text(const Form *form, int field);
/* The same, but NULL if it is empty. */
const char *form_given(const Form *form, int field);
int form_choice(const Form *form, int field);
bool form_changed(const Form *form, int field);
/* Leaves `value` as it is if the field is empty. */
bool form_int(Form *form, int field, int least, int most, int *value, Error *error);
/* The field as entry_split() divides it. The words last until the next key. */
bool form_words(Form *form, int field, Words *words, Error *error);
/* Puts the focus on the field that is at fault. Returns false. */
bool form_blame(Form *form, int field);
/* For a refusal that comes later than the Submit's return: words the error in the form's terms,
 * and puts the focus on the first line that it names. */
void form_explain(Form *form);
/* The remarks in the form's terms, as one text. The caller frees it. */
char *form_remarks(const Form *form, const Remarks *remarks);
