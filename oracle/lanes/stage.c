#include "oracle/lanes/stage.h"

#define AS_NAME(name, text) text,
static const char *const names[] = {STAGES(AS_NAME)};

Text stage_name(Arena *arena, Stage stage) {
    return stage.kind == STAGE_PASS ? text_format(arena, "pass:%s", mir_pass_name(stage.pass))
                                    : text_of(names[stage.kind]);
}

StageKind stage_kind_named(Text name) {
    Text head = TEXT("");
    text_next_piece(&name, ':', &head);
    StageKind kind = 0;
    while (kind < STAGE_COUNT && !text_is(head, names[kind])) {
        kind++;
    }
    return kind;
}

MirPassId stage_pass_named(Text name) {
    Text prefix = TEXT("pass:");
    name = text_slice(name, text_starts_with(name, prefix) ? prefix.length : 0, name.length);
    for (MirPassId pass = 0; pass < mir_pass_count(); pass++) {
        if (text_is(name, mir_pass_name(pass))) {
            return pass;
        }
    }
    return NO_ID;
}
