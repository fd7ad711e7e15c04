#include "ui/tui/widgets/form.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/words.h"
#include "ui/present/advice.h"
#include "ui/present/wording.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORM_WIDTH = 72, WIDEST_LABEL = 24, HELP_ROWS = 2, PAGE_LINES = 10 };

typedef struct {
    char *label, *first, *placeholder, *help;
    char *heading; /* above it, or NULL */
    char *trimmed; /* the text, as of the last submission */
    char **words;  /* [word_count], if form_words() was asked for them */
    int word_count;
    bool required;
    const char *const *choices;
    Remedy remedy;
    EnterRule enter;
    int choice, tag;
    Editor editor;
    Canvas row; /* where it was last drawn */
} FormLine;

struct Form {
    char *title, *intro, *next_heading;
    Submit *submit;
    int subject;
    FormLine *lines;
    int count, focus;
    Error error;   /* has a status from a refusal until the next key */
    char *refusal; /* that error in the form's terms */
};

static void release(void *data) {
    Form *form = data;
    for (FormLine *line = form->lines; line != form->lines + form->count; line++) {
        char *texts[] = {line->label, line->first,   line->placeholder,
                         line->help,  line->heading, line->trimmed};
        for (int i = 0; i < COUNT_OF(texts); i++)
            free(texts[i]);
        list_free(line->words, line->word_count);
        editor_free(&line->editor);
    }
    free(form->lines);
    free(form->title);
    free(form->intro);
    free(form->refusal);
    free(form->next_heading);
    free(form);
}

static void draw_line(FormLine *line, Canvas row, int label_width, bool focused) {
    line->row = row;
    draw_text(cut_left(&row, label_width), 0, 0,
              focused ? STYLE(INK_ACCENT, 0, BOLD) : STYLE(INK_DIM), line->label);
    draw_text(cut_left(&row, 3), 1, 0, STYLE(INK_ACCENT), focused ? "›" : "");
    if (!line->choices) {
        editor_draw(&line->editor, row, focused, line->placeholder);
        return;
    }
    int x = 0;
    for (int i = 0; i <= line->choice; i++)
        x -= text_width(line->choices[i]) + 2;
    x = min_int(0, x + row.width);
    Style chosen = {focused ? INK_PAPER : INK_STRONG, focused ? INK_ACCENT : INK_CHOSEN, LIT};
    for (int i = 0; line->choices[i]; i++)
        x = draw_format(row, x, 0, i == line->choice ? chosen : STYLE(INK_FAINT), " %s ",
                        line->choices[i]);
}

/* The rows that the first `count` lines take. */
static int rows_of(const Form *form, int count) {
    int rows = count;
    for (int i = 0; i < count; i++)
        rows += form->lines[i].heading ? 2 : 0;
    return rows;
}

/* The rows above and below say whether there are more lines that way. */
static void draw_lines(Form *form, Canvas canvas, Canvas above, Canvas below) {
    int label_width = 0;
    for (int i = 0; i < form->count; i++)
        label_width = clamp_int(text_width(form->lines[i].label), label_width, WIDEST_LABEL);
    int y = min_int(0, canvas.height - rows_of(form, min_int(form->focus + 2, form->count)));
    if (y < 0)
        draw_right(above, 0, STYLE(INK_ACCENT), "↑ more");
    for (int i = 0; i < form->count; i++, y++) {
        if (form->lines[i].heading) {
            draw_text(canvas, 0, y + 1, STYLE(INK_FAINT), form->lines[i].heading);
            y += 2;
        }
        draw_line(&form->lines[i], canvas_part(canvas, 0, y, canvas.width, 1), label_width,
                  i == form->focus);
    }
    if (y > canvas.height)
        draw_right(below, 0, STYLE(INK_ACCENT), "↓ more");
}

/* The line that Enter moves to, or 0 if it submits. */
static int line_after_enter(const Form *form) {
    const FormLine *line = &form->lines[form->focus];
    if (line->enter == ENTER_MOVES_ON ||
        (line->enter == ENTER_MOVES_IF_FILLED && *line->editor.text))
        return (form->focus + 1) % form->count;
    if (line->enter != ENTER_MOVES_TO_EMPTY || (!form->focus && word_failed(line->editor.text)))
        return 0;
    for (int i = form->focus + 1; i < form->count; i++)
        if (form->lines[i].enter == ENTER_MOVES_TO_EMPTY && !*form->lines[i].editor.text)
            return i;
    return 0;
}

static void draw(void *data, Canvas screen) {
    Form *form = data;
    Canvas ruler = canvas_part(screen, 0, 0, min_int(FORM_WIDTH, screen.width - 4), 0);
    const char *help = form->lines[form->focus].help;
    const char *remark = form->error.status ? form->refusal : help ? help : "";
    int intro = form->intro ? min_int(draw_wrapped(ruler, 0, STYLE(0), form->intro), 4) + 1 : 0;
    int remarks = max_int(draw_wrapped(ruler, 0, STYLE(0), remark), HELP_ROWS);
    Canvas inside = panel_float(screen, ruler.width,
                                1 + intro + rows_of(form, form->count) + remarks + 2, form->title);
    Canvas hints = cut_bottom(&inside, 1);
    int x = draw_hint(hints, 0, 0, "Enter", line_after_enter(form) ? "go on" : "confirm");
    x = draw_hint(hints, x + 3, 0, "Escape", "cancel");
    if (form->count > 1)
        x = draw_hint(hints, x + 3, 0, "Tab", "next line");
    if (form->lines[form->focus].choices)
        draw_hint(hints, x + 3, 0, "Left Right", "choose");
    draw_wrapped(cut_bottom(&inside, remarks), 0, STYLE(form->error.status ? INK_BAD : INK_DIM),
                 remark);
    Canvas gap = cut_bottom(&inside, 1);
    Canvas above = cut_top(&inside, 1);
    if (form->intro && inside.height > intro) {
        draw_wrapped(cut_top(&inside, intro - 1), 0, STYLE(INK_TEXT), form->intro);
        above = cut_top(&inside, 1);
    }
    draw_lines(form, inside, above, gap);
}

/* Puts the focus on the next required line that is empty, if there is one. */
static bool is_complete(Form *form) {
    for (int step = 0; step < form->count; step++) {
        int i = (form->focus + step) % form->count;
        if (form->lines[i].required && !*form->lines[i].trimmed)
            return form_blame(form, i);
    }
    return true;
}

static Audience audience_of(const Form *form) {
    Audience audience = {.has_form = true};
    for (int i = 0; i < form->count; i++)
        audience.inputs[form->lines[i].remedy] = form->lines[i].label;
    return audience;
}

void form_explain(Form *form) {
    /* Backwards, so that the first line of the first advice is left with the focus. */
    for (int a = MAX_ADVICE - 1; a >= 0; a--)
        for (int i = form->count - 1; i >= 0; i--)
            if (form->lines[i].remedy != REMEDY_NONE &&
                form->lines[i].remedy == form->error.advice[a].remedy)
                form->focus = i;
    Audience audience = audience_of(form);
    free(form->refusal);
    form->refusal = advice_text(&form->error, &audience);
}

char *form_remarks(const Form *form, const Remarks *remarks) {
    Audience audience = audience_of(form);
    return remarks_text(remarks, &audience, "\n");
}

static void submit(App *app, Form *form) {
    for (FormLine *line = form->lines; line != form->lines + form->count; line++) {
        char *copy =
            duplicate_text(line->choices ? line->choices[line->choice] : line->editor.text);
        free(line->trimmed);
        line->trimmed = duplicate_text(text_trim(copy));
        free(copy);
    }
    int focus = form->focus;
    if (is_complete(form) && form->submit(app, form, &form->error))
        app_set_dialog(app, (Dialog){0});
    else if (form->error.status)
        form_explain(form);
    else if (form->focus == focus) {
        error_set(&form->error, STATUS_USAGE, "%s is needed", form->lines[focus].label);
        form_explain(form);
    }
}

static void turn_choice(FormLine *line, const Key *key) {
    int count = 1;
    while (line->choices[count])
        count++;
    if (key_is(key, "Left Right Space") || key->kind == KEY_CLICKED)
        line->choice = (line->choice + (key_is(key, "Left") ? count - 1 : 1)) % count;
}

/* When the last of a list of lines is filled, there is room for one more. */
static void extend_list(Form *form) {
    int at = form->focus + 1;
    FormLine last = form->lines[form->focus];
    if (last.enter != ENTER_MOVES_IF_FILLED || !*last.editor.text ||
        (at < form->count && !strcmp(form->lines[at].label, last.label)))
        return;
    form_add(form, (Field){.label = last.label,
                           .help = last.help,
                           .enter = last.enter,
                           .remedy = last.remedy,
                           .tag = last.tag});
    FormLine added = form->lines[form->count - 1];
    memmove(form->lines + at + 1, form->lines + at, (form->count - 1 - at) * sizeof added);
    form->lines[at] = added;
}

static void press(App *app, void *data, const Key *key) {
    Form *form = data;
    if (key_is(key, "Enter Tab Down"))
        extend_list(form);
    FormLine *line = &form->lines[form->focus];
    form->error.status = STATUS_OK;
    if (key_is(key, "Enter") && !line_after_enter(form)) {
        submit(app, form);
        return;
    }
    for (int i = 0; i < form->count && key->kind == KEY_CLICKED; i++)
        if (canvas_holds(form->lines[i].row, key->x, key->y))
            form->focus = i;
    if (key_is(key, "Enter"))
        form->focus = line_after_enter(form);
    else if (key_is(key, "PageUp PageDown WheelUp WheelDown"))
        form->focus = clamp_int(form->focus + key_stride(key, PAGE_LINES), 0, form->count - 1);
    else if (key_is(key, "Tab Down S-Tab Up"))
        form->focus = (form->focus + (key_is(key, "S-Tab Up") ? form->count - 1 : 1)) % form->count;
    else if (!line->choices)
        editor_key(&line->editor, key);
    else if (key->kind != KEY_CLICKED || canvas_holds(line->row, key->x, key->y))
        turn_choice(line, key);
}

Form *form_open(App *app, const char *title, const char *intro, Submit *on_submit, int subject) {
    Form *form = allocate(1, sizeof *form);
    *form = (Form){.title = duplicate_text(title),
                   .intro = duplicate_text(intro),
                   .submit = on_submit,
                   .subject = subject};
    app_set_dialog(app, (Dialog){.draw = draw, .key = press, .release = release, .data = form});
    return form;
}

void form_add(Form *form, Field field) {
    FormLine line = {.label = duplicate_text(field.label),
                     .first = duplicate_text(field.text ? field.text : ""),
                     .placeholder = duplicate_text(field.placeholder),
                     .help = duplicate_text(field.help),
                     .heading = form->next_heading,
                     .required = field.required,
                     .choices = field.choices,
                     .remedy = field.remedy,
                     .enter = field.enter,
                     .tag = field.tag};
    for (int i = 0; field.choices && field.choices[i]; i++)
        if (!strcmp(field.choices[i], line.first))
            line.choice = i;
    editor_set(&line.editor, field.text);
    form->next_heading = NULL;
    APPEND(form->lines, form->count, line);
}

void form_divide(Form *form, const char *heading) {
    free(form->next_heading);
    form->next_heading = duplicate_text(heading);
}

int form_subject(const Form *form) {
    return form->subject;
}

int form_count(const Form *form) {
    return form->count;
}

int form_tag(const Form *form, int field) {
    return form->lines[field].tag;
}

const char *form_label(const Form *form, int field) {
    return form->lines[field].label;
}

const char *form_text(const Form *form, int field) {
    return form->lines[field].trimmed;
}

const char *form_given(const Form *form, int field) {
    return *form_text(form, field) ? form_text(form, field) : NULL;
}

int form_choice(const Form *form, int field) {
    return form->lines[field].choice;
}

bool form_changed(const Form *form, int field) {
    return strcmp(form->lines[field].trimmed, form->lines[field].first) != 0;
}

bool form_int(Form *form, int field, int least, int most, int *value, Error *error) {
    double number;
    if (!form_given(form, field))
        return true;
    if (!number_parse(form_text(form, field), &number) || number != floor(number) ||
        number < least || number > most) {
        error_set(error, STATUS_USAGE, "%s must be a whole number from %d to %d",
                  form_label(form, field), least, most);
        return form_blame(form, field);
    }
    *value = (int)number;
    return true;
}

bool form_blame(Form *form, int field) {
    form->focus = field;
    return false;
}

bool form_words(Form *form, int field, Words *words, Error *error) {
    FormLine *line = &form->lines[field];
    list_free(line->words, line->word_count);
    line->word_count = 0;
    line->words = entry_split(line->trimmed, &line->word_count, error);
    *words = (Words){(const char *const *)line->words, line->word_count};
    return line->words || form_blame(form, field);
}
