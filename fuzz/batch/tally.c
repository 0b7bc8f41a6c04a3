#include "fuzz/batch/tally.h"

_Static_assert(NODE_KIND_COUNT <= 64, "a set of node kinds is one word");

static void find_constructs(const Node *node, uint64_t *kinds, uint64_t *operators) {
    *kinds |= (uint64_t)1 << node->kind;
    *operators |= (uint64_t)(node->kind == NODE_BINARY) << node->operation;
    for (uint32_t index = 0; index < node->children.count; index++) {
        find_constructs(node_child(node, index), kinds, operators);
    }
}

void count_members(uint64_t *counters, uint64_t set) {
    for (; set; set &= set - 1) {
        counters[__builtin_ctzll(set)]++;
    }
}

void tally_program(Tally *tally, const Checker *checker, const Subject *subject,
                   const Judgement *judgement) {
    tally->programs++;
    tally->source_bytes += subject->input.source.length;
    tally->verdicts[judgement->verdict]++;
    tally->endings[judgement->reference.ending]++;
    count_members(tally->lane_runs, judgement->ran);
    count_members(tally->lane_refusals, judgement->refusing);
    if (checker->build.structured) {
        uint64_t kinds = 0;
        uint64_t operators = 0;
        find_constructs(checker->build.program->tree, &kinds, &operators);
        LoopCensus loops = join_loop_census(checker->build.structured);
        count_members(tally->constructs, kinds);
        count_members(tally->operators, operators);
        count_members(tally->shapes, loops.shapes);
        count_members(tally->patterns, loops.patterns);
    }
}

void tally_add(Tally *sum, const Tally *part) {
    for (size_t index = 0; index < sizeof(Tally) / sizeof(uint64_t); index++) {
        ((uint64_t *)sum)[index] += ((const uint64_t *)part)[index];
    }
}

static void add_feature(Arena *arena, RunTotals *totals, const char *group, const char *name,
                        uint64_t programs) {
    VECTOR_PUSH(arena, &totals->features,
                (FeatureCount){text_format(arena, "%s:%s", group, name), programs});
}

RunTotals tally_totals(Arena *arena, const Tally *tally) {
#define AS_NAME(name, text) text,
    static const char *const shape_names[] = {LOOP_SHAPES(AS_NAME)};
    RunTotals totals = {.programs = tally->programs,
                        .source_bytes = tally->source_bytes,
                        .skipped = tally->skipped};
    memcpy(totals.verdicts, tally->verdicts, sizeof totals.verdicts);
    for (NodeKind kind = 0; kind < NODE_PROGRAM; kind++) {
        add_feature(arena, &totals, "construct", node_kind_name(kind), tally->constructs[kind]);
    }
    for (Operator operation = 0; operation < OPERATOR_COUNT; operation++) {
        add_feature(arena, &totals, "operator", operator_spelling(operation),
                    tally->operators[operation]);
    }
    for (LoopShape shape = 0; shape < SHAPE_COUNT; shape++) {
        add_feature(arena, &totals, "shape", shape_names[shape], tally->shapes[shape]);
    }
    for (int pattern = 1; pattern < LOOP_PATTERN_LIMIT; pattern++) {
        add_feature(arena, &totals, "pattern", text_format(arena, "%d", pattern).bytes,
                    tally->patterns[pattern]);
    }
    return totals;
}
