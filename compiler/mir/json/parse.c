/* Checks the form of the JSON, and brings the several ways of writing a call down to three. */
#include "compiler/mir/json/classical.h"

typedef struct {
    ClassicalFile *file;
    /* The place being read; NO_ID where it does not go that deep. */
    uint32_t function;
    uint32_t block;
    uint32_t instruction;
    const char *inside; /* a path within the instruction */
} Parser;

bool classical_malformed(const ClassicalFile *file, const char *path, const char *key,
                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text cause = text_format_list(file->arena, format, arguments);
    va_end(arguments);
    return report_error(file->compilation, DIAGNOSTIC_INPUT, (Span){0}, "%s: %s%s%s: %s",
                        file->compilation->sources.items[file->span.file].path.bytes, path,
                        *key ? "." : "", key, cause.bytes);
}

static const char *path_of(const Parser *parser) {
    Buffer path = {.arena = parser->file->arena};
    const char *const lists[] = {"functions", "blocks", "instructions"};
    const uint32_t indexes[] = {parser->function, parser->block, parser->instruction};
    buffer_append_byte(&path, '$');
    for (int depth = 0; depth < 3 && indexes[depth] != NO_ID; depth++) {
        buffer_format(&path, ".%s[%u]", lists[depth], indexes[depth]);
    }
    buffer_append_string(&path, parser->inside);
    return buffer_text(&path).bytes;
}

static bool expected(const Parser *parser, const char *key, const char *what) {
    return classical_malformed(parser->file, path_of(parser), key, "expected %s", what);
}

static bool is_absent(const json_t *json) {
    return !json || json_is_null(json);
}

static bool read_id(const Parser *parser, const json_t *json, const char *key, uint32_t *id) {
    json_int_t number = json_integer_value(json);
    *id = (uint32_t)number;
    return (json_is_integer(json) && number >= 0 && number < NO_ID) ||
           expected(parser, key, "an id: an integer from 0 to 4294967294");
}

static bool push_id(const Parser *parser, const json_t *json, const char *key, IdList *ids) {
    uint32_t id = 0;
    bool read = read_id(parser, json, key, &id);
    VECTOR_PUSH(parser->file->arena, ids, id);
    return read;
}

static bool push_member(const Parser *parser, const json_t *object, const char *key, IdList *ids) {
    return push_id(parser, json_object_get(object, key), key, ids);
}

/* An absent list is empty. */
static bool push_list(const Parser *parser, const json_t *object, const char *key, IdList *ids) {
    const json_t *list = json_object_get(object, key);
    for (size_t index = 0; index < json_array_size(list); index++) {
        if (!push_id(parser, json_array_get(list, index), key, ids)) {
            return false;
        }
    }
    return is_absent(list) || json_is_array(list) || expected(parser, key, "an array of ids");
}

static bool read_text(const Parser *parser, const json_t *object, const char *key, Text *text) {
    *text = json_text(json_object_get(object, key));
    return json_is_string(json_object_get(object, key)) || expected(parser, key, "a string");
}

static bool parse_incoming(const Parser *parser, ClassicalInstruction *phi) {
    const json_t *incoming = json_object_get(phi->json, "incoming");
    for (size_t index = 0; index < json_array_size(incoming); index++) {
        const json_t *pair = json_array_get(incoming, index);
        if (json_array_size(pair) != 2) {
            return expected(parser, "incoming", "pairs of a value and a block");
        }
        if (!push_id(parser, json_array_get(pair, 0), "incoming", &phi->operands) ||
            !push_id(parser, json_array_get(pair, 1), "incoming", &phi->blocks)) {
            return false;
        }
    }
    return json_is_array(incoming) || expected(parser, "incoming", "an array");
}

static bool parse_method_callee(const Parser *parser, const json_t *callee,
                                ClassicalInstruction *call) {
    call->box_name = json_text(json_object_get(callee, "box_name"));
    if (!read_text(parser, callee, json_object_get(callee, "method") ? "method" : "name",
                   &call->text)) {
        return false;
    }
    if (is_absent(json_object_get(callee, "receiver"))) {
        return read_text(parser, callee, "box_name", &call->box_name);
    }
    call->op = CLASSICAL_BOX_CALL;
    return push_member(parser, callee, "receiver", &call->operands);
}

static bool parse_callee(const Parser *parser, const json_t *callee, ClassicalInstruction *call) {
    Text type;
    if (!read_text(parser, callee, "type", &type)) {
        return false;
    }
    if (text_is(type, "Method")) {
        return parse_method_callee(parser, callee, call);
    }
    if (text_is(type, "Value") || text_is(type, "Closure")) {
        return report_error(parser->file->compilation, DIAGNOSTIC_INPUT, parser->file->span,
                            "%s: Hako has no function values", path_of(parser));
    }
    call->op = text_is(type, "Extern")        ? CLASSICAL_EXTERN_CALL
               : text_is(type, "Constructor") ? CLASSICAL_NEW_BOX
                                              : CLASSICAL_CALL;
    if (call->op == CLASSICAL_CALL && !text_is(type, "Global")) {
        return expected(parser, "type", "Global, Extern, Method or Constructor");
    }
    return read_text(parser, callee, json_object_get(callee, "box_type") ? "box_type" : "name",
                     &call->text);
}

static bool parse_call(Parser parser, ClassicalInstruction *call) {
    bool is_nested = call->op == CLASSICAL_MIR_CALL && json_object_get(call->json, "mir_call");
    const json_t *body = is_nested ? json_object_get(call->json, "mir_call") : call->json;
    const json_t *callee = json_object_get(body, "callee");
    call->op = CLASSICAL_CALL;
    if (!is_nested && is_absent(callee)) {
        return read_id(&parser, json_object_get(body, "func"), "func", &call->named_by) &&
               push_list(&parser, body, "args", &call->operands);
    }
    parser.inside = is_nested ? ".mir_call.callee" : ".callee";
    bool parsed = parse_callee(&parser, callee, call);
    parser.inside = is_nested ? ".mir_call" : "";
    return parsed && push_list(&parser, body, "args", &call->operands);
}

static bool parse_particulars(const Parser *parser, ClassicalInstruction *instruction) {
    const json_t *json = instruction->json;
    switch (instruction->op) {
    case CLASSICAL_CONST:
        return json_object_get(json_object_get(json, "value"), "type") ||
               expected(parser, "value", "an object with a type and a value");
    case CLASSICAL_PHI:
        return parse_incoming(parser, instruction);
    case CLASSICAL_CALL:
    case CLASSICAL_MIR_CALL:
        return parse_call(*parser, instruction);
    case CLASSICAL_BRANCH:
        return push_member(parser, json, "then", &instruction->blocks) &&
               push_member(parser, json, "else", &instruction->blocks);
    case CLASSICAL_JUMP:
        return push_member(parser, json, "target", &instruction->blocks);
    case CLASSICAL_RETURN:
        return is_absent(json_object_get(json, "value")) ||
               push_member(parser, json, "value", &instruction->operands);
    default:
        return true;
    }
}

static bool parse_instruction(const Parser *parser, ClassicalInstruction *instruction) {
#define AS_FORM(name, op, result, operands, text) {op, result, operands, text},
    static const struct {
        const char *op;
        ResultUse result;
        const char *operand_keys;
        const char *text_key;
    } forms[] = {CLASSICAL_OPS(AS_FORM)};
    const json_t *json = instruction->json;
    Text name;
    if (!read_text(parser, json, "op", &name)) {
        return false;
    }
    ClassicalOp op = 0;
    while (!text_is(name, forms[op].op)) {
        if (++op == CLASSICAL_OP_COUNT) {
            return classical_malformed(parser->file, path_of(parser), "op",
                                       "unknown operation \"%s\"", name.bytes);
        }
    }
    instruction->op = op;
    const json_t *result = json_object_get(json, "dst");
    bool has_result = forms[op].result == GIVES_RESULT || (forms[op].result && !is_absent(result));
    if ((has_result && !read_id(parser, result, "dst", &instruction->result)) ||
        (forms[op].text_key && !read_text(parser, json, forms[op].text_key, &instruction->text))) {
        return false;
    }
    Text keys = text_of(forms[op].operand_keys);
    for (Text key; text_next_piece(&keys, ' ', &key);) {
        bool is_list = text_is(key, "args") || text_is(key, "values");
        if (!(is_list ? push_list : push_member)(
                parser, json, text_copy(parser->file->arena, key).bytes, &instruction->operands)) {
            return false;
        }
    }
    return parse_particulars(parser, instruction);
}

static bool parse_block(Parser parser, const json_t *json, ClassicalBlock *block) {
    const json_t *instructions = json_object_get(json, "instructions");
    if (!read_id(&parser, json_object_get(json, "id"), "id", &block->number)) {
        return false;
    }
    if (!json_is_array(instructions)) {
        return expected(&parser, "instructions", "an array");
    }
    for (parser.instruction = 0; parser.instruction < json_array_size(instructions);
         parser.instruction++) {
        ClassicalInstruction instruction = {.json =
                                                json_array_get(instructions, parser.instruction),
                                            .result = NO_ID,
                                            .named_by = NO_ID};
        if (!parse_instruction(&parser, &instruction)) {
            return false;
        }
        VECTOR_PUSH(parser.file->arena, &block->instructions, instruction);
    }
    return true;
}

static bool parse_function(Parser parser, ClassicalFunction *function) {
    const json_t *blocks = json_object_get(function->json, "blocks");
    Text name;
    if (!read_text(&parser, function->json, "name", &name) ||
        !push_list(&parser, function->json, "params", &function->parameters)) {
        return false;
    }
    if (classical_find_function(parser.file, name) != NO_ID) {
        return expected(&parser, "name", "a name that no other function has");
    }
    if (json_array_size(blocks) == 0) {
        return expected(&parser, "blocks", "an array of at least one block");
    }
    function->name = intern(parser.file->compilation, name);
    id_map_set(parser.file->arena, &parser.file->function_index, function->name->id,
               parser.function);
    for (parser.block = 0; parser.block < json_array_size(blocks); parser.block++) {
        ClassicalBlock block = {0};
        if (!parse_block(parser, json_array_get(blocks, parser.block), &block)) {
            return false;
        }
        VECTOR_PUSH(parser.file->arena, &function->blocks, block);
    }
    return true;
}

bool classical_parse(ClassicalFile *file) {
    Parser parser = {file, NO_ID, NO_ID, NO_ID, ""};
    const json_t *functions = json_object_get(file->root, "functions");
    const json_t *schema = json_object_get(file->root, "schema_version");
    if (schema && !text_starts_with(json_text(schema), TEXT("1."))) {
        return expected(&parser, "schema_version", "\"1.0\", or no such key for version 0");
    }
    file->extension = json_object_get(file->root, EXTENSION_KEY);
    if (file->extension &&
        json_integer_value(json_object_get(file->extension, "version")) != EXTENSION_VERSION) {
        return expected(&parser, EXTENSION_KEY ".version", "1");
    }
    if (!json_is_array(functions)) {
        return expected(&parser, "functions", "an array");
    }
    for (parser.function = 0; parser.function < json_array_size(functions); parser.function++) {
        ClassicalFunction function = {.json = json_array_get(functions, parser.function)};
        if (!parse_function(parser, &function)) {
            return false;
        }
        VECTOR_PUSH(file->arena, &file->functions, function);
    }
    return true;
}

uint32_t classical_find_function(const ClassicalFile *file, Text name) {
    const Symbol *symbol = symbol_find(&file->compilation->symbols, name);
    return symbol ? id_map_get(&file->function_index, symbol->id) : NO_ID;
}

uint32_t classical_find_method(const ClassicalFile *file, Text box, Text method, uint32_t count) {
    return classical_find_function(file,
                                   text_format(file->arena, "%.*s.%.*s/%u", TEXT_ARGUMENTS(box),
                                               TEXT_ARGUMENTS(method), count));
}
