#include "fuzz/engines/targets/target.h"

enum { MOST_MUTANT_STEPS = 10000 };

const Target *const targets[TARGET_COUNT] = {
    &generator_target, &source_target, &modules_target, &program_json_target, &mir_text_target,
    &mir_json_target,  &uasm_target,   &patches_target, &fixtures_target,     &baseline_target};

uint32_t target_named(Text name) {
    for (uint32_t index = 0; index < TARGET_COUNT; index++) {
        if (text_is(name, targets[index]->name)) {
            return index;
        }
    }
    return NO_ID;
}

Text target_names(Arena *arena) {
    Buffer names = {.arena = arena};
    for (uint32_t index = 0; index < TARGET_COUNT; index++) {
        buffer_format(&names, "%s%s", index ? "," : "", targets[index]->name);
    }
    return buffer_text(&names);
}

const Outcome *target_run(const Target *target, Worker *worker, Text input, Tally *counted) {
    Breadcrumb *breadcrumb = worker->checker.breadcrumb;
    breadcrumb_enter_lane(breadcrumb, target->name, worker->work->settings.timeout);
    breadcrumb->stage = (Stage){.kind = target->stage};
    /* Like the content of a file, the copy is followed by a NUL. */
    const Outcome *failure = target->run(target, worker, text_copy(&worker->arena, input), counted);
    breadcrumb_leave_lane(breadcrumb);
    return failure;
}

Budget mutant_budget(const Work *work) {
    Budget budget = work->generated_budget;
    budget.steps = budget.steps < MOST_MUTANT_STEPS ? budget.steps : MOST_MUTANT_STEPS;
    return budget;
}

void count_parsed_input(Tally *counted, Text input, bool accepted) {
    counted->programs++;
    counted->source_bytes += input.length;
    counted->verdicts[accepted ? VERDICT_AGREE : VERDICT_INVALID]++;
}

Text take_part(Arena *arena, Text *rest) {
    Text separator = TEXT(PART_SEPARATOR);
    const char *found = memmem(rest->bytes, rest->length, separator.bytes, separator.length);
    size_t end = found ? (size_t)(found - rest->bytes) : rest->length;
    Text part = text_copy(arena, text_slice(*rest, 0, end));
    *rest = text_slice(*rest, end + separator.length, rest->length);
    return part;
}
