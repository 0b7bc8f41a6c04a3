/* The stated limits on input. Each is far above real use; input past one is refused at once. */
#pragma once

enum {
    /* One source, JSON, MIR or UASM file. */
    LIMIT_FILE_BYTES = 64 * 1024 * 1024,
    /* The depth of a syntax tree, chains of operators and of `else if` included. Code may recurse
     * over a tree, but never over the length of a function or of a run-time structure. */
    LIMIT_TREE_DEPTH = 4000,
    /* The ancestors of each box and their methods, summed over the boxes. Each box has a table of
     * all its methods, so a chain of parents costs the square of its length. */
    LIMIT_INHERITANCE = 1000 * 1000,
    /* Active user calls. This one is part of the language. */
    LIMIT_CALL_DEPTH = 1024,
    /* The C stack that a command asks for. */
    LIMIT_STACK_BYTES = 112 * 1024 * 1024,
};
