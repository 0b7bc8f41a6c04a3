#include "compiler/syntax/printing/writer.h"

#include "compiler/support/memory.h"
#include "compiler/syntax/grammar/lexer.h"

/* Keeps the text linear in the size of the tree. */
enum { DEEPEST_INDENTATION = 40 };

Writer writer_start(const Layout *layout, Buffer *out) {
    Writer writer = {.layout = layout, .out = out, .line = 1};
    writer.indentation = takes(&writer, QUIRK_TAB_INDENTS)     ? TEXT("\t")
                         : takes(&writer, QUIRK_SHORT_INDENTS) ? TEXT("  ")
                                                               : TEXT("    ");
    writer.line_ending = takes(&writer, QUIRK_CRLF) ? TEXT("\r\n") : TEXT("\n");
    if (takes(&writer, QUIRK_BOM)) {
        buffer_append_string(out, "\xEF\xBB\xBF");
        writer.line_start = out->length;
    }
    return writer;
}

static void end_line(Writer *writer) {
    buffer_append(writer->out, writer->line_ending);
    writer->line++;
    writer->line_start = writer->out->length;
}

void writer_finish(Writer *writer) {
    if (writer->token_count && !takes(writer, QUIRK_NO_FINAL_NEWLINE)) {
        end_line(writer);
    }
}

static void start_line(Writer *writer) {
    end_line(writer);
    uint32_t depth = takes(writer, QUIRK_NO_INDENT) ? 0 : writer->depth;
    for (uint32_t level = 0; level < depth && level < DEEPEST_INDENTATION; level++) {
        buffer_append(writer->out, writer->indentation);
    }
}

static void write_line_break(Writer *writer) {
    if (takes(writer, QUIRK_MULTILINE_COMMENT)) {
        buffer_append_string(writer->out, " /* a line break");
        end_line(writer);
        buffer_append_string(writer->out, "in a comment */ ");
        return;
    }
    if (takes(writer, QUIRK_LINE_COMMENT)) {
        buffer_append_string(writer->out, " // it's a \"note\" /*");
    } else if (takes(writer, QUIRK_EMPTY_COMMENT)) {
        buffer_append_string(writer->out, " //");
    } else if (takes(writer, QUIRK_HASH_COMMENT)) {
        buffer_append_string(writer->out, " # 注釈 }");
    }
    start_line(writer);
}

/* Two words would merge, and two marks might. */
static bool would_merge(const Writer *writer, char first) {
    return is_word_byte(writer->out->bytes[writer->out->length - 1]) == is_word_byte(first);
}

static void write_gap_within_line(Writer *writer, char first) {
    bool spaced = writer->gap != GAP_NONE;
    if (takes(writer, QUIRK_NO_SPACE)) {
        spaced = spaced && would_merge(writer, first);
    } else if (takes(writer, QUIRK_TAB)) {
        buffer_append_string(writer->out, " \t");
    } else if (takes(writer, QUIRK_BLOCK_COMMENT)) {
        buffer_append_string(writer->out, " /* // * / */");
    } else if (!writer->stays_on_line && takes(writer, QUIRK_BROKEN_LINE)) {
        write_line_break(writer);
        return;
    }
    if (spaced) {
        buffer_append_byte(writer->out, ' ');
    }
}

/* Statements need no terminator, unless the next could be read as going on with the last. */
static void write_gap_between_lines(Writer *writer, char first) {
    bool has_semicolon =
        writer->follows_statement && (first == '-' || takes(writer, QUIRK_SEMICOLON));
    if (has_semicolon) {
        buffer_append_byte(writer->out, ';');
    }
    bool needs_break = !has_semicolon && (writer->needs_separator || first == '(' || first == '[');
    if (!needs_break && takes(writer, QUIRK_JOINED_LINES)) {
        buffer_append_byte(writer->out, ' ');
        return;
    }
    if (writer->gap == GAP_BLANK_LINE) {
        end_line(writer);
    }
    write_line_break(writer);
}

static Span begin_token(Writer *writer, char first) {
    if (writer->token_count++) {
        (writer->gap >= GAP_LINE ? write_gap_between_lines : write_gap_within_line)(writer, first);
    }
    writer->gap = GAP_NONE;
    writer->stays_on_line = writer->needs_separator = false;
    writer->starts_statement = writer->follows_statement = false;
    return span_at(writer->line, writer->out->length - writer->line_start + 1, 0);
}

Span write_text(Writer *writer, Text token) {
    Span span = begin_token(writer, token.bytes[0]);
    buffer_append(writer->out, token);
    return span;
}

Span begin_number(Writer *writer, bool negative) {
    return negative ? write_token(writer, "-") : begin_token(writer, '0');
}

Span write_string(Writer *writer, Text value) {
    static const char bytes[] = "\n\t\r\b\f\\";
    static const char letters[] = "ntrbf\\";
    char quote = takes(writer, QUIRK_SINGLE_QUOTES) ? '\'' : '"';
    /* A line that starts with `using` is an import, even inside a string. */
    bool raw_breaks = memchr(value.bytes, '\n', value.length) &&
                      takes(writer, QUIRK_RAW_LINE_BREAK) && !text_contains(value, TEXT("using"));
    Span span = begin_token(writer, quote);
    buffer_append_byte(writer->out, quote);
    for (size_t at = 0; at < value.length; at++) {
        char byte = value.bytes[at];
        char letter = letters[strchrnul(bytes, byte) - bytes];
        if (byte == '\n' && raw_breaks) {
            end_line(writer);
            continue;
        }
        if (letter || byte == quote) {
            buffer_append_byte(writer->out, '\\');
        }
        buffer_append_byte(writer->out, (char)(letter ? letter : byte));
    }
    buffer_append_byte(writer->out, quote);
    return span;
}

void begin_statement(Writer *writer, Gap gap, bool is_first) {
    writer->gap = gap;
    writer->starts_statement = true;
    writer->follows_statement = !is_first;
}

Span open_braces(Writer *writer) {
    Span span = write_token(writer, "{");
    writer->depth++;
    return span;
}

void close_braces(Writer *writer, Gap gap) {
    writer->depth--;
    writer->gap = gap;
    write_token(writer, "}");
}

void write_annotation(Writer *writer, bool required) {
    if (required || takes(writer, QUIRK_ANNOTATION)) {
        write_word(writer, ":");
        write_token(writer, takes(writer, QUIRK_DOTTED_TYPE)    ? "core.Text"
                            : takes(writer, QUIRK_GENERIC_TYPE) ? "Map<Key, Array<T>>"
                                                                : "Any");
    }
}

Span write_list(Writer *writer, const Node *owner, uint32_t first, const char *opening,
                const char *closing, void (*write_item)(Writer *, Node *)) {
    Span span = write_token(writer, opening);
    for (uint32_t index = first; index < owner->children.count; index++) {
        write_item(writer, node_child(owner, index));
        if (index + 1 < owner->children.count || takes(writer, QUIRK_TRAILING_COMMA)) {
            write_word(writer, ",");
        }
    }
    write_token(writer, closing);
    return span;
}
