/* Which parameters matter: a card for each, the largest share first, in as many rows as fit. */
#include "models/support/stats.h"
#include "ui/present/insight_charts.h"
#include "ui/present/wording.h"
#include "ui/tui/views/insight/insight.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <limits.h>

enum { CARD_WIDTH = 27, GAP = 3, LEAST_LINE_ROWS = 5, LEAST_LEVELS = 4, MOST_WORD_ROWS = 5 };
enum { WANTED_LINE_ROWS = 8, WIDEST_CARD = 90 };

/* Cards side by side, whose plots have one size. */
typedef struct {
    int first, end; /* effects */
    int words;      /* rows for the sentences */
    int rows, wanted_rows;
} CardRow;

/* The columns of cards in a panel. */
typedef struct {
    int across, pitch;
} CardColumns;

/* The columns that a card takes. A plot gives up to half of its width to the levels' names. */
static int span_of(const Setup *setup, const Effect *effect, CardColumns columns) {
    int width = 2 * (effect_label_width(setup, effect) + 1) + GAP;
    return clamp_int((width + columns.pitch - 1) / max_int(columns.pitch, 1), 1, columns.across);
}

static CardRow plan_row(const Setup *setup, const Findings *findings, int first,
                        CardColumns columns, Canvas inside) {
    CardRow row = {.first = first, .end = first};
    for (int used = 0; row.end < findings->importance.count; row.end++) {
        const Effect *effect = &findings->importance.items[row.end];
        int span = span_of(setup, effect, columns), levels = effect_rows(setup, effect);
        if ((used += span) > columns.across)
            break;
        int words = draw_wrapped(canvas_part(inside, 0, 0, span * columns.pitch - GAP, 0), 0,
                                 STYLE(INK_DIM), findings->effects.items[row.end]);
        row.words = clamp_int(words, row.words, MOST_WORD_ROWS);
        row.rows = max_int(row.rows, levels ? min_int(levels, LEAST_LEVELS) : LEAST_LINE_ROWS);
        row.wanted_rows = max_int(row.wanted_rows, levels ?: WANTED_LINE_ROWS);
    }
    int rest = 1 + row.words + 1; /* the heading, the sentence and the axis */
    row.rows += rest;
    row.wanted_rows += rest;
    return row;
}

/* The rows that all of the cards would like. */
typedef struct {
    int strips, rows;
    bool full; /* no place is left empty */
} CardGrid;

static CardGrid plan_grid(const Setup *setup, const Findings *findings, CardColumns columns,
                          Canvas inside) {
    CardGrid grid = {.rows = -1};
    int spans = 0;
    for (CardRow row = {0}; row.end < findings->importance.count; grid.strips++) {
        row = plan_row(setup, findings, row.end, columns, inside);
        grid.rows += row.wanted_rows + 1;
    }
    for (int i = 0; i < findings->importance.count; i++)
        spans += span_of(setup, &findings->importance.items[i], columns);
    grid.full = spans == grid.strips * columns.across;
    return grid;
}

/* The fewest that need no more strips than the most would, or that fill a tall panel. */
static CardColumns plan_columns(const Setup *setup, const Findings *findings, Canvas inside) {
    CardColumns best = {0};
    int width = inside.width + GAP, fewest = INT_MAX;
    for (int across = max_int(width / (CARD_WIDTH + GAP), 1); across; across--) {
        CardColumns columns = {.across = across, .pitch = width / across};
        CardGrid grid = plan_grid(setup, findings, columns, inside);
        if (grid.strips <= fewest ||
            (grid.full && grid.rows <= inside.height && columns.pitch <= WIDEST_CARD))
            best = columns;
        fewest = min_int(fewest, grid.strips);
    }
    return best;
}

static void draw_card(const Setup *setup, const Findings *findings, int index, int words,
                      Canvas card) {
    const Effect *effect = &findings->importance.items[index];
    Canvas heading = cut_top(&card, 1);
    draw_right(cut_right(&heading, 5), 0, STYLE(INK_MODEL, 0, BOLD),
               phrase_of("%.0f%%", 100 * effect->share).text);
    draw_meter(cut_right(&heading, min_int(heading.width / 3, 20)), effect->share, INK_MODEL);
    draw_text(heading, 0, 0, STYLE(INK_STRONG, 0, BOLD), setup->space.params[effect->param].name);
    draw_wrapped(cut_top(&card, words), 0, STYLE(INK_DIM), findings->effects.items[index]);
    int levels = effect_rows(setup, effect), shown = levels;
    if (levels && effect->count >= card.height) {
        shown = clamp_int(card.height - 2, 1, levels);
        draw_format(cut_bottom(&card, 1), 0, 0, STYLE(INK_FAINT), "%d of %d levels", shown,
                    effect->count);
    }
    if (levels && !card.grid->recording) /* Each level takes as many rows as the next. */
        card.height = 1 + shown * max_int((card.height - 1) / shown, 1);
    plot_chart(card, effect_chart(setup, findings, index, shown), LABEL_BOTH);
}

/* For a CSV, of the cards that are out of sight too. */
static void record_effects(Canvas inside, const Space *space, const Importance *importance) {
    for (const Effect *effect = importance->items;
         inside.grid->recording && effect < importance->items + importance->count; effect++) {
        const Param *param = &space->params[effect->param];
        canvas_value(inside, "share", param->name, effect->share);
        for (int i = 0; i < effect->count; i++)
            if (!effect->unknown[i])
                canvas_value(inside, phrase_of("average by %s", param->name).text,
                             param_write(param, effect->values[i], &(Numeral){0}),
                             effect->means[i]);
    }
}

/* Fills rows[] with those that fit from the effect `first` on, and returns how many. */
static int plan_rows(const Setup *setup, const Findings *findings, int first, CardColumns columns,
                     Canvas inside, CardRow *rows) {
    int count = 0, left = inside.height + 1;
    for (; first < findings->importance.count; first = rows[count - 1].end) {
        rows[count] = plan_row(setup, findings, first, columns, inside);
        if (count && rows[count].rows >= left)
            break;
        left -= rows[count++].rows + 1;
    }
    for (CardRow *row = rows; row < rows + count; row++) {
        int more = min_int(row->wanted_rows - row->rows, left);
        row->rows += more;
        left -= more;
    }
    for (int i = 0; i < count; i++)
        rows[i].rows += left / count;
    return count;
}

int matters_rows(const Insight *insight, Canvas inside) {
    const Findings *findings = &insight->answers.findings;
    const Setup *setup = &insight->answers.model->study->setup;
    inside.height = 0;
    return findings->effect_remarks.count +
           plan_grid(setup, findings, plan_columns(setup, findings, inside), inside).rows;
}

/* The shares of the cards that are out of sight, from the next one on and then round again. */
static void draw_others(const Space *space, const Importance *importance, int first, int end,
                        Canvas foot) {
    Phrase others = {0};
    for (int n = end; n < first + importance->count; n++) {
        const Effect *effect = &importance->items[n % importance->count];
        phrase_join(
            &others,
            phrase_of("%s %.0f%%", space->params[effect->param].name, 100 * effect->share).text);
    }
    draw_format(foot, 0, 0, STYLE(INK_FAINT), "←→ %d more: %s", importance->count - (end - first),
                others.text);
}

void answer_matters(const App *app, Insight *insight, Canvas inside) {
    (void)app;
    const Findings *findings = &insight->answers.findings;
    const Setup *setup = &insight->answers.model->study->setup;
    int all = findings->importance.count;
    if (all < 1) {
        draw_notice(inside, "No parameter can take more than one value.");
        return;
    }
    record_effects(inside, &setup->space, &findings->importance);
    say_all(&inside, INK_FAINT, &findings->effect_remarks);
    CardColumns columns = plan_columns(setup, findings, inside);
    int first = 0;
    CardRow rows[MAX_PARAMS] = {0};
    int count = plan_rows(setup, findings, 0, columns, inside, rows);
    if (rows[count - 1].end < all) {
        Canvas foot = cut_bottom(&inside, 1);
        /* No further than the first from which the last is in sight. */
        for (count = plan_rows(setup, findings, 0, columns, inside, rows);
             first < insight->first_effect && rows[count - 1].end < all;)
            count = plan_rows(setup, findings, ++first, columns, inside, rows);
        draw_others(&setup->space, &findings->importance, first, rows[count - 1].end, foot);
    }
    insight->first_effect = first;
    for (const CardRow *row = rows; row < rows + count; row++) {
        Canvas strip = cut_top(&inside, row->rows);
        for (int i = row->first; i < row->end; i++) {
            int span = span_of(setup, &findings->importance.items[i], columns);
            /* The next card may have been too wide for what is left. */
            int width = i + 1 == row->end && i + 1 < all ? strip.width : span * columns.pitch - GAP;
            draw_card(setup, findings, i, row->words, cut_left(&strip, width));
            cut_left(&strip, GAP);
        }
        cut_top(&inside, 1);
    }
}
