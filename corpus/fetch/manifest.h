/* A manifest of fixtures: the output of `sha256sum`, with a line `# url: URL` that says where the
 * paths are found. */
#pragma once

#include "compiler/support/text.h"

typedef struct {
    Text sha256; /* in lower-case hex */
    Text path;   /* relative, with no empty, `.` or `..` part */
} Fixture;

typedef struct {
    Text url; /* may be empty */
    VECTOR(Fixture) fixtures;
} Manifest;

/* Fails with a message that names the path, the line and the cause. */
bool manifest_read(Arena *arena, const char *path, Manifest *manifest, Text *error);

Text sha256_of(Arena *arena, Text content);
