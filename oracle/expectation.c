#include "oracle/expectation.h"

#include <stdlib.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "oracle/lanes/lane.h"

static bool read_if_present(Arena *arena, Text path, bool *present, Text *content, Text *error) {
    *present = access(path.bytes, F_OK) == 0;
    return !*present || file_read_text(arena, path.bytes, content, error);
}

static bool parse_status(Text content, int *status) {
    const char *start = text_without_mark(content).bytes;
    char *end = NULL;
    long number = strtol(start, &end, 10);
    *status = (int)number;
    return end != start && number >= 0 && number <= 255 && end[strspn(end, " \t\r\n")] == '\0';
}

bool expectation_load(Arena *arena, const Input *input, Expectation *expectation, Text *error) {
    *expectation = (Expectation){0};
    Text suffix = text_of(format_suffix(input->format));
    if (!text_ends_with(input->path, suffix)) {
        return true;
    }
    Text stem = text_slice(input->path, 0, input->path.length - suffix.length);
    Text exit_path = text_format(arena, "%.*s.exit", TEXT_ARGUMENTS(stem));
    Text exit_content = TEXT("");
    bool has_status = false;
    if (!read_if_present(arena, text_format(arena, "%.*s.out", TEXT_ARGUMENTS(stem)),
                         &expectation->has_output, &expectation->output, error) ||
        !read_if_present(arena, exit_path, &has_status, &exit_content, error)) {
        return false;
    }
    if (has_status && !parse_status(exit_content, &expectation->status)) {
        *error = text_format(arena, "%s must hold one exit status, from 0 to 255", exit_path.bytes);
        return false;
    }
    expectation->present = expectation->has_output || has_status;
    return true;
}

static bool is_crlf_throughout(Text text) {
    for (size_t at = 0; at < text.length; at++) {
        if (text.bytes[at] == '\n' && (at == 0 || text.bytes[at - 1] != '\r')) {
            return false;
        }
    }
    return true;
}

static Text as_printed(Arena *arena, Text saved, Text printed) {
    Text rest = text_starts_with(printed, BYTE_ORDER_MARK) ? saved : text_without_mark(saved);
    bool crlf = is_crlf_throughout(rest) && text_contains(rest, TEXT("\n"));
    Buffer restored = {.arena = arena};
    for (Text line; text_next_piece(&rest, '\n', &line);) {
        Text printed_line = TEXT("");
        text_next_piece(&printed, '\n', &printed_line);
        if (crlf && text_ends_with(line, TEXT("\r")) && !text_equals(line, printed_line)) {
            line.length--;
        }
        buffer_append(&restored, line);
        buffer_append_byte(&restored, '\n');
    }
    return buffer_text(&restored);
}

Outcome expectation_outcome(Arena *arena, const Expectation *expectation,
                            const Outcome *reference) {
    Outcome outcome = {
        .lane = TEXT(EXPECTATION_LANE), .status = expectation->status, .output = reference->output};
    if (expectation->has_output && !text_equals(expectation->output, reference->output)) {
        outcome.output = as_printed(arena, expectation->output, reference->output);
    }
    return outcome;
}
