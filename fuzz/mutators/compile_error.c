/* Breaks a generated program with one compile error, wherever that error can stand. */
#include <assert.h>

#include "compiler/support/memory.h"
#include "fuzz/mutators/mutators.h"
#include "fuzz/mutators/sites.h"

#define MARK "place_of_the_error"

static const CompileError errors[] = {
    {"undeclared name", IN_ANY_BLOCK, "print(undeclared)"},
    {"undeclared name", IN_ANY_BLOCK, "undeclared = 1"},
    {"undeclared name", IN_ANY_BLOCK, "if false { undeclared += 1 }"},
    {"undeclared name", IN_ANY_BLOCK, "{ local inner = 1 } print(inner)"},
    {"undeclared name", IN_ANY_BLOCK, "local itself = itself"},
    {"undeclared name", IN_ANY_BLOCK, "{ local inner = 1 } cleanup { print(inner) }"},
    {"undeclared name", IN_ANY_BLOCK, "for counter in 0..1 { } print(counter)"},
    {"undeclared name", IN_ANY_BLOCK, "print(match 1 { Int(bound) => 1, _ => bound })"},
    {"name declared twice", IN_ANY_BLOCK, "local twice = 1 local twice = 2"},
    {"name declared twice", IN_ANY_BLOCK, "local twice, twice"},
    {"repeated parameter", AT_END_OF_FILE, "function repeats(same, same) { }"},
    {"repeated parameter", AT_END_OF_FILE, "box Repeats { birth(same, other, same) { } }"},
    {"jump outside a loop", OUTSIDE_LOOPS, "if false { break }"},
    {"jump outside a loop", OUTSIDE_LOOPS, "loop(false) { } continue"},
    {"jump out of a cleanup", IN_ANY_BLOCK, "{ } cleanup { return }"},
    {"jump out of a cleanup", IN_ANY_BLOCK, "loop(false) { fini { break } }"},
    {"me outside a box", OUTSIDE_BOXES, "print(me)"},
    {"from outside a box", OUTSIDE_BOXES, "print(from Parent.run())"},
    {"unknown function", IN_ANY_BLOCK, "undeclared(1)"},
    {"Main without main", AT_END_OF_FILE, "static box Main { other() { } }"},
    {"birth in a static box", AT_END_OF_FILE, "static box Born { birth() { } }"},
    {"invalid UTF-8", AT_END_OF_FILE, "// \xC3("},
    {"unclosed comment", AT_END_OF_FILE, "/* never closed"},
    {"unclosed string", AT_END_OF_FILE, "print(\"never closed)"},
    {"unclosed block", AT_END_OF_FILE, "function unclosed() { if true { }"},
    {"integer too large", IN_ANY_BLOCK, "print(9223372036854775808)"},
    {"stray character", IN_ANY_BLOCK, "print(1 $ 2)"},
    {"stray character", IN_ANY_BLOCK, "local caf\xC3\xA9 = 1"},
    {"reserved word as a name", IN_ANY_BLOCK, "local box = 1"},
    {"reserved word as a name", IN_ANY_BLOCK, "print([].new)"},
    {"syntax", IN_ANY_BLOCK, "print(1 +)"},
    {"syntax", IN_ANY_BLOCK, "print([1 2])"},
    {"syntax", IN_ANY_BLOCK, "print(1; + 2)"},
    {"syntax", IN_ANY_BLOCK, "if true { }; else { }"},
    {"syntax", IN_ANY_BLOCK, "local rest = 1 rest %= 2"},
    {"syntax", IN_ANY_BLOCK, "local value = print(1)"},
    {"syntax", IN_ANY_BLOCK, "[1][0](2)"},
    {"syntax", IN_ANY_BLOCK, "print(%{1 => 2})"},
    {"bad target", IN_ANY_BLOCK, "1 = 2"},
    {"bad target", IN_ANY_BLOCK, "me = 1"},
    {"match without a default", IN_ANY_BLOCK, "print(match 1 { 1 => 2 })"},
    {"unsupported construct", IN_ANY_BLOCK, "throw 1"},
    {"unsupported construct", IN_ANY_BLOCK, "try { } catch { }"},
    {"unsupported construct", IN_ANY_BLOCK, "local lambda = fn(x) { return x }"},
    {"unsupported construct", AT_END_OF_FILE, "enum Colour { Red }"},
    {"unsupported construct", AT_END_OF_FILE, "box Holder { weak other }"},
};

static bool suits(Site site, ErrorPlace place) {
    return node_is_statement(site_node(site)) && !(place == OUTSIDE_LOOPS && site.in_loop) &&
           !(place == OUTSIDE_BOXES && site.in_box);
}

/* Marks the first suitable place from a random one on. False if there is none. */
static bool mark_place(Generator *generator, SiteList sites, ErrorPlace place) {
    uint32_t start = choose(generator->choices, sites.count + 1);
    for (uint32_t offset = 0; offset < sites.count; offset++) {
        Site site = sites.items[(start + offset) % sites.count];
        if (suits(site, place)) {
            Node *mark = generator_node(generator, NODE_LOCAL);
            mark->name = intern(generator->compilation, TEXT(MARK));
            VECTOR_INSERT(&generator->compilation->arena, &site.parent->children, site.index, mark);
            return true;
        }
    }
    return false;
}

const CompileError *plant_compile_error(Generator *generator, Node *program) {
    SiteList sites = find_sites(&generator->compilation->arena, program);
    uint32_t index = choose(generator->choices, COUNT_OF(errors));
    while (errors[index].place != AT_END_OF_FILE &&
           !mark_place(generator, sites, errors[index].place)) {
        index = (index + 1) % COUNT_OF(errors);
    }
    return &errors[index];
}

Text write_compile_error(Arena *arena, const CompileError *error, Text source) {
    Buffer broken = {.arena = arena};
    if (error->place == AT_END_OF_FILE) {
        buffer_append(&broken, source);
        buffer_format(&broken, "\n%s\n", error->text);
        return buffer_text(&broken);
    }
    /* The mark is a local's name. The layout may have put more before and after it, so it becomes
     * two whole declarations with the error between them. */
    const char *mark = memmem(source.bytes, source.length, MARK, strlen(MARK));
    assert(mark);
    size_t offset = (size_t)(mark - source.bytes);
    buffer_append(&broken, text_slice(source, 0, offset));
    buffer_format(&broken, "before_the_error; %s; local ", error->text);
    buffer_append(&broken, text_slice(source, offset, source.length));
    return buffer_text(&broken);
}
