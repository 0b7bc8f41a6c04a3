#include "oracle/hakorune/catalogue.h"

#include "oracle/hakorune/traits.h"

extern const char embedded_upstream_bugs[];

Text catalogue_reproducer(const char *name) {
    static const char heading[] = "@@ ";
    size_t length = strlen(name);
    for (const char *at = embedded_upstream_bugs; (at = strstr(at, heading));) {
        at += strlen(heading);
        if (strncmp(at, name, length) == 0 && at[length] == '\n') {
            const char *start = at + length + 1;
            const char *end = strstr(start, heading);
            return end ? (Text){start, (size_t)(end - start)} : text_of(start);
        }
    }
    return TEXT("");
}

static bool has_one_of(TextList traits, Text choices) {
    for (Text choice; text_next_piece(&choices, '|', &choice);) {
        if (traits_have(traits, choice)) {
            return true;
        }
    }
    return false;
}

static bool holds_one_of(Text code, Text choices) {
    for (Text choice; text_next_piece(&choices, '|', &choice);) {
        if (text_contains(code, choice)) {
            return true;
        }
    }
    return false;
}

static uint32_t count_unlisted(const CatalogueEntry *entry, TextList traits) {
    uint32_t unlisted = 0;
    for (uint32_t index = 0; index < traits.count; index++) {
        Text trait = traits.items[index];
        unlisted += trait_role(trait) == ROLE_TELLING && !list_has_trait(entry->needs, trait) &&
                    !list_has_trait(entry->allows, trait);
    }
    return unlisted;
}

bool catalogue_entry_fits(const CatalogueEntry *entry, Part part, Text code, TextList traits,
                          uint32_t unlisted) {
    /* One that needs nothing would be near everything. */
    bool fits = entry->parts & PART_BIT(part) && (entry->needs[0] || unlisted == 0) &&
                (!entry->symptom || holds_one_of(code, text_of(entry->symptom)));
    for (Text needs = text_of(entry->needs), need; fits && text_next_piece(&needs, ' ', &need);) {
        fits = has_one_of(traits, need);
    }
    return fits && count_unlisted(entry, traits) == unlisted;
}

/* Program JSON's own lowering may fail just as the default's does, and yet not have the same bug.
 */
static uint32_t lane_with_blamed_part(const Divergence *divergence) {
    const LaneTable *table = &divergence->checker->settings->table;
    bool is_alike_by_chance =
        hakorune_mode(&table->lanes[divergence->culprit]) == MODE_PROGRAM_JSON &&
        divergence->part != PART_PROGRAM_JSON;
    return is_alike_by_chance ? first_lane(hakorune_lanes(table)) : divergence->culprit;
}

static bool binary_has_bug(const Divergence *divergence, const CatalogueEntry *entry) {
    Checker *checker = divergence->checker;
    Divergence known = {
        .checker = checker,
        .arena = divergence->arena,
        .subject = {.input = {.source = catalogue_reproducer(entry->name)}},
        .trial = {.budget = generated_program_budget, .timeout = checker->settings->timeout},
        .culprit = lane_with_blamed_part(divergence)};
    known.judgement = checker_check(checker, known.arena, &known.subject, &known.trial);
    Blame blame = hakorune_blame(&known);
    checker_begin(checker, &divergence->subject);
    return misbehaves(blame.shown) && entry->parts & PART_BIT(blame.part);
}

const CatalogueEntry *catalogue_identify(const Divergence *divergence, TextList traits,
                                         uint32_t unlisted) {
    bool panics = divergence->judgement.verdict == VERDICT_CRASH;
    for (const CatalogueEntry *entry = catalogue; entry->name; entry++) {
        if ((entry->symptom || !panics) &&
            catalogue_entry_fits(entry, divergence->part, divergence->code, traits, unlisted) &&
            binary_has_bug(divergence, entry)) {
            return entry;
        }
    }
    return NULL;
}
