#include "compiler/syntax/parser.h"

#include "compiler/syntax/grammar/grammar.h"

Node *parse_program(Compilation *compilation, Text path, Text bytes) {
    uint32_t file = compilation_add_source(compilation, path, bytes);
    if (file == NO_ID) {
        return NULL;
    }
    ArenaMark mark = arena_mark(&compilation->scratch);
    Node *program = node_new(compilation, NODE_PROGRAM, (Span){1, 1, (uint16_t)file});
    bool parsed = parse_file(compilation, file, compilation->sources.items[file].text, program) &&
                  tree_check_depth(compilation, program);
    arena_rewind(&compilation->scratch, mark);
    return parsed ? program : NULL;
}
