/* The text of Normalized JoinIR. */
#include "compiler/join/printer.h"
#include "compiler/normal/normalized.h"

static void print_transfer(const JoinPrinter *printer, const JpFamily *family,
                           const JpTransfer *transfer) {
    buffer_format(printer->out, "%s#%u", family->functions[transfer->target].role,
                  transfer->target);
    join_print_values(printer, transfer->env.items, transfer->env.count);
}

static void print_instruction(const JoinPrinter *printer, const JpFamily *family,
                              const JpInstruction *instruction) {
    static const char *const names[] = {"Let", "TailCallFn", "TailCallKont", "If"};
    buffer_format(printer->out, "    %s ", names[instruction->opcode]);
    if (instruction->opcode == JP_LET) {
        join_print_operation(printer, instruction->let);
    } else if (instruction->opcode == JP_IF) {
        join_print_value(printer, instruction->condition);
        buffer_append_string(printer->out, " then ");
        print_transfer(printer, family, &instruction->transfers[0]);
        buffer_append_string(printer->out, " else ");
        print_transfer(printer, family, &instruction->transfers[1]);
    } else {
        print_transfer(printer, family, instruction->transfers);
    }
    buffer_append_byte(printer->out, '\n');
}

static void print_function(const JoinPrinter *printer, const JpFamily *family, JpFunctionId id) {
    const JpFunction *function = &family->functions[id];
    const EnvLayout *layout = &function->env_layout;
    buffer_format(printer->out, "  %s %s#%u EnvLayout", function->is_kont ? "kont" : "fn",
                  function->role, id);
    join_print_values(printer, layout->fields.items, layout->fields.count);
    buffer_append_string(printer->out,
                         layout->layout == LAYOUT_RESULT_PLUS_CARRIERS ? " result first\n" : "\n");
    for (uint32_t index = 0; index < function->length; index++) {
        print_instruction(printer, family, &function->body[index]);
    }
}

void normal_print(const NormalModule *module, Buffer *out) {
    const JoinInterface *interface = module->interface;
    join_print_boxes(interface, out);
    for (uint32_t index = 0; index < interface->signatures.count; index++) {
        const JpFamily *family = &module->families[index];
        JoinPrinter printer = {out, interface, family->values};
        buffer_format(out, "%sfunction %s {\n", index ? "\n" : "",
                      interface->signatures.items[index].name->text.bytes);
        for (JpFunctionId id = JP_ENTRY; id < family->function_count; id++) {
            print_function(&printer, family, id);
        }
        buffer_append_string(out, "}\n");
    }
}
