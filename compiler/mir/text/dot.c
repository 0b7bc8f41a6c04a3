/* MIR as a Graphviz graph: a cluster for each function, and a node for each block. */
#include "compiler/mir/text.h"

/* Inside a quoted label; each line is set flush left. */
static void print_label(Text text, Buffer *out) {
    for (size_t index = 0; index < text.length; index++) {
        char byte = text.bytes[index];
        if (byte == '\n') {
            buffer_append_string(out, "\\l");
        } else if (byte == '&') {
            buffer_append_string(out, "&amp;");
        } else {
            buffer_append_repeated(out, '\\', byte == '"' || byte == '\\');
            buffer_append_byte(out, byte);
        }
    }
}

static void print_node(const MirModule *module, MirFunctionId id, MirBlockId block, Buffer *out) {
    const MirFunction *function = module->functions.items[id];
    Buffer text = {0};
    mir_print_block(module, function, block, &text);
    buffer_format(out, "    f%u_b%u [label=\"", id, block);
    print_label(buffer_text(&text), out);
    buffer_append_string(out, "\"];\n");
    buffer_destroy(&text);
    const MirBlock *source = mir_block(function, block);
    for (uint32_t index = 0; index < source->successor_count; index++) {
        const char *arm = index == 0 ? " [label=then]" : " [label=else]";
        buffer_format(out, "    f%u_b%u -> f%u_b%u%s;\n", id, block, id, source->successors[index],
                      source->successor_count == 2 ? arm : "");
    }
}

void mir_print_dot(const MirModule *module, Buffer *out) {
    buffer_append_string(out, "digraph mir {\n  node [shape=box, fontname=monospace];\n");
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        const MirFunction *function = module->functions.items[id];
        buffer_format(out, "  subgraph cluster_%u {\n    label=\"", id);
        print_label(function->name->text, out);
        buffer_append_string(out, "\";\n");
        for (MirBlockId block = 0; block < function->blocks.count; block++) {
            if (mir_block(function, block)->instructions.count > 0) {
                print_node(module, id, block, out);
            }
        }
        buffer_append_string(out, "  }\n");
    }
    buffer_append_string(out, "}\n");
}
