#include "compiler/syntax/printing/writer.h"

#include "compiler/support/memory.h"
#include "compiler/syntax/grammar/lexer.h"

/* Keeps the text linear in the size of the tree. */
enum { DEEPEST_INDENTATION = 40 };

static uint32_t choose(const Writer *writer, uint32_t bound) {
    return writer->layout->choose ? writer->layout->choose(writer->layout->context, bound) : 0;
}

bool varies(const Writer *writer, uint32_t odds) {
    return choose(writer, odds) == odds - 1;
}

bool varies_freely(const Writer *writer, uint32_t odds) {
    return !writer->layout->upstream_dialect && varies(writer, odds);
}

Writer writer_start(const Layout *layout, Buffer *out) {
    static const char *const indentations[] = {"    ", "  ", "\t"};
    Writer writer = {.layout = layout, .out = out, .line = 1};
    writer.indentation = text_of(indentations[choose(&writer, COUNT_OF(indentations))]);
    writer.line_ending = varies_freely(&writer, 8) ? TEXT("\r\n") : TEXT("\n");
    if (varies_freely(&writer, 16)) {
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
    if (writer->token_count && !varies(writer, 8)) {
        end_line(writer);
    }
}

static void start_line(Writer *writer) {
    end_line(writer);
    uint32_t depth = varies(writer, 16) ? 0 : writer->depth;
    for (uint32_t level = 0; level < depth && level < DEEPEST_INDENTATION; level++) {
        buffer_append(writer->out, writer->indentation);
    }
}

static void write_line_break(Writer *writer) {
    switch (choose(writer, 24)) {
    case 21:
        buffer_append_string(writer->out, " // it's a \"note\" /*");
        break;
    case 22:
        buffer_append_string(writer->out, writer->layout->upstream_dialect ? " //" : " # 注釈 }");
        break;
    case 23:
        if (!writer->layout->upstream_dialect) {
            buffer_append_string(writer->out, " /* a line break");
            end_line(writer);
            buffer_append_string(writer->out, "in a comment */ ");
            return;
        }
        break;
    default:
        break;
    }
    start_line(writer);
}

/* Two words would merge, and two marks might. */
static bool would_merge(const Writer *writer, char first) {
    return is_word_byte(writer->out->bytes[writer->out->length - 1]) == is_word_byte(first);
}

static void write_gap_within_line(Writer *writer, char first) {
    bool spaced = writer->gap != GAP_NONE;
    switch (writer->layout->upstream_dialect ? 0 : choose(writer, 48)) {
    case 44:
        spaced = spaced && would_merge(writer, first);
        break;
    case 45:
        buffer_append_string(writer->out, " \t");
        break;
    case 46:
        buffer_append_string(writer->out, " /* // * / */");
        break;
    case 47:
        if (!writer->stays_on_line) {
            write_line_break(writer);
            return;
        }
        break;
    default:
        break;
    }
    if (spaced) {
        buffer_append_byte(writer->out, ' ');
    }
}

/* Statements need no terminator, unless the next could be read as going on with the last. */
static void write_gap_between_lines(Writer *writer, char first) {
    bool has_semicolon = writer->follows_statement && (first == '-' || varies_freely(writer, 8));
    if (has_semicolon) {
        buffer_append_byte(writer->out, ';');
    }
    bool needs_break = !has_semicolon && (writer->needs_separator || first == '(' || first == '[');
    if (!needs_break && varies_freely(writer, 12)) {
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
    char quote = varies_freely(writer, 6) ? '\'' : '"';
    /* A line that starts with `using` is an import, even inside a string. */
    bool raw_breaks = memchr(value.bytes, '\n', value.length) && varies_freely(writer, 3) &&
                      !text_contains(value, TEXT("using"));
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
    static const char *const types[] = {"Any", "IntegerBox", "core.Text", "Map<Key, Array<T>>"};
    if (required || varies_freely(writer, 6)) {
        write_word(writer, ":");
        write_token(writer,
                    types[writer->layout->upstream_dialect ? 0 : choose(writer, COUNT_OF(types))]);
    }
}

Span write_list(Writer *writer, const Node *owner, uint32_t first, const char *opening,
                const char *closing, void (*write_item)(Writer *, Node *)) {
    Span span = write_token(writer, opening);
    for (uint32_t index = first; index < owner->children.count; index++) {
        write_item(writer, node_child(owner, index));
        if (index + 1 < owner->children.count || varies_freely(writer, 12)) {
            write_word(writer, ",");
        }
    }
    write_token(writer, closing);
    return span;
}
