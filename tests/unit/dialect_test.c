/* Each row of the dialect is seen where a program touches it, and not in a near miss. */
#include "oracle/hakorune/dialect.h"

#include "tests/unit/testing.h"

static void assert_rows(const char *source, const char *expected) {
    Arena arena = {0};
    TextList traits = traits_of(&arena, &(Input){.source = text_of(source)}, 100000).words;
    assert_false(traits_have(traits, TEXT("invalid")));
    Buffer rows = {.arena = &arena};
    for (uint32_t index = 0; index < traits.count; index++) {
        if (text_starts_with(traits.items[index], TEXT(DIALECT_PREFIX))) {
            buffer_append_string(&rows, traits.items[index].bytes + strlen(DIALECT_PREFIX));
        }
    }
    assert_text_equal(buffer_text(&rows), expected);
    arena_destroy(&arena);
}

TEST(rows_that_depend_on_values) {
    assert_rows("local m = %{'a' => 1} local k = m.get('b') == null return 0", "missing-key");
    assert_rows("local m = %{'a' => 1} local v = m['b'] return 0", "missing-key");
    assert_rows("local m = %{'a' => 1} m['b'] = m.get('a') + [].length() return [].get(0)", "");
    assert_rows("local m = %{'a' => 1} return m.b", "missing-key");
    assert_rows("local m = %{'a' => 1} m.b = m.a m.b += 1 return m?.b", "");
    assert_rows("box P { k is() {} } local p = new P() p.k = 1 return p.k", "");
    assert_rows("return %{'a' => 1, 'b' => 2}.values()", "values-order");
    assert_rows("return %{'a' => 1}.values()", "");
    assert_rows("return 'a'.size()", "extra-method");
    assert_rows("return %{}.length()", "extra-method");
    assert_rows("return %{}.size() + 'a'.length()", "");
    assert_rows("box P {} print(new P()) return 0", "text");
    assert_rows("print([1, null]) return 0", "text");
    assert_rows("nowait f = null print(f) return 0", "text");
    assert_rows("local c = new ConsoleBox() c.warn(null) return 0", "text");
    assert_rows("local a = [] a.push(a) print(a) return 0", "text");
    assert_rows("box P {} return ('a' + [new P()]).length()", "text");
    assert_rows("print([1]) print(null) return 0", "");
    assert_rows("box P {} print('P() [null, [...]] ready: null') print('] null') return 0", "");
}

TEST(errors_that_upstream_does_not_raise) {
    assert_rows("[].set(5, 0) return 0", "bounds-error");
    assert_rows("return [].get('a')", "type-error");
    assert_rows("return null.x", "type-error");
    assert_rows("return 'a'.equals(1)", "no-method-error");
    assert_rows("static box S { f(a) {} } return false && S.f()", "arity-error");
    assert_rows("return 1 - 'a'", "");
    assert_rows("return 1 / 0", "");
}

TEST(rows_that_are_written) {
    assert_rows("print(7)", "entry-result");
    assert_rows("print(7) return", "entry-result");
    assert_rows("static box App { main() { return 0 } }", "entry");
    assert_rows("box Main { main(args) { return 0 } }", "entry");
    assert_rows("box Main { main() { return 0 } }", "");
    assert_rows("return %{}.set('a', 1)", "update-result");
    assert_rows("return { new MapBox().delete(0) }", "update-result");
    assert_rows("return { new MapBox().delete(0) 1 }", "");
    assert_rows("return 'ab'.substring(1)", "extra-method");
    assert_rows("new ConsoleBox().log(1) return 0", "console-prefix");
    assert_rows("local c = new ConsoleBox() c.log(1) return 0", "");
    assert_rows("return env.get('HOME')", "env");
    assert_rows("return [1].pop() ?? 2", "evaluated-twice");
    assert_rows("box P { v: Any { return 1 } } local p = new P() return p.v ?? 2",
                "evaluated-twice");
    assert_rows("box P { v } local p = new P() return p.v ?? 2", "");
    assert_rows("box P { set(k, v) {} } return %{}.set('a', 1)", "update-result");
    assert_rows("box P { set(k, v) {} } return new P().set('a', 1)", "");
    assert_rows("local a = 5; -1; return a", "line-break");
    assert_rows("local a = 5; (a); return a", "line-break");
    assert_rows("local a = 5; a - 1; return a", "");
    assert_rows("local a = 1\n[a].length()\nreturn 0", "line-break");
    assert_rows("local a =\n[1].length()\nreturn 0", "");
    assert_rows("local a = 1 // one:\n(a) return 0", "line-break");
    assert_rows("local a = 1 /*\n*/ (a) return 0", "line-break");
    assert_rows("local a = 1\n/* b */ @b = a return 0", "line-break");
    assert_rows("local a = 'a@b;(\n[' // c@d; (e)\nreturn 0", "");
    assert_rows("\xEF\xBB\xBF@a = 1\r\n\t@b = a return 0", "");
    assert_rows("local a = 1 @b = a return 0", "line-break");
    assert_rows("local a = '@'\n  @b = a return 0", "");
    assert_rows("if false { return\nprint(1) } return 0", "line-break");
    assert_rows("return { print(1) }", "block-without-value");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_that_depend_on_values),
        cmocka_unit_test(errors_that_upstream_does_not_raise),
        cmocka_unit_test(rows_that_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
