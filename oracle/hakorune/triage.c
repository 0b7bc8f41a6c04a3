#include "oracle/hakorune/triage.h"

#include "oracle/hakorune/catalogue.h"
#include "oracle/hakorune/dialect.h"
#include "oracle/hakorune/messages.h"
#include "oracle/hakorune/recipes.h"
#include "oracle/hakorune/triggers.h"
#include "oracle/hakorune/unmask.h"

/* Each stands in a signature for the verdict and the part, which vary, and is followed by a name.
 */
#define CATALOGUED "catalogued|external:hakorune|"
#define RESEMBLES "resembles|external:hakorune|"

static TextList find_traits(const Divergence *divergence) {
    return traits_of(divergence->arena, &divergence->subject.input, divergence->trial.budget.steps)
        .words;
}

static TextList with_recipes(const Divergence *divergence, TextList words) {
    Traits traits = {divergence->arena, words};
    if (divergence->part == PART_LOWERING && traits_have(words, TEXT("loop"))) {
        Text recipes = outcome_in_mode(divergence, MODE_PLAN).output;
        for (Text recipe; text_next_piece(&recipes, '\n', &recipe);) {
            traits_add(
                &traits,
                text_format(traits.arena, RECIPE_PREFIX "%.*s", TEXT_ARGUMENTS(recipe)).bytes);
        }
    }
    return traits.words;
}

static void blame(Divergence *divergence) {
    Blame blamed = hakorune_blame(divergence);
    Outcome shown = blamed.shown;
    divergence->part = blamed.part;
    divergence->part_is_doubtful = blamed.is_doubtful;
    divergence->code = shown.code.length ? shown.code : text_of(verdict_name(shown.verdict));
    divergence->traits = with_recipes(divergence, find_traits(divergence));
}

static bool admits(const Divergence *candidate, TextList allowed) {
    return traits_include(allowed, find_traits(candidate));
}

/* A template has bugs of its own. Almost any edit sends its loop to a general recipe, which may
 * fail alike for another reason. Where there are more loops, that one may have no part in the bug.
 */
static bool drifts(const Divergence *candidate, TextList before) {
    bool may_drift = !traits_have(before, TEXT("second-loop")) &&
                     candidate->part == PART_LOWERING &&
                     traits_have(candidate->traits, TEXT("loop"));
    for (uint32_t index = 0; may_drift && index < before.count; index++) {
        if (list_has_trait(TEMPLATES, before.items[index])) {
            return !traits_have(candidate->traits, before.items[index]);
        }
    }
    return false;
}

/* The first row that the difference may be put down to. A panic, a hang or broken MIR has none. */
static Text dialect_row(const Divergence *divergence) {
    const Outcome *outcome = judgement_outcome(&divergence->judgement, divergence->culprit);
    bool is_excusable =
        (outcome->verdict == VERDICT_WRONG || outcome->verdict == VERDICT_REFUSED) &&
        !ending_is_spent_budget(outcome->ending);
    for (uint32_t index = 0; is_excusable && index < divergence->traits.count; index++) {
        Text trait = divergence->traits.items[index];
        if (text_is(trait, DIALECT_ENTRY_RESULT) ? text_is(outcome->code, WRONG_STATUS)
                                                 : text_starts_with(trait, TEXT(DIALECT_PREFIX))) {
            return trait;
        }
    }
    return TEXT("");
}

static bool unmask(const Divergence *reduced, Divergence *original) {
    return dialect_row(reduced).length && hakorune_unmask(original) &&
           !dialect_row(original).length;
}

static TextList traits_and_triggers(const Divergence *divergence) {
    Traits traits = {divergence->arena, traits_copy(divergence->arena, divergence->traits)};
    Checker *checker = divergence->checker;
    checker_begin(checker, &divergence->subject);
    if (build_program(&checker->build)) {
        traits_add_triggers(&traits, checker->build.program->tree);
    }
    return traits.words;
}

/* The near misses of a bug are nearly always that bug. They are one finding beside it, so that a
 * person looks at them, and does so once. */
static Text signature_by_catalogue(const Divergence *divergence, TextList traits) {
    const CatalogueEntry *entry = catalogue_identify(divergence, traits, 0);
    if (entry) {
        return text_format(divergence->arena, CATALOGUED "%s|", entry->name);
    }
    entry = catalogue_identify(divergence, traits, 1);
    return entry ? text_format(divergence->arena, RESEMBLES "%s|", entry->name) : TEXT("");
}

static Text signature(const Divergence *divergence) {
    Text row = dialect_row(divergence);
    Buffer text = {.arena = divergence->arena};
    if (row.length) {
        buffer_format(&text, "wrong|external:hakorune|%s|", row.bytes);
        return buffer_text(&text);
    }
    TextList traits = traits_and_triggers(divergence);
    Text named = divergence->checker->settings->ignores_catalogue
                     ? TEXT("")
                     : signature_by_catalogue(divergence, traits);
    if (named.length) {
        return named;
    }
    buffer_format(&text, "%s|external:hakorune:%s|%s|", verdict_name(divergence->judgement.verdict),
                  part_name(divergence->part), divergence->code.bytes);
    bool lowers = PART_BIT(divergence->part) & (PART_BIT(PART_FRONT_END) | PART_BIT(PART_LOWERING) |
                                                PART_BIT(PART_PROGRAM_JSON));
    TextList telling = traits_to_name(divergence->arena, traits, lowers);
    for (uint32_t index = 0; index < telling.count; index++) {
        buffer_format(&text, "%s%s", index ? "," : "", telling.items[index].bytes);
    }
    return buffer_text(&text);
}

static void add_named_bug(Buffer *text, Text signature, const char *mark, const char *words) {
    const char *marked = strstr(signature.bytes, mark);
    if (marked) {
        const char *name = marked + strlen(mark);
        buffer_format(text, "; %s %.*s", words, (int)strcspn(name, "|"), name);
    }
}

static Text explain(const Divergence *divergence, Text signature, Text message) {
    Buffer text = {.arena = divergence->arena};
    Text row = dialect_row(divergence);
    if (row.length) {
        buffer_format(&text, "by design (%s)", row.bytes);
    } else {
        buffer_format(&text, "upstream's %s: %s", part_name(divergence->part),
                      part_reason(divergence->part));
    }
    TextList traits = divergence->traits;
    for (uint32_t index = 0; index < traits.count; index++) {
        if (text_starts_with(traits.items[index], TEXT(RECIPE_PREFIX))) {
            buffer_format(&text, "; loop planned as %s",
                          traits.items[index].bytes + strlen(RECIPE_PREFIX));
        }
    }
    add_named_bug(&text, signature, CATALOGUED, "catalogued as");
    add_named_bug(&text, signature, RESEMBLES, "resembles");
    buffer_format(&text, "\n%.*s", TEXT_ARGUMENTS(message));
    return buffer_text(&text);
}

/* A mode is one of the finding's lanes only if it fails as the culprit does: a replay expects it.
 */
static void add_modes(const Divergence *divergence, Finding *finding) {
    const CheckSettings *settings = divergence->checker->settings;
    LaneSet failing = 0;
    finding->lanes = (TextList){0};
    finding->outcomes = (OutcomeList){0};
    for (LaneSet lanes = hakorune_lanes(&settings->table) & settings->lanes; lanes;
         lanes &= lanes - 1) {
        uint32_t lane = first_lane(lanes);
        Outcome outcome = outcome_in_mode(divergence, hakorune_mode(&settings->table.lanes[lane]));
        if (outcome.verdict == finding->verdict) {
            failing |= LANE_BIT(lane);
            VECTOR_PUSH(divergence->arena, &finding->lanes, outcome.lane);
        }
        if (lane == divergence->culprit) {
            outcome.stage = text_of(part_name(divergence->part));
            outcome.message = explain(divergence, finding->signature, outcome.message);
        }
        VECTOR_PUSH(divergence->arena, &finding->outcomes, outcome);
    }
    finding->options = divergence_options(divergence, failing);
}

static void add_evidence(const Divergence *divergence, Finding *finding) {
    Arena *arena = divergence->arena;
    finding->is_dialect = dialect_row(divergence).length > 0;
    add_modes(divergence, finding);
    if (divergence->part == PART_PROGRAM_JSON) {
        return;
    }
    Buffer lowered = {.arena = arena};
    Buffer optimised = {.arena = arena};
    VECTOR_PUSH(arena, &finding->outcomes,
                judge_emitted_mir(divergence, MODE_EMIT_LOWERED, &lowered));
    VECTOR_PUSH(arena, &finding->outcomes,
                judge_emitted_mir(divergence, MODE_EMIT_OPTIMISED, &optimised));
    finding->mir = buffer_text(divergence->part == PART_LOWERING ? &lowered : &optimised);
    finding->ir_before = divergence->part == PART_LOWERING    ? finding->reproducer
                         : divergence->part == PART_OPTIMISER ? buffer_text(&lowered)
                                                              : finding->mir;
    finding->ir_after = divergence->part == PART_LOWERING || divergence->part == PART_OPTIMISER
                            ? finding->mir
                            : TEXT("");
}

const Specialist hakorune_specialist = {blame, admits, drifts, unmask, signature, add_evidence};
