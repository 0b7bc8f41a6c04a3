#include "compiler/syntax/modules/imports.h"

#include "compiler/syntax/grammar/lexer.h"

static bool is_module_byte(char byte) {
    return is_word_byte(byte) || byte == '.' || byte == '-';
}

static Text take_while(Text *rest, bool (*belongs)(char)) {
    Text taken = {rest->bytes, 0};
    while (taken.length < rest->length && belongs(rest->bytes[taken.length])) {
        taken.length++;
    }
    *rest = text_slice(*rest, taken.length, rest->length);
    return taken;
}

/* Takes `word` and the blanks around it. */
static bool take_word(Text *rest, const char *word) {
    Text after = *rest;
    take_while(&after, is_space);
    if (!text_is(take_while(&after, is_word_byte), word)) {
        return false;
    }
    take_while(&after, is_space);
    *rest = after;
    return true;
}

static Text take_quoted(Text *rest) {
    const char *closing = memchr(rest->bytes + 1, rest->bytes[0], rest->length - 1);
    size_t end = closing ? (size_t)(closing - rest->bytes) : 0;
    Text name = text_slice(*rest, 1, end);
    *rest = text_slice(*rest, end + 1, rest->length);
    return name;
}

/* On success `rest` is what follows the import: nothing, or a comment. */
static bool read_import(Text *rest, Import *import) {
    if (!take_word(rest, "using") || !rest->length) {
        return false;
    }
    import->quoted = rest->bytes[0] == '"' || rest->bytes[0] == '\'';
    import->name = import->quoted ? take_quoted(rest) : take_while(rest, is_module_byte);
    if (take_word(rest, "as")) {
        import->alias = take_while(rest, is_word_byte);
        if (!is_identifier(import->alias)) {
            return false;
        }
    }
    while (rest->length && (is_space(rest->bytes[0]) || rest->bytes[0] == ';')) {
        *rest = text_slice(*rest, 1, rest->length);
    }
    return import->name.length &&
           (!rest->length || rest->bytes[0] == '#' || text_starts_with(*rest, TEXT("//")) ||
            text_starts_with(*rest, TEXT("/*")));
}

SplitSource split_imports(Compilation *compilation, uint32_t file) {
    Text source = compilation->sources.items[file].text;
    SplitSource split = {.code = source};
    if (!text_contains(source, TEXT("using"))) {
        return split;
    }
    char *code = arena_copy(&compilation->scratch, source.bytes, source.length + 1);
    split.code.bytes = code;
    Text remaining = source;
    Text line;
    for (uint32_t number = 1; text_next_piece(&remaining, '\n', &line); number++) {
        Text rest = line;
        Import import = {0};
        if (read_import(&rest, &import)) {
            size_t column = (size_t)(import.name.bytes - line.bytes) + 1;
            import.span = span_at(number, column, (uint16_t)file);
            VECTOR_PUSH(&compilation->scratch, &split.imports, import);
            memset(code + (line.bytes - source.bytes), ' ', line.length - rest.length);
        }
    }
    return split;
}
