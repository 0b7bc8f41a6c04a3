/* Reads MIR text in two passes: one to declare the functions and boxes, and one for the rest.
 * Values and blocks keep the ids that the text gives them, so the verifier's messages fit the text.
 */
#include <errno.h>
#include <stdlib.h>

#include "compiler/mir/edit.h"
#include "compiler/mir/text.h"
#include "compiler/mir/text/cursor.h"
#include "compiler/mir/text/spelling.h"
#include "compiler/mir/types.h"
#include "compiler/mir/verify.h"
#include "compiler/support/id_map.h"
#include "compiler/support/limits.h"

/* Ids may be sparse, and each takes room. This bounds them over a whole module. */
enum { MOST_IDS = 1 << 23 };

typedef struct {
    MirValueId id; /* NO_ID if the text gives none */
    MirInstruction instruction;
} Written;

typedef struct {
    Cursor cursor;
    MirModule *module;
    Arena *arena;
    IdMap functions; /* from a name and its number to an id */
    IdMap boxes;
    uint16_t first_source;
    uint32_t ids_left;
    VECTOR(Written) body;
} Parser;

static uint64_t parse_label(Cursor *cursor, const Symbol **name) {
    *name = cursor_name(cursor);
    return id_pair((*name)->id,
                   cursor_accept(cursor, "~") ? cursor_number(cursor, 0, MOST_IDS) : NO_ID);
}

static uint32_t parse_reference(Parser *parser, const IdMap *declared) {
    const Symbol *name;
    uint32_t id = id_map_get(declared, parse_label(&parser->cursor, &name));
    if (id == NO_ID) {
        cursor_fail(&parser->cursor,
                    text_format(parser->arena, "a declaration of `%s`", name->text.bytes).bytes);
    }
    return id;
}

static const Symbol *parse_declaration(Parser *parser, IdMap *declared, uint32_t id) {
    const Symbol *name;
    uint64_t label = parse_label(&parser->cursor, &name);
    if (id_map_get(declared, label) != NO_ID) {
        cursor_fail(&parser->cursor, "a name that is not yet declared");
    }
    id_map_set(parser->arena, declared, label, id);
    return name;
}

static unsigned parse_choice(Cursor *cursor, const char *(*spell)(unsigned), unsigned first,
                             unsigned end, const char *expected) {
    for (unsigned choice = first; choice < end; choice++) {
        if (cursor_accept(cursor, spell(choice))) {
            return choice;
        }
    }
    cursor_fail(cursor, expected);
    return first;
}

static const char *selector_spelling(unsigned selector) {
    return mir_selectors[selector].name;
}

static const char *extern_spelling(unsigned which) {
    return mir_externs[which].name;
}

static ValueKind parse_kind(Cursor *cursor) {
    return parse_choice(cursor, kind_name, 0, KIND_COUNT, "a kind of value");
}

static MirType parse_type(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    if (cursor_accept(cursor, "any")) {
        return mir_type_of(KINDS_ANY);
    }
    MirType type = mir_type_of(0);
    if (cursor_accept(cursor, "none")) {
        return type;
    }
    do {
        type.kinds |= (KindSet)(1U << parse_kind(cursor));
    } while (cursor_accept(cursor, "|"));
    if ((type.kinds & KINDS_INSTANCE) && cursor_accept(cursor, "of")) {
        type.box = parse_reference(parser, &parser->boxes);
    }
    return type;
}

static MirConstant parse_constant(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    MirConstant constant = {.kind = parse_kind(cursor)};
    if (constant.kind == KIND_BOOL && !cursor_accept(cursor, "false")) {
        cursor_expect(cursor, "true");
        constant.integer = true;
    } else if (constant.kind == KIND_STRING) {
        constant.string = cursor_name(cursor);
    } else if (constant.kind == KIND_INSTANCE) {
        constant.static_box = parse_reference(parser, &parser->boxes);
    } else if (constant.kind == KIND_INT || constant.kind == KIND_FLOAT) {
        const char *digits = text_copy(parser->arena, cursor_word(cursor)).bytes;
        char *end;
        errno = 0;
        if (constant.kind == KIND_INT) {
            constant.integer = strtoll(digits, &end, 10);
        } else {
            constant.real = strtod(digits, &end);
        }
        if (*end || (errno && constant.kind == KIND_INT)) {
            cursor_fail(cursor, "a number that fits its kind");
        }
    }
    return constant;
}

static void parse_extern(Parser *parser, MirInstruction *call) {
    Cursor *cursor = &parser->cursor;
    call->operation = (uint8_t)parse_choice(cursor, extern_spelling, 0, EXTERN_COUNT, "an extern");
    if (call->operation == EXTERN_NEW_BOX) {
        call->new_box = parse_reference(parser, &parser->boxes);
    } else if (call->operation == EXTERN_RAISE) {
        call->raise.kind =
            parse_choice(cursor, error_kind_name, ERROR_TYPE, ERROR_KIND_COUNT, "a kind of error");
        call->raise.message = cursor_name(cursor);
    }
}

static void parse_payload(Parser *parser, MirInstruction *instruction) {
    Cursor *cursor = &parser->cursor;
    switch (instruction->opcode) {
    case MIR_CONST:
        instruction->constant = parse_constant(parser);
        break;
    case MIR_BINOP:
    case MIR_COMPARE:
        instruction->operation =
            (uint8_t)parse_choice(cursor, operator_ir_name, 0, OPERATOR_COUNT, "an operator");
        break;
    case MIR_CALL:
        instruction->callee = parse_reference(parser, &parser->functions);
        break;
    case MIR_BOX_CALL:
        instruction->operation =
            (uint8_t)parse_choice(cursor, selector_spelling, 0, SELECTOR_COUNT, "a selector");
        instruction->name =
            mir_selector_has_name(instruction->operation) ? cursor_name(cursor) : NULL;
        break;
    case MIR_EXTERN_CALL:
        parse_extern(parser, instruction);
        break;
    case MIR_TYPE_OP:
        if (!cursor_accept(cursor, "check")) {
            cursor_expect(cursor, "cast");
            instruction->operation = TYPE_OP_CAST;
        }
        instruction->tested = parse_type(parser);
        break;
    case LEGACY_TYPE_CHECK:
    case LEGACY_CAST:
        instruction->tested = parse_type(parser);
        break;
    default:
        if (mir_is_legacy(instruction) && mir_legacy_signature(instruction->opcode).has_name) {
            instruction->name = cursor_name(cursor);
        }
    }
}

static IdList parse_values(Parser *parser) {
    IdList values = {.items = arena_take(parser->arena, 0)};
    while (cursor_sees_id(&parser->cursor, 'v')) {
        VECTOR_PUSH(parser->arena, &values, cursor_number(&parser->cursor, 'v', MOST_IDS));
        cursor_accept(&parser->cursor, ",");
    }
    return values;
}

static EdgeArgs parse_args(Parser *parser) {
    EdgeArgs args = {0};
    if (cursor_accept(&parser->cursor, "(")) {
        args.layout = cursor_accept(&parser->cursor, "result") ? LAYOUT_RESULT_PLUS_CARRIERS
                                                               : LAYOUT_CARRIERS_ONLY;
        args.values = parse_values(parser);
        cursor_expect(&parser->cursor, ")");
    }
    return args;
}

static void parse_exits(Parser *parser, MirInstruction *terminator) {
    if (terminator->opcode == MIR_RETURN) {
        if (cursor_accept(&parser->cursor, "env")) {
            terminator->return_env = ARENA_NEW(parser->arena, EdgeArgs);
            *terminator->return_env = parse_args(parser);
        }
        return;
    }
    terminator->edges = ARENA_ARRAY(parser->arena, MirEdge, 2);
    for (int index = 0; index <= (terminator->opcode == MIR_BRANCH); index++) {
        terminator->edges[index].target = cursor_number(&parser->cursor, 'b', MOST_IDS);
        terminator->edges[index].args = parse_args(parser);
        cursor_accept(&parser->cursor, ",");
    }
}

/* With no `@`, the place is in the text itself. */
static Span parse_span(Parser *parser, Span here) {
    Cursor *cursor = &parser->cursor;
    if (!cursor_accept(cursor, "@")) {
        return here;
    }
    Span span = {.line = cursor_number(cursor, 0, UINT32_MAX), .file = parser->first_source};
    span.column = (uint16_t)(cursor_accept(cursor, ":") ? cursor_number(cursor, 0, UINT16_MAX) : 0);
    span.file += (uint16_t)(cursor_accept(cursor, ":") ? cursor_number(cursor, 0, INT16_MAX) : 0);
    return span;
}

static void expect_end_of_line(Cursor *cursor) {
    if (!cursor_at_end_of_line(cursor)) {
        cursor_fail(cursor, "the end of the line");
    }
}

static Written parse_instruction(Parser *parser, MirBlockId block) {
    Cursor *cursor = &parser->cursor;
    Span here = cursor->span;
    Written written = {NO_ID, {.block = block, .type = mir_type_of(KINDS_ANY)}};
    MirInstruction *instruction = &written.instruction;
    if (cursor_sees_id(cursor, 'v')) {
        written.id = cursor_number(cursor, 'v', parser->ids_left / 2);
        cursor_expect(cursor, "=");
    }
    instruction->opcode = (uint8_t)parse_choice(cursor, mir_opcode_spelling, 0,
                                                MIR_ANY_OPCODE_COUNT, "an instruction");
    parse_payload(parser, instruction);
    IdList operands = parse_values(parser);
    instruction->operands = operands.items;
    instruction->operand_count = operands.count;
    if (mir_is_terminator(instruction)) {
        parse_exits(parser, instruction);
    }
    if (cursor_accept(cursor, "depth")) {
        instruction->inlined_depth = (uint16_t)cursor_number(cursor, 0, 2 * LIMIT_CALL_DEPTH);
    }
    if (cursor_accept(cursor, ":")) {
        instruction->type = parse_type(parser);
    } else if (instruction->opcode == MIR_CONST) {
        instruction->type = mir_constant_type(instruction->constant);
    }
    instruction->span = parse_span(parser, here);
    expect_end_of_line(cursor);
    return written;
}

static void make_room(Parser *parser, MirBuilder *builder) {
    for (uint32_t index = 0; index < parser->body.count; index++) {
        const Written *written = &parser->body.items[index];
        while (written->id != NO_ID && builder->function->instructions.count <= written->id) {
            mir_new_instruction(builder, (MirInstruction){0});
            parser->ids_left--;
        }
        while (builder->function->blocks.count <= written->instruction.block) {
            mir_add_block(builder);
            parser->ids_left--;
        }
    }
}

static void parse_body(Parser *parser, MirFunction *function) {
    Cursor *cursor = &parser->cursor;
    MirBlockId block = 0;
    parser->body.count = 0;
    while (cursor_next_line(cursor) &&
           !text_starts_with(text_slice(cursor->line, cursor->offset, cursor->line.length),
                             TEXT("}"))) {
        if (cursor_sees_id(cursor, 'b')) {
            block = cursor_number(cursor, 'b', parser->ids_left / 4);
            cursor_expect(cursor, ":");
        }
        if (!cursor_at_end_of_line(cursor)) {
            VECTOR_PUSH(parser->arena, &parser->body, parse_instruction(parser, block));
        }
    }
    cursor_expect(cursor, "}");
    MirBuilder builder = {.module = parser->module, .function = function};
    make_room(parser, &builder);
    for (uint32_t index = 0; index < parser->body.count; index++) {
        Written written = parser->body.items[index];
        MirValueId value =
            written.id == NO_ID ? mir_new_instruction(&builder, written.instruction) : written.id;
        *mir_instruction(function, value) = written.instruction;
        builder.block = written.instruction.block;
        mir_append(&builder, value);
    }
}

static void parse_function(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    Span here = cursor->span;
    MirFunctionId id = parse_reference(parser, &parser->functions);
    if (cursor->failed) {
        return;
    }
    MirFunction *function = parser->module->functions.items[id];
    cursor_expect(cursor, "(");
    function->parameter_count = cursor_number(cursor, 0, MOST_IDS);
    cursor_expect(cursor, ")");
    function->counts_depth = !cursor_accept(cursor, "uncounted");
    function->span = parse_span(parser, here);
    cursor_expect(cursor, "{");
    expect_end_of_line(cursor);
    parse_body(parser, function);
}

static void parse_method(Parser *parser, MirBoxId box) {
    MirMethod method = {.name = cursor_name(&parser->cursor)};
    method.function = parse_reference(parser, &parser->functions);
    if (mir_find_method(parser->module, box, method.name) != NO_ID) {
        cursor_fail(&parser->cursor, "a method that the box does not yet have");
    }
    VECTOR_PUSH(parser->arena, &parser->module->boxes.items[box].methods, method);
}

static Source parse_source(Cursor *cursor) {
    Source source = {.path = cursor_name(cursor)->text, .text = TEXT("")};
    source.line_count = cursor_number(cursor, 0, UINT32_MAX);
    return source;
}

static void parse_items(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    MirBoxId box = NO_ID;
    while (cursor_next_line(cursor)) {
        if (cursor_accept(cursor, "function")) {
            parse_function(parser);
        } else if (cursor_accept(cursor, "box")) {
            box = parse_reference(parser, &parser->boxes);
            cursor_accept(cursor, "static");
        } else if (box != NO_ID && cursor_accept(cursor, "method")) {
            parse_method(parser, box);
        } else if (cursor_accept(cursor, "start")) {
            parser->module->start = parse_reference(parser, &parser->functions);
        } else if (cursor_accept(cursor, "source")) {
            parse_source(cursor);
        } else {
            cursor_fail(cursor, "`source`, `start`, `box` or `function`");
        }
        expect_end_of_line(cursor);
    }
}

static void declare_items(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    MirModule *module = parser->module;
    while (cursor_next_line(cursor)) {
        if (cursor_accept(cursor, "function")) {
            const Symbol *name =
                parse_declaration(parser, &parser->functions, module->functions.count);
            mir_add_function(module, name, 0, true, cursor->span);
        } else if (cursor_accept(cursor, "box")) {
            MirBox box = {.name = parse_declaration(parser, &parser->boxes, module->boxes.count)};
            box.is_static = cursor_accept(cursor, "static");
            VECTOR_PUSH(parser->arena, &module->boxes, box);
        } else if (cursor_accept(cursor, "source") && cursor->span.file < INT16_MAX) {
            /* They go before the text itself, so that spans read back as they were written. */
            Source source = parse_source(cursor);
            if (!cursor->failed) {
                VECTOR_INSERT(parser->arena, &cursor->compilation->sources, cursor->span.file++,
                              source);
            }
        }
    }
}

MirModule *mir_parse_text(Compilation *compilation, Text path, Text bytes) {
    uint32_t file = compilation_add_source(compilation, path, bytes);
    if (file == NO_ID) {
        return NULL;
    }
    Cursor start = {.compilation = compilation,
                    .unread = compilation->sources.items[file].text,
                    .span = {.file = (uint16_t)file}};
    Parser parser = {.cursor = start,
                     .module = mir_new_module(compilation),
                     .arena = &compilation->arena,
                     .first_source = (uint16_t)file,
                     .ids_left = MOST_IDS};
    declare_items(&parser);
    start.failed = parser.cursor.failed;
    start.span.file = parser.cursor.span.file;
    parser.cursor = start;
    parse_items(&parser);
    if (parser.module->functions.count == 0) {
        cursor_fail(&parser.cursor, "a function");
    }
    return parser.cursor.failed ? NULL : parser.module;
}

MirModule *mir_read_text(Compilation *compilation, Text path, Text bytes) {
    MirModule *module = mir_parse_text(compilation, path, bytes);
    if (!module || !mir_verify_imported(module)) {
        return NULL;
    }
    mir_rewrite_legacy(module);
    if (!mir_verify(module)) {
        return NULL;
    }
    mir_recheck_types(module);
    mir_add_collector_instructions(module); /* for the stores whose values' types were widened */
    return mir_verify(module) ? module : NULL;
}
