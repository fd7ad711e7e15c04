/* "Up next": the candidates in the rule's order, with their settings. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/views/curves/columns.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdio.h>

/* The settings follow these. Some are only for a CSV, and some need a wide panel. */
enum {
    COLUMN_WHO,
    COLUMN_TRIAL,
    COLUMN_FROM,
    COLUMN_EPOCHS,
    COLUMN_CHANCE,
    COLUMN_HORIZON,
    COLUMN_SCORE,
    COLUMNS
};
/* The widths without the settings: of the run and its chance, with its epochs, and with the rest.
 */
enum {
    SCORE_WIDTH = 6,
    BARE_WIDTH = 16,
    BRIEF_WIDTH = 24,
    FULL_WIDTH = BRIEF_WIDTH + 7 + SCORE_WIDTH
};

typedef struct {
    const NextDecision *decision;
    SettingColumns settings;
    int width;
} CandidateTable;

/* The first runs, and any that has yet to report, go before those that the rule ranks. */
static bool is_ranked(const NextDecision *decision, const ThawCandidate *candidate) {
    const Trial *run = study_find(decision->model->study, candidate->trial);
    return curves_forecasts(decision) ? !isnan(candidate->chance) : !run || run->curve_count;
}

static void fill_heading(int column, Item *item) {
    static const char *const NAMES[COLUMNS][2] = {
        [COLUMN_WHO] = {"run", ""},          [COLUMN_TRIAL] = {"", "trial"},
        [COLUMN_FROM] = {"", "first epoch"}, [COLUMN_EPOCHS] = {"epochs", "last epoch"},
        [COLUMN_CHANCE] = {"chance", ""},    [COLUMN_HORIZON] = {"at", "horizon"},
        [COLUMN_SCORE] = {"score", ""}};
    item_set(item, INK_FAINT, "%s", NAMES[column][0]);
    snprintf(item->exact, sizeof item->exact, "%s", NAMES[column][1]);
}

static void fill_candidate(const CandidateTable *table, int row, int column, Item *item) {
    const ThawCandidate *candidate = &table->decision->candidates[row];
    bool ranked = is_ranked(table->decision, candidate);
    const double numbers[COLUMNS] = {[COLUMN_WHO] = row + 1,
                                     [COLUMN_TRIAL] =
                                         candidate->curve ? (double)candidate->curve : NAN,
                                     [COLUMN_FROM] = candidate->from_epoch + 1,
                                     [COLUMN_EPOCHS] = candidate->to_epoch,
                                     [COLUMN_CHANCE] = candidate->chance,
                                     [COLUMN_HORIZON] = candidate->horizon,
                                     [COLUMN_SCORE] = ranked ? candidate->score : NAN};
    Phrase text = {0};
    if (column == COLUMN_WHO)
        phrase_add(&text,
                   candidate->trial   ? "#%d"
                   : candidate->curve ? "#%d anew"
                                      : "new",
                   candidate->curve);
    else if (column == COLUMN_EPOCHS && table->width > BARE_WIDTH)
        text = stint_phrase(candidate->from_epoch, candidate->to_epoch, false);
    else if (column == COLUMN_CHANCE)
        text = small_chance_phrase(candidate->chance);
    else if (column == COLUMN_HORIZON && table->width == FULL_WIDTH && !isnan(candidate->chance))
        phrase_add(&text, "%d", candidate->horizon);
    for (int i = 0;
         column == COLUMN_SCORE && table->width == FULL_WIDTH && ranked && i < SCORE_WIDTH; i++)
        phrase_add(&text, i + 0.5 < candidate->score * SCORE_WIDTH ? "■" : "·");
    Ink ink = candidate->trial ? INK_FROZEN : INK_ACCENT;
    item_set(item, column == COLUMN_WHO || column == COLUMN_SCORE ? ink : INK_TEXT, "%s",
             text.text);
    item_number(item, numbers[column]);
}

static void fill(const void *context, int row, int column, Item *item) {
    const CandidateTable *table = context;
    item->right = column != COLUMN_WHO && column != COLUMN_SCORE;
    if (column >= COLUMNS)
        fill_setting(&table->settings,
                     row == LISTING_HEADING ? NULL : table->decision->candidates[row].point,
                     column - COLUMNS, row ? INK_DIM : INK_STRONG, item);
    else if (row == LISTING_HEADING)
        fill_heading(column, item);
    else
        fill_candidate(table, row, column, item);
}

/* The fullest that leaves room for every setting, or else the brief one. The settings are those of
 * the decision's own study, since the one that is shown may have gained a parameter. */
static CandidateTable table_for(const NextDecision *decision, Canvas panel) {
    static const int WIDTHS[] = {FULL_WIDTH, BRIEF_WIDTH, BARE_WIDTH, BRIEF_WIDTH};
    const Space *space = &decision->model->study->setup.space;
    CandidateTable table = {.decision = decision};
    for (int i = 0; i < COUNT_OF(WIDTHS) && table.settings.shown < space->count; i++) {
        table.width = WIDTHS[i];
        table.settings = setting_columns(space, panel, table.width);
    }
    return table;
}

static void draw_picker(const NextDecision *decision, Canvas panel) {
    Acquisition rule = curves_rule(decision);
    const ThawCandidate *first = &decision->candidates[0];
    if (is_ranked(decision, first))
        panel_badge(panel, STYLE(rule ? acquisition_ink(rule) : INK_DIM),
                    phrase_of("by %s%s", acquisition_title(rule).text,
                              decision->request.whole_runs ? ", never paused" : "")
                        .text);
    else
        panel_badge(panel, STYLE(INK_DIM), first->trial ? "yet to report" : "the first runs");
}

int ranking_width(const App *app) {
    return FULL_WIDTH + settings_width(&app_study(app)->setup.space);
}

void draw_ranking(const App *app, CurvesState *curves, Canvas canvas) {
    enum { ROWS_FOR_REASON = 8 };
    const NextDecision *decision = &curves->decision;
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Up next");
    if (!decision->candidate_count) {
        draw_notice(inside, decision->model ? error_phrase(&decision->refusal).text : "…");
        curves->ranking = (Listing){0};
        return;
    }
    if (decision->next.count && inside.height >= ROWS_FOR_REASON) {
        const char *reason = decision->next.items[0].reason;
        int rows = text_width(reason) > inside.width - 2 ? 2 : 1;
        draw_wrapped(canvas_inset(cut_top(&inside, rows), 1, 0), 0, STYLE(INK_TEXT), reason);
    }
    draw_picker(decision, canvas);
    const Space *space = &decision->model->study->setup.space;
    if (!thaw_snapshot_ready(decision->snapshot) && decision->candidate_count == 1) {
        draw_settings(canvas_inset(inside, 1, 0), space, decision->candidates[0].point, NULL,
                      inside.height);
        curves->ranking = (Listing){0};
        return;
    }
    CandidateTable table = table_for(decision, canvas);
    int row = curves->ranking.selected;
    bool lit = curves->candidate || (app->trial && row < decision->candidate_count &&
                                     decision->candidates[row].trial == app->trial);
    listing_draw(&curves->ranking, inside,
                 &(ListingSource){.rows = decision->candidate_count,
                                  .columns = COLUMNS + table.settings.listed,
                                  .fill = fill,
                                  .context = &table,
                                  .no_selection = !lit});
    caption_hidden_settings(&table.settings, canvas);
    panel_hint(canvas, true, "Left Right", "look");
}
