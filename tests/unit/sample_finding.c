#include "tests/unit/sample_finding.h"

Finding sample_finding(Arena *arena, const char *id, const char *reproducer) {
    Finding finding = {
        .id = text_of(id),
        .signature = text_format(arena, "1 wrong pass:fold %s", id),
        .verdict = VERDICT_WRONG,
        .stage = TEXT("pass:fold"),
        .program = TEXT("<b>a & `b`</b>.hako"),
        .suffix = TEXT(".hako"),
        .original = text_format(arena, "local unused = 0\n%s", reproducer),
        .reproducer = text_of(reproducer),
        .expected = {.lane = TEXT("ref"), .output = TEXT("3\n"), .verdict = VERDICT_AGREE},
        .options = TEXT("--lanes ref,normalized-vm-opt"),
        .ir_before = TEXT("v1 = const 1\nv2 = const 2\nv3 = binop add v1, v2\n"),
        .ir_after = TEXT("v1 = const 1\nv2 = const 2\nv3 = const 4\n"),
    };
    VECTOR_PUSH(arena, &finding.lanes, TEXT("normalized-vm-opt"));
    VECTOR_PUSH(arena, &finding.outcomes, finding.expected);
    VECTOR_PUSH(arena, &finding.outcomes,
                (Outcome){.lane = TEXT("normalized-vm-opt"),
                          .output = AWKWARD_OUTPUT,
                          .message = AWKWARD_OUTPUT,
                          .verdict = VERDICT_WRONG});
    return finding;
}
