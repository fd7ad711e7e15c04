#include "ui/present/priors.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "sessions/actions/learn.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

const char *sources_alone_text(const Study *study, int outcome) {
    if (!study->source_count || study->setup.outcomes[outcome].formula)
        return "";
    double least = NAN, most = NAN;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        double value = trial->excluded ? NAN : trial_result(&study->setup, trial, outcome, NULL);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    if (isnan(least))
        return "The prediction rests on the sources alone: no result here has borne it out, and "
               "this study's values may be on another scale.";
    return least < most || study->setup.epochs
               ? ""
               : "The prediction takes its scale from the sources until two results here differ.";
}

/* The names on either side of a match. They are borrowed. */
typedef struct {
    char *names[MAX_PARAMS + MAX_OUTCOMES];
    int count;
} MatchNames;

typedef struct {
    MatchNames matched, lacking, unused;
} MatchLists;

static void list_add(MatchNames *list, char *name) {
    list->names[list->count++] = name;
}

static void list_matches(const Setup *setup, const PriorItem *item, MatchLists *lists) {
    const Space *theirs = &item->source->study->setup.space;
    lists->matched.count = lists->lacking.count = lists->unused.count = 0;
    for (int i = 0; i < setup->space.count; i++)
        list_add(item->map->params[i].kind == MATCH_FOUND ? &lists->matched : &lists->lacking,
                 setup->space.params[i].name);
    for (int i = 0; i < setup->outcome_count; i++)
        if (!setup->outcomes[i].formula)
            list_add(item->map->outcomes[i].index >= 0 ? &lists->matched : &lists->lacking,
                     setup->outcomes[i].name);
    for (int i = 0; i < theirs->count; i++)
        if (!source_map_uses(item->map, setup, i))
            list_add(&lists->unused, theirs->params[i].name);
}

static void describe_source(const Setup *setup, PriorItem *item) {
    const SourceMap *map = item->map;
    MatchLists lists;
    list_matches(setup, item, &lists);
    item->title = phrase_of("%s", item->source->name);
    item->verdict =
        map->count && map->matched_params
            ? phrase_of("%d result%s, trusted %.0f%%", map->count, plural(map->count),
                        100 * item->weight)
            : phrase_of("unused, as no %s matches", map->matched_params ? "result" : "parameter");
    if (lists.matched.count)
        sentences_add(&item->details, "Matched: %s.",
                      name_list(lists.matched.names, sizeof(char *), lists.matched.count).text);
    Remarks remarks = {0};
    source_remarks(setup, item->source, &remarks);
    for (int i = 1; i < remarks.count; i++)
        sentences_add(&item->details, "%c%s.", toupper((unsigned char)*remarks.items[i].message),
                      remarks.items[i].message + 1);
    remarks_free(&remarks);
}

static void describe_hunch(const Study *study, PriorItem *item) {
    const Hunch *hunch = item->hunch;
    const Trial *best = study_best(study, 0);
    int inside = 0, results = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (!trial->excluded && !isnan(trial_result(&study->setup, trial, 0, NULL))) {
            results++;
            inside += trial->point[hunch->param] >= hunch->low &&
                      trial->point[hunch->param] <= hunch->high;
        }
    item->title = phrase_of("Hunch %s", hunch_phrase(&study->setup.space, hunch).text);
    item->verdict = phrase_of("still counts %.0f%%", 100 * item->weight);
    double value = best ? best->point[hunch->param] : NAN;
    bool agrees = value >= hunch->low && value <= hunch->high;
    if (results)
        sentences_add(&item->details, "%d of %d results follow%s it%s.", inside, results,
                      inside == 1 ? "s" : "",
                      !best    ? ""
                      : agrees ? ", the best among them"
                               : ", and the best does not");
}

Priors priors_find(const Model *model) {
    const Study *study = model_study(model);
    const Setup *setup = &study->setup;
    Priors priors = {.items =
                         allocate(study->source_count + setup->hunch_count, sizeof(PriorItem))};
    double *weights = allocate(study->source_count, sizeof *weights);
    double total = 0;
    model_source_weights(model, weights);
    for (int i = 0; i < study->source_count; i++) {
        PriorItem *item = &priors.items[priors.count++];
        *item = (PriorItem){.source = &study->sources[i],
                            .map = source_map(setup, study->sources[i].study),
                            .weight = weights[i]};
        describe_source(setup, item);
        total += weights[i];
    }
    free(weights);
    for (int i = 0; i < setup->hunch_count; i++) {
        PriorItem *item = &priors.items[priors.count++];
        *item = (PriorItem){.hunch = &setup->hunches[i], .weight = model_hunch_strength(model)};
        describe_hunch(study, item);
    }
    if (study->source_count > 1 && !setup->epochs)
        sentences_add(&priors.remarks, "The sources share the trust, which comes to %.0f%% in all.",
                      100 * total);
    enum { TELLING_RESULTS = 5 };
    int results = study_count_results(study, 0);
    if (study->source_count && results < TELLING_RESULTS)
        sentences_add(&priors.remarks,
                      "Trust is learnt from this study's own results, and there %s so far.",
                      !results       ? "are none"
                      : results == 1 ? "is one"
                                     : phrase_of("are only %d", results).text);
    return priors;
}

void priors_free(Priors *priors) {
    for (int i = 0; i < priors->count; i++) {
        if (priors->items[i].map)
            source_map_free(priors->items[i].map);
        sentences_free(&priors->items[i].details);
    }
    free(priors->items);
    sentences_free(&priors->remarks);
    *priors = (Priors){0};
}

static void put_list(JsonWriter *json, const char *key, const MatchNames *list) {
    json_open_array(json, key);
    for (int i = 0; i < list->count; i++)
        json_put_text(json, NULL, list->names[i]);
    json_close(json);
}

static void put_item(JsonWriter *json, const Setup *setup, const PriorItem *item) {
    json_open_object(json, NULL);
    json_put_text(json, item->source ? "name" : "hunch",
                  item->source ? item->source->name
                               : hunch_phrase(&setup->space, item->hunch).text);
    json_put_number(json, "weight", round(1e4 * item->weight) / 1e4);
    if (item->source) {
        MatchLists lists;
        list_matches(setup, item, &lists);
        json_put_number(json, "results", item->map->count);
        put_list(json, "matched", &lists.matched);
        put_list(json, "unmatched", &lists.lacking);
        put_list(json, "unused", &lists.unused);
    }
    json_close(json);
}

void priors_put_json(JsonWriter *json, const Setup *setup, const Priors *priors) {
    int sources = priors->count - setup->hunch_count;
    for (int i = 0; i < priors->count; i++) {
        if (i == 0 || i == sources)
            json_open_array(json, i < sources ? "sources" : "hunches");
        put_item(json, setup, &priors->items[i]);
        if (i + 1 == sources || i + 1 == priors->count)
            json_close(json);
    }
}
