/* One pass over the text. Data precedes code, so a variable is known when it is used; only jumps
 * and exports wait for the end of their section. */
#include "compiler/udon/assembler.h"

#include <assert.h>

#include "compiler/udon/scanner.h"

typedef struct {
    Text name;
    uint32_t line;
    bool exports; /* or else it only sets a sync mode */
} VariableDirective;

typedef struct {
    UdonScanner scanner;
    Arena *arena;
    Arena *scratch;
    UdonProgram *program;
    VECTOR(VariableDirective) directives;
    SymbolTable strings; /* string operands; their slots follow the declared ones, in id order */
    IdList jumps;        /* words that hold a label's id until all labels are known */
    uint32_t last_label;
} Assembler;

bool udon_report(Compilation *compilation, const UdonProgram *program, DiagnosticKind kind,
                 uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text message = text_format_list(&compilation->arena, format, arguments);
    va_end(arguments);
    if (program->file == UDON_NO_FILE) {
        return report_error(compilation, kind, (Span){0}, "UASM line %u: %s", line, message.bytes);
    }
    return report_error(compilation, kind, (Span){line, 0, program->file}, "%s", message.bytes);
}

__attribute__((cold)) static bool report_missing(UdonScanner *scanner, char character) {
    return udon_scan_expected(scanner, (char[]){'`', character, '`', '\0'});
}

static inline bool expect(UdonScanner *scanner, char character) {
    return udon_accept(scanner, character) || report_missing(scanner, character);
}

static inline bool expect_name(UdonScanner *scanner, const char *what, Text *name) {
    *name = udon_scan_name(scanner);
    return name->length || udon_scan_expected(scanner, what);
}

static inline bool accept_directive(UdonScanner *scanner, Text directive) {
    bool found = udon_peek(scanner) == '.' &&
                 strncmp(scanner->next, directive.bytes, directive.length) == 0 &&
                 !udon_character_is(scanner->next[directive.length], UDON_NAME_PART);
    scanner->next += found ? directive.length : 0;
    return found;
}

static bool add_variable(Assembler *assembler, UdonVariable variable) {
    if (udon_end_slot(assembler->program) == UDON_MOST_SLOTS) {
        return udon_scan_error(&assembler->scanner, "the heap is over its limit of %d slots",
                               UDON_MOST_SLOTS);
    }
    VECTOR_PUSH(assembler->arena, &assembler->program->variables, variable);
    return true;
}

static bool assemble_declaration(Assembler *assembler) {
    UdonScanner *scanner = &assembler->scanner;
    UdonProgram *program = assembler->program;
    Text name;
    Text type;
    if (!expect_name(scanner, "a declaration, `.export`, `.sync` or `.data_end`", &name)) {
        return false;
    }
    UdonVariable variable = {symbol_intern(assembler->arena, &program->variable_names, name),
                             .line = scanner->line};
    if (variable.name->id < program->variables.count ||
        udon_find_slot(program->library, name) != NO_ID) {
        return udon_scan_error(scanner, "the variable `%.*s` is declared twice",
                               TEXT_ARGUMENTS(name));
    }
    return expect(scanner, ':') && expect(scanner, '%') && expect_name(scanner, "a type", &type) &&
           expect(scanner, ',') && udon_scan_initializer(scanner, type, &variable.value) &&
           add_variable(assembler, variable);
}

static bool assemble_variable_directive(Assembler *assembler, bool exports) {
    UdonScanner *scanner = &assembler->scanner;
    Text name;
    if (!expect_name(scanner, "a variable", &name)) {
        return false;
    }
    VECTOR_PUSH(assembler->scratch, &assembler->directives,
                (VariableDirective){name, scanner->line, exports});
    if (exports) {
        return true;
    }
    if (!expect(scanner, ',')) {
        return false;
    }
    Text mode = udon_scan_name(scanner);
    return text_is(mode, "none") || text_is(mode, "linear") || text_is(mode, "smooth") ||
           udon_scan_error(scanner, "a sync mode is none, linear or smooth");
}

static bool apply_variable_directives(Assembler *assembler) {
    UdonProgram *program = assembler->program;
    for (uint32_t index = 0; index < assembler->directives.count; index++) {
        VariableDirective directive = assembler->directives.items[index];
        const Symbol *name = symbol_find(&program->variable_names, directive.name);
        if (!name) {
            assembler->scanner.line = directive.line;
            return udon_scan_error(&assembler->scanner, "unknown variable `%.*s`",
                                   TEXT_ARGUMENTS(directive.name));
        }
        program->variables.items[name->id].exported |= directive.exports;
    }
    return true;
}

static bool assemble_data(Assembler *assembler) {
    UdonScanner *scanner = &assembler->scanner;
    if (!accept_directive(scanner, TEXT(".data_start"))) {
        return udon_scan_expected(scanner, "`.data_start`");
    }
    while (!accept_directive(scanner, TEXT(".data_end"))) {
        bool exports = accept_directive(scanner, TEXT(".export"));
        bool is_directive = exports || accept_directive(scanner, TEXT(".sync"));
        if (!(is_directive ? assemble_variable_directive(assembler, exports)
                           : assemble_declaration(assembler))) {
            return false;
        }
    }
    return apply_variable_directives(assembler);
}

static UdonLabel *mention_label(Assembler *assembler, Text name) {
    UdonProgram *program = assembler->program;
    const Symbol *symbol = symbol_intern(assembler->arena, &program->label_names, name);
    if (symbol->id == program->labels.count) {
        const UdonLabel *linked = udon_find_label(program->library, name);
        VECTOR_PUSH(assembler->arena, &program->labels,
                    linked ? (UdonLabel){symbol, linked->address, linked->line, linked->exported}
                           : (UdonLabel){symbol, NO_ID, assembler->scanner.line});
    }
    return &program->labels.items[symbol->id];
}

static bool define_label(Assembler *assembler, Text name) {
    UdonLabel *label = mention_label(assembler, name);
    uint32_t address = udon_end_address(assembler->program);
    if (label->address != NO_ID) {
        return udon_scan_error(&assembler->scanner, "the label `%s` is defined twice",
                               label->name->text.bytes);
    }
    const UdonLabel *labels = assembler->program->labels.items;
    if (assembler->last_label != NO_ID && labels[assembler->last_label].address == address) {
        return udon_scan_error(
            &assembler->scanner, "the labels `%s` and `%s` share an address: put a NOP between",
            labels[assembler->last_label].name->text.bytes, label->name->text.bytes);
    }
    label->address = address;
    label->line = assembler->scanner.line;
    assembler->last_label = label->name->id;
    return true;
}

static bool assemble_jump_operand(Assembler *assembler, uint32_t *operand) {
    Text name = udon_scan_name(&assembler->scanner);
    if (name.length == 0) {
        return udon_scan_address(&assembler->scanner, operand);
    }
    *operand = mention_label(assembler, name)->name->id;
    VECTOR_PUSH(assembler->scratch, &assembler->jumps, assembler->program->word_count + 1);
    return true;
}

static bool assemble_string_operand(Assembler *assembler, uint32_t *slot) {
    UdonProgram *program = assembler->program;
    UdonVariable hidden = {.value.type = UDON_CONSTANT_STRING, .line = assembler->scanner.line};
    if (*assembler->scanner.next != '"') {
        return udon_scan_expected(&assembler->scanner, "a variable or a string");
    }
    if (!udon_scan_string(&assembler->scanner, &hidden.value.text)) {
        return false;
    }
    *slot = program->first_slot + program->variable_names.count +
            symbol_intern(assembler->scratch, &assembler->strings, hidden.value.text)->id;
    return *slot < udon_end_slot(program) || add_variable(assembler, hidden);
}

static bool assemble_heap_operand(Assembler *assembler, UdonOpcode opcode, uint32_t *slot) {
    UdonProgram *program = assembler->program;
    Text name = udon_scan_name(&assembler->scanner);
    if (name.length == 0) {
        if (!assemble_string_operand(assembler, slot)) {
            return false;
        }
    } else if ((*slot = udon_find_slot(program, name)) == NO_ID) {
        return udon_scan_error(&assembler->scanner, "unknown variable `%.*s`%s",
                               TEXT_ARGUMENTS(name),
                               udon_find_label(program, name) ? ": a label is not a value" : "");
    }
    if (*slot >= program->first_slot) {
        UdonVariable *variable = &program->variables.items[*slot - program->first_slot];
        variable->pushed |= opcode == UDON_PUSH;
        variable->names_extern |= opcode == UDON_EXTERN;
    } else if (opcode == UDON_EXTERN) {
        VECTOR_PUSH(assembler->arena, &program->library_externs, *slot);
    }
    return true;
}

static bool assemble_operand(Assembler *assembler, UdonOpcode opcode, uint32_t *operand) {
    if (opcode == UDON_JUMP || opcode == UDON_JUMP_IF_FALSE) {
        return assemble_jump_operand(assembler, operand);
    }
    if (opcode == UDON_ANNOTATION) {
        char first = udon_peek(&assembler->scanner);
        if (first >= '0' && first <= '9') {
            return udon_scan_address(&assembler->scanner, operand);
        }
    }
    return assemble_heap_operand(assembler, opcode, operand);
}

static bool assemble_instruction(Assembler *assembler, UdonOpcode opcode) {
    UdonProgram *program = assembler->program;
    uint32_t at = program->word_count;
    program->words[at] = opcode;
    program->lines[at] = assembler->scanner.line;
    if (udon_opcode_size(opcode) == 4) {
        program->word_count++;
        return true;
    }
    program->lines[at + 1] = 0;
    bool assembled = expect(&assembler->scanner, ',') &&
                     assemble_operand(assembler, opcode, &program->words[at + 1]);
    program->word_count += 2;
    return assembled;
}

/* UDON_OPCODE_LIMIT if `name` is none. */
static UdonOpcode opcode_named(Text name) {
#define AS_TEST(opcode, number, bytes)                                                             \
    if (text_equals(name, TEXT(#opcode))) {                                                        \
        return UDON_##opcode;                                                                      \
    }
    UDON_OPCODES(AS_TEST)
    return UDON_OPCODE_LIMIT;
}

static bool resolve_labels(Assembler *assembler) {
    UdonProgram *program = assembler->program;
    for (uint32_t index = 0; index < program->labels.count; index++) {
        const UdonLabel *label = &program->labels.items[index];
        if (label->address == NO_ID) {
            assembler->scanner.line = label->line;
            return udon_scan_error(&assembler->scanner, "unknown label `%s`",
                                   label->name->text.bytes);
        }
    }
    for (uint32_t index = 0; index < assembler->jumps.count; index++) {
        uint32_t *operand = &program->words[assembler->jumps.items[index]];
        *operand = program->labels.items[*operand].address;
    }
    return true;
}

/* Instructions and labels, up to whatever is neither. */
static bool assemble_instructions(Assembler *assembler) {
    UdonScanner *scanner = &assembler->scanner;
    for (Text name; (name = udon_scan_name(scanner)).length;) {
        UdonOpcode opcode = opcode_named(name);
        if (opcode != UDON_OPCODE_LIMIT) {
            if (!assemble_instruction(assembler, opcode)) {
                return false;
            }
            continue;
        }
        uint32_t line = scanner->line;
        if (!udon_accept(scanner, ':')) {
            scanner->line = line;
            return udon_scan_error(scanner, "unknown instruction `%.*s`", TEXT_ARGUMENTS(name));
        }
        if (!define_label(assembler, name)) {
            return false;
        }
    }
    return true;
}

static bool assemble_code(Assembler *assembler) {
    UdonScanner *scanner = &assembler->scanner;
    if (!accept_directive(scanner, TEXT(".code_start"))) {
        return udon_scan_expected(scanner, "`.code_start`");
    }
    /* No word takes less text than the three bytes of `JUMP,0`'s half. */
    size_t most_words = (size_t)(scanner->end - scanner->next) / 3 + 2;
    assembler->program->words = arena_take(assembler->arena, most_words * sizeof(uint32_t));
    assembler->program->lines = arena_take(assembler->arena, most_words * sizeof(uint32_t));
    while (assemble_instructions(assembler)) {
        Text name;
        if (accept_directive(scanner, TEXT(".code_end"))) {
            return resolve_labels(assembler);
        }
        if (!accept_directive(scanner, TEXT(".export"))) {
            return udon_scan_expected(scanner, "an instruction, a label, `.export` or `.code_end`");
        }
        if (!expect_name(scanner, "a label", &name)) {
            return false;
        }
        mention_label(assembler, name)->exported = true;
    }
    return false;
}

static bool expect_end(UdonScanner *scanner) {
    udon_peek(scanner);
    return scanner->next == scanner->end || udon_scan_expected(scanner, "the end of the text");
}

UdonProgram *udon_assemble(Compilation *compilation, UdonSource source,
                           const UdonProgram *library) {
    assert(source.text.bytes[source.text.length] == '\0' && !(library && library->library));
    UdonProgram *program = ARENA_NEW(&compilation->arena, UdonProgram);
    *program = (UdonProgram){library, library ? udon_end_slot(library) : 0,
                             library ? udon_end_address(library) : 0, source.file};
    Assembler assembler = {
        {compilation, program, source.text.bytes, source.text.bytes + source.text.length, 1},
        &compilation->arena,
        &compilation->scratch,
        program,
        .last_label = NO_ID};
    ArenaMark mark = arena_mark(&compilation->scratch);
    bool assembled =
        assemble_data(&assembler) && assemble_code(&assembler) && expect_end(&assembler.scanner);
    arena_rewind(&compilation->scratch, mark);
    return assembled ? program : NULL;
}
