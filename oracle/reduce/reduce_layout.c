#include "oracle/reduce/reduce_layout.h"

#include "compiler/syntax/printer.h"

enum { MIXTURES_TRIED = 64 };

#define QUIRK_BIT(quirk) ((QuirkSet)1 << (quirk))
_Static_assert(QUIRK_COUNT < 64, "a QuirkSet holds them all");

typedef struct {
    QuirkPlaces places;
    uint32_t passed;
} Printing;

static bool takes_in_window(void *context, Quirk quirk) {
    Printing *printing = context;
    if (!(printing->places.quirks & QUIRK_BIT(quirk))) {
        return false;
    }
    uint32_t place = printing->passed++;
    return place >= printing->places.first && place < printing->places.end;
}

static Candidate print_counting(Compilation *compilation, Node *tree, Printing *printing) {
    Buffer source = {.arena = &compilation->arena};
    print_source(tree, &(Layout){takes_in_window, printing}, &source);
    return (Candidate){buffer_text(&source), compilation, tree};
}

Candidate print_with_quirks(Compilation *compilation, Node *tree, QuirkPlaces places) {
    return print_counting(compilation, tree, &(Printing){places});
}

typedef struct {
    Compilation *compilation;
    Node *tree;
    const Reduction *reduction;
    QuirkPlaces *best;
} Search;

static bool try_places(const Search *search, QuirkPlaces places) {
    Candidate candidate = print_with_quirks(search->compilation, search->tree, places);
    if (search->reduction->test(search->reduction->context, &candidate) != CANDIDATE_INTERESTING) {
        return false;
    }
    *search->best = places;
    return true;
}

static bool try_everywhere(const Search *search, QuirkSet quirks) {
    return try_places(search, (QuirkPlaces){quirks, 0, UINT32_MAX});
}

static void drop_needless_quirks(const Search *search) {
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        if (search->best->quirks & QUIRK_BIT(quirk)) {
            try_everywhere(search, search->best->quirks & ~QUIRK_BIT(quirk));
        }
    }
}

bool find_quirks(Compilation *compilation, Node *tree, const Reduction *reduction,
                 QuirkPlaces *found) {
    Search search = {compilation, tree, reduction, found};
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        if (try_everywhere(&search, QUIRK_BIT(quirk))) {
            return true;
        }
    }
    Random random = {0};
    for (int mixture = 0; mixture < MIXTURES_TRIED; mixture++) {
        if (try_everywhere(&search, random_next(&random) % QUIRK_BIT(QUIRK_COUNT))) {
            drop_needless_quirks(&search);
            return true;
        }
    }
    return false;
}

void reduce_quirks(Compilation *compilation, Node *tree, const Reduction *reduction,
                   QuirkPlaces *places) {
    Search search = {compilation, tree, reduction, places};
    drop_needless_quirks(&search);
    Printing all = {*places};
    print_counting(compilation, tree, &all);
    for (uint32_t end = 1; end <= all.passed; end++) {
        if (try_places(&search, (QuirkPlaces){places->quirks, 0, end})) {
            for (uint32_t first = end - 1; first > 0; first--) {
                if (try_places(&search, (QuirkPlaces){places->quirks, first, end})) {
                    break;
                }
            }
            return;
        }
    }
}

Text quirk_names(Arena *arena, QuirkSet quirks) {
    Buffer names = {.arena = arena};
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        if (quirks & QUIRK_BIT(quirk)) {
            buffer_format(&names, "%s%s", names.length ? "," : "", quirk_name(quirk));
        }
    }
    return buffer_text(&names);
}
