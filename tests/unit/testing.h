/* cmocka with the headers that it needs first, and assertions on Text. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/support/memory.h"
#include "compiler/support/text.h"

/* Declares a test that needs no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

void assert_text_equal(Text actual, const char *expected);
void assert_text_contains(Text actual, const char *part);
