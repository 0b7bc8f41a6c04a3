/* Brings a manifest's fixtures into a folder. A file is written only once all of it has arrived
 * and matches its pin, and then in one step, so no failure or interrupt leaves part of one. */
#pragma once

#include "corpus/fetch/manifest.h"

typedef enum {
    FIXTURE_PRESENT,
    FIXTURE_CACHED,
    FIXTURE_DOWNLOADED,
    FIXTURE_WRONG,  /* it is not as the manifest says: absent, too large, or with another hash */
    FIXTURE_FAILED, /* the network or the disk */
    FIXTURE_STATE_COUNT,
} FixtureState;

typedef struct {
    Text url;
    const char *folder;
    const char *cache; /* a folder of files named by hash, or NULL */
    uint32_t jobs;
    uint32_t retries;
    uint64_t most_bytes;
    void *context;
    /* Called as each fixture is settled. `cause` is empty unless it is wrong or failed. */
    void (*report)(void *context, const Fixture *fixture, FixtureState state, Text cause);
} FetchOptions;

/* One bad fixture does not stop the rest. Returns false if they could not all be tried. */
bool fetch_fixtures(Arena *arena, const Manifest *manifest, const FetchOptions *options,
                    Text *error);
