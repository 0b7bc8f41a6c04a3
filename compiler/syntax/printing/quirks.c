#include "compiler/syntax/quirks.h"

#define AS_ROW(name, text, odds, upstream) {text, odds, upstream},
static const struct {
    const char *name;
    uint32_t odds;
    bool upstream_allows;
} quirks[] = {QUIRKS(AS_ROW)};
#undef AS_ROW

const char *quirk_name(Quirk quirk) {
    return quirks[quirk].name;
}

bool takes_quirk_at_random(void *context, Quirk quirk) {
    RandomQuirks *chooser = context;
    return (quirks[quirk].upstream_allows || !chooser->upstream_dialect) &&
           random_below(&chooser->random, quirks[quirk].odds) == 0;
}
