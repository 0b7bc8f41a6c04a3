#include "oracle/hakorune/layout.h"

#include "compiler/syntax/parser.h"
#include "compiler/syntax/printer.h"

Text in_usual_layout(Arena *arena, Text source) {
    Compilation compilation = {0};
    Buffer usual = {.arena = arena};
    Node *tree =
        text_contains(source, TEXT("using")) ? NULL : parse_program(&compilation, TEXT(""), source);
    if (tree) {
        print_source(tree, &(Layout){0}, &usual);
    }
    compilation_destroy(&compilation);
    return text_equals(buffer_text(&usual), source) ? TEXT("") : buffer_text(&usual);
}
