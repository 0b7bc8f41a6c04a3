/* libcurl, loaded when a download starts. Linking it and its thirty libraries would add several
 * milliseconds to every other command. */
#pragma once

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#include "compiler/support/text.h"

#define CURL_FUNCTIONS(X)                                                                          \
    X(global_init) /* each is curl_NAME in the library */                                          \
    X(global_cleanup)                                                                              \
    X(easy_init)                                                                                   \
    X(easy_setopt)                                                                                 \
    X(easy_getinfo)                                                                                \
    X(easy_escape)                                                                                 \
    X(easy_strerror)                                                                               \
    X(easy_cleanup)                                                                                \
    X(free)                                                                                        \
    X(multi_init)                                                                                  \
    X(multi_add_handle)                                                                            \
    X(multi_remove_handle)                                                                         \
    X(multi_perform)                                                                               \
    X(multi_poll)                                                                                  \
    X(multi_info_read)                                                                             \
    X(multi_cleanup)

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define AS_MEMBER(name) __typeof__(curl_##name) *name;
typedef struct {
    CURL_FUNCTIONS(AS_MEMBER)
} CurlLibrary;
#undef AS_MEMBER

bool curl_library_load(Arena *arena, CurlLibrary *curl, Text *error);
