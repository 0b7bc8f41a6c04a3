/* Parallel downloads into memory, with retries. Nothing here touches a file. */
#pragma once

#include "compiler/support/text.h"

typedef enum {
    DOWNLOAD_DONE,
    DOWNLOAD_REJECTED,    /* asking again would not help: a 404, or over the size limit */
    DOWNLOAD_BROKE,       /* at every attempt */
    DOWNLOAD_UNREACHABLE, /* the same, and no other path can be expected to work */
} DownloadEnding;

typedef struct {
    Text base_url;
    uint32_t jobs;
    uint32_t retries;
    uint64_t most_bytes; /* of one file */
    void *context;
    /* Gives the next path below `base_url` and a tag for it. False when there are no more. */
    bool (*next)(void *context, Text *path, uint32_t *tag);
    /* `result` is the body or else the cause, and lasts only for the call. */
    void (*finish)(void *context, uint32_t tag, DownloadEnding ending, Text result);
} Downloads;

/* Fails only if libcurl cannot be used. */
bool downloads_run(Arena *arena, const Downloads *downloads, Text *error);
