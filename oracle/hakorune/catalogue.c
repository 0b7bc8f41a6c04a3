#include "oracle/hakorune/catalogue.h"

#include "oracle/hakorune/traits.h"

extern const char embedded_upstream_bugs[];

enum { MOST_UNLISTED = 1 };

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

/* How many telling traits the entry does not list; NO_ID if its part, symptom or needs are unmet.
 */
static uint32_t count_unlisted(const CatalogueEntry *entry, Part part, Text code, TextList traits) {
    bool fits = entry->parts & PART_BIT(part) &&
                (!entry->symptom || text_contains(code, text_of(entry->symptom)));
    for (Text needs = text_of(entry->needs), need; fits && text_next_piece(&needs, ' ', &need);) {
        fits = has_one_of(traits, need);
    }
    uint32_t unlisted = 0;
    for (uint32_t index = 0; fits && index < traits.count; index++) {
        Text trait = traits.items[index];
        unlisted += trait_role(trait) == ROLE_TELLING && !list_has_trait(entry->needs, trait) &&
                    !list_has_trait(entry->allows, trait);
    }
    return fits ? unlisted : NO_ID;
}

bool catalogue_entry_fits(const CatalogueEntry *entry, Part part, Text code, TextList traits) {
    return count_unlisted(entry, part, code, traits) == 0;
}

const CatalogueEntry *catalogue_nearest(Part part, Text code, TextList traits) {
    const CatalogueEntry *nearest = NULL;
    uint32_t fewest = MOST_UNLISTED + 1;
    for (const CatalogueEntry *entry = catalogue; entry->name; entry++) {
        /* One that needs nothing would be near everything. */
        uint32_t unlisted = entry->needs[0] ? count_unlisted(entry, part, code, traits) : NO_ID;
        if (unlisted < fewest) {
            nearest = entry;
            fewest = unlisted;
        }
    }
    return nearest;
}

static bool binary_has_bug(const Divergence *divergence, const CatalogueEntry *entry) {
    Checker *checker = divergence->checker;
    Divergence known = {
        .checker = checker,
        .arena = divergence->arena,
        .subject = {.input = {.source = catalogue_reproducer(entry->name)}},
        .trial = {.budget = generated_program_budget, .timeout = checker->settings->timeout},
        .culprit = divergence->culprit};
    known.judgement = checker_check(checker, known.arena, &known.subject, &known.trial);
    Blame blame = hakorune_blame(&known);
    checker_begin(checker, &divergence->subject);
    return misbehaves(blame.shown) && entry->parts & PART_BIT(blame.part);
}

const CatalogueEntry *catalogue_identify(const Divergence *divergence, TextList traits) {
    for (const CatalogueEntry *entry = catalogue; entry->name; entry++) {
        if (catalogue_entry_fits(entry, divergence->part, divergence->code, traits) &&
            binary_has_bug(divergence, entry)) {
            return entry;
        }
    }
    return NULL;
}

const CatalogueEntry *catalogue_suspect(const Divergence *divergence, TextList traits) {
    const CatalogueEntry *nearest = catalogue_nearest(divergence->part, divergence->code, traits);
    return nearest && binary_has_bug(divergence, nearest) ? nearest : NULL;
}
