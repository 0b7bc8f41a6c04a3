/* Shared by the tests of both JoinIRs. */
#include "tests/unit/join_testing.h"

#include "compiler/syntax/parser.h"

JoinModule *lower_text(Compilation *compilation, Text source, bool use_shapes) {
    Node *tree = parse_program(compilation, TEXT(""), source);
    const Program *program = tree ? resolve_program(compilation, tree) : NULL;
    JoinModule *module = program ? join_lower(compilation, program, use_shapes) : NULL;
    if (!module || !join_verify(module)) {
        fail_msg("%.*s in\n%.*s", TEXT_ARGUMENTS(compilation->error.message),
                 TEXT_ARGUMENTS(source));
    }
    return module;
}

JoinInstruction *find_join_instruction(const JoinFunction *function, JoinOpcode opcode,
                                       uint32_t occurrence) {
    uint32_t index = 0;
    while (function->instructions.items[index].opcode != opcode || occurrence-- > 0) {
        index++;
        assert_true(index < function->instructions.count);
    }
    return &function->instructions.items[index];
}

void assert_breaks_rule(const Compilation *compilation, bool holds, const char *rule,
                        const char *place) {
    assert_false(holds);
    assert_int_equal(compilation->error.kind, DIAGNOSTIC_INVARIANT);
    assert_string_equal(compilation->error.rule, rule);
    assert_text_contains(compilation->error.message, place);
}
