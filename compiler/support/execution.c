#include "compiler/support/execution.h"

const char *error_kind_name(ErrorKind kind) {
#define AS_NAME(name, text) text,
    static const char *const names[] = {"none", ERROR_KINDS(AS_NAME)};
    return names[kind];
}

bool output_line(Output *output, Text line) {
    uint64_t room = output->limit - output->written;
    if (line.length >= room) {
        buffer_append(&output->buffer, text_slice(line, 0, room));
        output->written = output->limit;
        return false;
    }
    buffer_append(&output->buffer, line);
    buffer_append_byte(&output->buffer, '\n');
    output->written += line.length + 1;
    if (output->drain && output->buffer.length >= output->drain_at) {
        output->drain(output);
    }
    return true;
}
