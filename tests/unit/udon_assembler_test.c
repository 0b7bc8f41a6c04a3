/* The assembler, heap patches and their manifest. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "compiler/udon/assembler.h"
#include "compiler/udon/patch.h"
#include "tests/unit/testing.h"

static Compilation compilation;

static Text text_with(const char *data, const char *code) {
    return text_format(&compilation.arena, ".data_start\n%s\n.data_end\n.code_start\n%s\n.code_end",
                       data, code);
}

static UdonProgram *assemble(const char *data, const char *code) {
    compilation_reset(&compilation);
    return udon_assemble(&compilation, (UdonSource){text_with(data, code), UDON_NO_FILE}, NULL);
}

TEST(refuses_what_udon_refuses) {
    static const char *const cases[][3] = {
        {"a: %SystemBoolean, true", "", "line 2: a SystemBoolean can only be declared null"},
        {"a: %SystemInt64, 1", "", "heap patch"},
        {"a: %SystemInt32, -2147483648", "", "write 0x80000000"},
        {"a: %SystemInt32, 2147483648", "", "is not a SystemInt32"},
        {"a: %SystemInt32, 1.5", "", "is not a SystemInt32"},
        {"a: %SystemUInt32, -1", "", "is not a SystemUInt32"},
        {"a: %SystemUInt32, 0x100000000", "", "is not a SystemUInt32"},
        {"a: %SystemSingle, 1.0e5", "", "no exponent"},
        {"a: %SystemDouble, NaN", "", "no exponent"},
        {"a: %SystemString, this", "", "expected a string"},
        {"a: %SystemString, \"open", "", "not closed"},
        {"a: %SystemString, \"\\ud800\"", "", "invalid escape"},
        {"a: %SystemInt32, 1\na: %SystemInt32, 2", "",
         "line 3: the variable `a` is declared twice"},
        {".export b", "", "unknown variable `b`"},
        {"a: %SystemInt32, 1 .sync a, fast", "", "sync mode"},
        {"", "one:\ntwo:\nNOP", "line 6: the labels `one` and `two` share an address"},
        {"", "one: NOP one: NOP", "defined twice"},
        {"", "one: PUSH, one", "a label is not a value"},
        {"", "NOP\nJUMP, nowhere", "line 6: unknown label `nowhere`"},
        {"", ".export _start", "unknown label `_start`"},
        {"", "PUSH, 3", "expected a variable or a string"},
        {"", "ADD\nNOP", "line 5: unknown instruction `ADD`"},
        {"", ".code_end NOP", "expected the end of the text"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_null(assemble(cases[index][0], cases[index][1]));
        assert_int_equal(compilation.error.kind, DIAGNOSTIC_ASSEMBLY);
        assert_text_contains(compilation.error.message, cases[index][2]);
    }
}

TEST(reads_literals_and_lays_out_code) {
    const UdonProgram *program =
        assemble("a: %SystemInt32, 0x80000000 # a comment\n b: %SystemDouble, 0.1\n"
                 "c: %SystemUInt32, 7u\n d: %SystemString, \"#\\n\\ud83d\\ude00\"",
                 "NOP POP COPY ANNOTATION, a PUSH, \"x\" PUSH, \"x\" a: JUMP, a");
    assert_non_null(program);
    const UdonVariable *variables = program->variables.items;
    assert_int_equal(program->variables.count, 5);
    assert_int_equal(variables[0].value.integer, INT32_MIN);
    assert_true(variables[1].value.real == 0.1F);
    assert_int_equal(variables[2].value.integer, 7);
    assert_text_equal(variables[3].value.text, "#\n😀");
    const uint32_t words[] = {0, 2, 9, 7, 0, 1, 4, 1, 4, 5, 36};
    assert_int_equal(program->word_count, COUNT_OF(words));
    assert_memory_equal(program->words, words, sizeof words);
}

TEST(limits_the_heap) {
    /* Only a library's size matters here. */
    UdonProgram library = {.variables.count = UDON_MOST_SLOTS - 1};
    compilation_reset(&compilation);
    UdonSource source = {text_with("", "PUSH, \"a\""), UDON_NO_FILE};
    assert_non_null(udon_assemble(&compilation, source, &library));
    source.text = text_with("", "PUSH, \"a\" PUSH, \"b\"");
    assert_null(udon_assemble(&compilation, source, &library));
    assert_text_contains(compilation.error.message, "1048576 slots");
}

TEST(a_manifest_keeps_every_value_exactly) {
    const UdonConstant values[] = {
        {UDON_CONSTANT_BOOL, .integer = 1},
        {UDON_CONSTANT_CHAR, .integer = 0xD800},
        {UDON_CONSTANT_I64, .integer = INT64_MIN},
        {UDON_CONSTANT_U64, .integer = -1},
        {UDON_CONSTANT_F32, .real = 0.1F},
        {UDON_CONSTANT_F64, .real = -0.0},
        {UDON_CONSTANT_F64, .real = 0.1 + 0.2},
        {UDON_CONSTANT_F64, .real = 5e-324},
        {UDON_CONSTANT_F64, .real = -INFINITY},
        {UDON_CONSTANT_F64, .integer = 0x7FF8000000000123},
        {UDON_CONSTANT_STRING, .text = TEXT("a\0\"\n😀")},
        {UDON_CONSTANT_ENUM, .integer = 4, TEXT("SystemStringComparison")},
    };
    compilation_reset(&compilation);
    HeapPatches written = {0};
    for (size_t index = 0; index < COUNT_OF(values); index++) {
        VECTOR_PUSH(&compilation.arena, &written, (HeapPatchEntry){TEXT("k"), values[index]});
    }
    Buffer json = {.arena = &compilation.arena};
    Buffer comment = {.arena = &compilation.arena};
    heap_manifest_write(&written, &json);
    heap_patches_write_comment(&written, &comment);
    HeapPatches read;
    assert_true(heap_manifest_read(&compilation, TEXT("m"), buffer_text(&json), &read));
    assert_int_equal(read.count, COUNT_OF(values));
    for (size_t index = 0; index < COUNT_OF(values); index++) {
        assert_int_equal(read.items[index].value.type, values[index].type);
        assert_int_equal(read.items[index].value.integer, values[index].integer);
        assert_true(text_equals(read.items[index].value.text, values[index].text));
    }
    assert_true(heap_patches_match(&compilation, buffer_text(&comment), &read));
    read.items[5].value.real = 0.0;
    assert_false(heap_patches_match(&compilation, buffer_text(&comment), &read));
}

static bool save(const char *path, const char *symbol, int64_t value) {
    compilation_reset(&compilation);
    HeapPatchEntry entry = {text_of(symbol), {UDON_CONSTANT_I64, .integer = value}};
    return udon_save(&compilation, path, text_with("k: %SystemInt64, null", ""),
                     &(HeapPatches){&entry, 1});
}

static void assert_manifest_has(const char *value) {
    Text content;
    Text error;
    assert_true(file_read(&compilation.arena, "x.patches.json", &content, &error));
    assert_text_contains(content, value);
}

TEST(a_failed_save_leaves_earlier_files) {
    char folder[] = "/tmp/udon-save-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    assert_true(save("x.uasm", "k", 111));
    assert_false(save("x.uasm", "absent", 222));
    assert_int_equal(compilation.error.kind, DIAGNOSTIC_PATCH);
    assert_manifest_has("111");
    /* A folder in the text's place fails only after the manifest has been written. */
    assert_int_equal(unlink("x.uasm") | mkdir("x.uasm", 0700), 0);
    assert_false(save("x.uasm", "k", 333));
    assert_manifest_has("111");
    assert_int_equal(unlink("x.patches.json"), 0);
    assert_false(save("x.uasm", "k", 444));
    assert_int_equal(rmdir("x.uasm") | chdir("/") | rmdir(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_what_udon_refuses),
        cmocka_unit_test(reads_literals_and_lays_out_code),
        cmocka_unit_test(limits_the_heap),
        cmocka_unit_test(a_manifest_keeps_every_value_exactly),
        cmocka_unit_test(a_failed_save_leaves_earlier_files),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    compilation_destroy(&compilation);
    return failures;
}
