/* Which programs a campaign makes. Program i depends on the generator's version, the seed, i and
 * the corpus, and never on the number of workers or shards. */
#pragma once

#include "fuzz/generator/test_case.h"
#include "oracle/lanes/input.h"

typedef struct {
    uint64_t seed;
    uint64_t first; /* the indexes from `first` up to `end`, over all shards */
    uint64_t end;
    uint32_t shard;
    uint32_t shard_count;
    double seconds; /* 0 for no limit */
    GeneratorOptions generator;
    uint64_t inputs_hash; /* of the corpus and the entry's program */

    /* For a campaign over the arguments of one method. */
    const Node *entry_program;
    Text entry_path;
    Text entry;
} Campaign;

/* Parses `paths` into `store`, as the corpus to mutate. Files that do not compile, or that run
 * nothing or too long, are left out; it fails if that leaves none. */
bool campaign_load_corpus(Campaign *campaign, Compilation *store, TextList paths, Text *error);
/* On failure the error is in `store`. */
bool campaign_load_entry(Campaign *campaign, Compilation *store, const Input *input);

/* What decides the programs, apart from the seed: two runs with one identity can resume or merge.
 */
Text campaign_identity(Arena *arena, const Campaign *campaign);

/* How many programs this shard has, and the index of each. */
uint64_t campaign_size(const Campaign *campaign);
uint64_t campaign_index(const Campaign *campaign, uint64_t number);

Text campaign_program_name(Arena *arena, const Campaign *campaign, uint64_t index);
TestCase campaign_program(const Campaign *campaign, Compilation *compilation, uint64_t index);

/* For an entry campaign: the arguments of program `index` as an ARRAY, and the program that calls
 * the entry with such an array. */
Node *campaign_arguments(const Campaign *campaign, Compilation *compilation, uint64_t index);
TestCase campaign_call(const Campaign *campaign, Compilation *compilation, const Node *arguments);
