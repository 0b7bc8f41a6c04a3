#include "cli/command.h"
#include "oracle/udon/emulator.h"

static int list_externs(const Invocation *invocation) {
    Buffer list = {.arena = invocation->arena};
    udon_list_externs(&list);
    return write_result(invocation->arena, NULL, buffer_text(&list));
}

const Command udon_externs_command = {
    .name = "udon externs",
    .operands = "",
    .summary = "list the externs that the Udon emulator has",
    .examples = "hakodiff udon externs | grep '^SystemString'\n",
    .run = list_externs,
};
