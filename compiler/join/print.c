/* The text of Structured JoinIR. A join point's region is shown in braces, before its Define. */
#include "compiler/join/loop/loop.h"
#include "compiler/join/printer.h"

/* Deeper regions are not indented further, so that the text grows in step with the code. */
enum { DEEPEST_INDENT = 24 };

typedef struct {
    JoinPrinter values;
    Buffer *out;
    const JoinFunction *function;
    uint32_t depth;
    const JoinLoop **loops; /* by join point: the loop that it is the step or the exit of */
} Printer;

const char *join_point_kind_name(JoinPointKind kind) {
#define AS_TEXT(name, text) text,
    static const char *const names[] = {JOIN_POINT_KINDS(AS_TEXT)};
#undef AS_TEXT
    return names[kind];
}

static void indent(const Printer *printer) {
    buffer_append_repeated(
        printer->out, ' ',
        2 * (size_t)(printer->depth < DEEPEST_INDENT ? printer->depth : DEEPEST_INDENT));
}

static void print_point(const Printer *printer, JoinPointId id) {
    buffer_format(printer->out, "%s#%u",
                  join_point_kind_name(printer->function->points.items[id].kind), id);
}

static void print_bindings(const Printer *printer, JoinBindings bindings) {
    buffer_append_byte(printer->out, '(');
    for (uint32_t index = 0; index < bindings.count; index++) {
        buffer_append_string(printer->out, index ? ", " : "");
        buffer_append_string(printer->out,
                             bindings.items[index].variable == NO_ID ? "result " : "");
        join_print_value(&printer->values, bindings.items[index].value);
    }
    buffer_append_byte(printer->out, ')');
}

static void print_test(const Printer *printer, JoinTest test) {
    buffer_append_string(printer->out, test.expected ? " if " : " unless ");
    join_print_value(&printer->values, test.value);
}

static void print_jump(const Printer *printer, const JoinJump *jump) {
    bool is_step = printer->function->points.items[jump->target].kind == POINT_LOOP_STEP;
    buffer_append_string(printer->out, is_step ? "Call " : "Jump ");
    print_point(printer, jump->target);
    print_bindings(printer, jump->arguments);
    if (jump->test.value != NO_ID) {
        print_test(printer, jump->test);
    }
}

static void print_loop_note(const Printer *printer, const JoinLoop *loop, JoinPointId id) {
    if (id == loop->step) {
        buffer_format(printer->out, "  ; line %u, pattern %d, %s", loop->node->span.line,
                      (int)loop->pattern, loop_shape_name(loop->scan.shape));
        return;
    }
    for (uint32_t index = 0; index < loop->exit_bindings.count; index++) {
        ExitBinding binding = loop->exit_bindings.items[index];
        buffer_format(printer->out, "%s%s = ", index ? ", " : "  ; exit bindings: ",
                      binding.carrier_name->text.bytes);
        join_print_value(&printer->values, binding.exit_value);
    }
}

static void print_define(const Printer *printer, JoinPointId id) {
    const JoinPoint *point = &printer->function->points.items[id];
    buffer_append_string(printer->out, point->kind == POINT_LOOP_STEP ? "" : "} ");
    print_point(printer, id);
    print_bindings(printer, point->parameters);
    buffer_append_byte(printer->out, ':');
    if (printer->loops[id]) {
        print_loop_note(printer, printer->loops[id], id);
    }
}

static void print_if_merge(const Printer *printer, const JoinInstruction *instruction) {
    const JoinIfMerge *if_merge = &instruction->if_merge;
    buffer_append_string(printer->out,
                         instruction->opcode == JOIN_IF_MERGE ? "IfMerge" : "NestedIfMerge");
    for (uint32_t index = 0; index < if_merge->tests.count; index++) {
        print_test(printer, if_merge->tests.items[index]);
    }
    for (uint32_t index = 0; index < if_merge->merges.count; index++) {
        JoinMerge merge = if_merge->merges.items[index];
        buffer_append_string(printer->out, index ? ", " : ": ");
        join_print_value(&printer->values, merge.result);
        buffer_append_string(printer->out, " = ");
        join_print_values(&printer->values, (JoinValueId[]){merge.then_value, merge.else_value}, 2);
    }
}

static void print_instruction(const Printer *printer, const JoinInstruction *instruction) {
    indent(printer);
    switch (instruction->opcode) {
    case JOIN_COMPUTE:
        join_print_operation(&printer->values, &instruction->operation);
        break;
    case JOIN_JUMP:
        print_jump(printer, &instruction->jump);
        break;
    case JOIN_RET:
        buffer_append_string(printer->out, "Ret ");
        join_print_value(&printer->values, instruction->returned);
        break;
    case JOIN_DEFINE:
        print_define(printer, instruction->defined);
        break;
    case JOIN_IF_MERGE:
    case JOIN_NESTED_IF_MERGE:
        print_if_merge(printer, instruction);
        break;
    case JOIN_CONDITIONAL_METHOD_CALL:
        buffer_append_string(printer->out, "ConditionalMethodCall");
        print_test(printer, instruction->conditional.test);
        buffer_append_string(printer->out, ": ");
        join_print_operation(&printer->values, instruction->conditional.call);
        break;
    }
    buffer_append_byte(printer->out, '\n');
}

/* By instruction: the continuations whose regions start there, innermost first. */
static IdList *find_region_starts(Arena *scratch, const JoinFunction *function) {
    IdList *starts = ARENA_ARRAY(scratch, IdList, function->instructions.count);
    for (JoinPointId id = 0; id < function->points.count; id++) {
        if (function->points.items[id].kind != POINT_LOOP_STEP) {
            VECTOR_PUSH(scratch, &starts[function->points.items[id].region_start], id);
        }
    }
    return starts;
}

static void print_body(Printer *printer, Arena *scratch) {
    const JoinFunction *function = printer->function;
    IdList *starts = find_region_starts(scratch, function);
    for (uint32_t index = 0; index < function->instructions.count; index++) {
        for (; starts[index].count > 0; printer->depth++) {
            indent(printer);
            buffer_append_string(printer->out, "join ");
            print_point(printer, VECTOR_POP(&starts[index]));
            buffer_append_string(printer->out, " {\n");
        }
        const JoinInstruction *instruction = &function->instructions.items[index];
        printer->depth -= instruction->opcode == JOIN_DEFINE &&
                          function->points.items[instruction->defined].kind != POINT_LOOP_STEP;
        print_instruction(printer, instruction);
    }
}

static void print_function(const JoinModule *module, uint32_t id, Buffer *out) {
    Arena scratch = {0}; /* `out` may be growing in the compilation's */
    const JoinSignature *signature = &module->interface.signatures.items[id];
    const JoinFunction *function = module->functions.items[id];
    Printer printer = {{out, &module->interface, function->values.items}, out, function, 1};
    printer.loops = ARENA_ARRAY(&scratch, const JoinLoop *, function->points.count);
    for (uint32_t index = 0; index < function->loops.count; index++) {
        const JoinLoop *loop = function->loops.items[index];
        printer.loops[loop->step] = loop;
        if (loop->exit != NO_ID) {
            printer.loops[loop->exit] = loop;
        }
    }
    buffer_format(out, "%sfunction %s(", id ? "\n" : "", signature->name->text.bytes);
    for (JoinValueId parameter = 0; parameter < signature->parameter_count; parameter++) {
        buffer_append_string(out, parameter ? ", " : "");
        join_print_value(&printer.values, parameter);
    }
    buffer_append_string(out, ") {\n");
    print_body(&printer, &scratch);
    buffer_append_string(out, "}\n");
    arena_destroy(&scratch);
}

void join_print(const JoinModule *module, Buffer *out) {
    join_print_boxes(&module->interface, out);
    for (uint32_t id = 0; id < module->functions.count; id++) {
        print_function(module, id, out);
    }
}
