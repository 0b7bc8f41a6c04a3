/* Short texts are their own keys, so each byte and each length must tell two of them apart. */
#include "compiler/support/symbol.h"
#include "tests/unit/testing.h"

enum { LONGEST = 12 };

TEST(texts_that_differ_in_one_byte_or_in_length_are_different_symbols) {
    Arena arena = {0};
    SymbolTable table = {0};
    for (int round = 0; round < 2; round++) {
        uint32_t id = 0;
        for (size_t length = 0; length <= LONGEST; length++) {
            char bytes[LONGEST] = {0};
            Text text = {bytes, length};
            assert_int_equal(symbol_intern(&arena, &table, text)->id, id++);
            for (size_t bit = 0; bit < 8 * length; bit++) {
                bytes[bit / 8] = (char)(1 << bit % 8);
                assert_int_equal(symbol_find(&table, text) != NULL, round);
                assert_int_equal(symbol_intern(&arena, &table, text)->id, id++);
                bytes[bit / 8] = 0;
            }
        }
    }
    arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_that_differ_in_one_byte_or_in_length_are_different_symbols),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
