/* Findings for the tests of the database and the reports. */
#pragma once

#include "oracle/finding.h"

/* Markup of every kind, terminal escapes, a NUL, invalid UTF-8 and what XML cannot hold. */
#define AWKWARD_OUTPUT                                                                             \
    TEXT("<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">\n"     \
         "]]></failure>&amp; --><!--\n```\n# heading | [link](x) `code`\n"                         \
         "\x1b[31mred\x1b]0;title\x07\r\0\xff\xc3\xef\xbf\xbe 日本語\n")

/* A `wrong` finding in which one lane prints AWKWARD_OUTPUT. */
Finding sample_finding(Arena *arena, const char *id, const char *reproducer);
