#include "oracle/lanes/input.h"

#include "compiler/support/file.h"

const char *format_suffix(Format format) {
    static const char *const suffixes[] = {".hako", ".program.json", ".mir.json", ".mir"};
    return suffixes[format];
}

Format format_of_name(Text name) {
    Format format = 0;
    while (format < FORMAT_COUNT && !text_ends_with(name, text_of(format_suffix(format)))) {
        format++;
    }
    return format;
}

bool input_load(Arena *arena, Input *input, Text *error) {
    Format format = format_of_name(input->path);
    if (format == FORMAT_COUNT && text_ends_with(input->path, TEXT(".json"))) {
        *error =
            text_format(arena, "cannot tell the format of %s: name it .program.json or .mir.json",
                        input->path.bytes);
        return false;
    }
    input->format = format == FORMAT_COUNT ? FORMAT_HAKO : format;
    return file_read(arena, input->path.bytes, &input->source, error);
}
