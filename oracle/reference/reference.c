/* A whole run: the static boxes, then the entry. */
#include "oracle/reference/interpreter.h"
#include "oracle/stack.h"

static Callee own_main(const Interpreter *self, const Box *box, const Symbol *main_name) {
    return box ? find_own_member(self, box, NODE_METHOD, main_name->id) : (Callee){0};
}

static Callee find_entry(const Interpreter *self, const Node *program, const Symbol *box_name,
                         const Symbol *main_name) {
    Callee script = {program, NULL};
    Callee entry = own_main(self, self->names[box_name->id].box, main_name);
    if (entry.node) {
        return entry;
    }
    for (uint32_t index = 0; index < program->children.count; index++) {
        if (node_is_statement(node_child(program, index))) {
            return script;
        }
    }
    if (self->names[main_name->id].function) {
        return (Callee){self->names[main_name->id].function, NULL};
    }
    uint32_t candidates = 0;
    for (uint32_t index = 0; index < self->boxes.count; index++) {
        Callee method = own_main(self, self->boxes.items[index], main_name);
        if (is_static(method.box)) {
            entry = method;
            candidates++;
        }
    }
    return candidates == 1 ? entry : script;
}

static bool set_up_static_boxes(Interpreter *self) {
    for (uint32_t index = 0; index < self->boxes.count; index++) {
        Box *box = self->boxes.items[index];
        if (is_static(box)) {
            box->instance_slot = self->stack.count;
            push(self, runtime_new_instance(self->runtime, box->box_class));
        }
    }
    for (uint32_t index = 0; index < self->boxes.count; index++) {
        Box *box = self->boxes.items[index];
        if (is_static(box) && !initialise_instance(self, box->node, box, box->instance_slot)) {
            return false;
        }
    }
    return true;
}

static bool push_entry_receiver(Interpreter *self, Box *box) {
    if (!box || is_static(box)) {
        return push(self, box ? *value_at(self, box->instance_slot) : value_null());
    }
    return push(self, runtime_new_instance(self->runtime, box->box_class)) &&
           initialise_instance(self, box->node, box, self->stack.count - 1);
}

static void push_program_arguments(Interpreter *self, TextList arguments) {
    uint32_t slot = self->stack.count;
    for (uint32_t index = 0; index < arguments.count; index++) {
        push(self, runtime_new_string(self->runtime, arguments.items[index]));
    }
    collapse(self, slot, runtime_new_array(self->runtime, value_at(self, slot), arguments.count));
}

static void run_entry(Interpreter *self, Callee entry, TextList arguments) {
    uint32_t slot = self->stack.count;
    if (!push_entry_receiver(self, entry.box)) {
        return;
    }
    uint32_t end = entry.node->kind == NODE_PROGRAM ? 0 : entry.node->children.count;
    for (uint32_t index = 1; index < end; index++) {
        if (text_is(node_child(entry.node, index)->name->text, "args")) {
            push_program_arguments(self, arguments);
        } else {
            push(self, value_null());
        }
    }
    if (call_entry(self, entry, slot)) {
        self->status = value_exit_status(*top(self));
    }
}

/* The last quarter is room for the deepest tree that one routine can be. */
static uintptr_t c_stack_floor(void) {
    return (uintptr_t)__builtin_frame_address(0) - stack_room() / 4 * 3;
}

RunResult reference_run(Runtime *runtime, Compilation *compilation, const Node *program,
                        const RunRequest *request) {
    ArenaMark mark = arena_mark(&compilation->scratch);
    runtime_begin(runtime, compilation, request, false);
    Interpreter interpreter = {
        .runtime = runtime, .compilation = compilation, .c_stack_floor = c_stack_floor()};
    Interpreter *self = &interpreter;
    const Symbol *box_name = symbol_of(self, "Main");
    const Symbol *main_name = symbol_of(self, "main");
    self->names = ARENA_ARRAY(&compilation->scratch, NameMeaning, compilation->symbols.count);
    collect_declarations(self, program);
    self->console = runtime_define_box(runtime, symbol_of(self, "ConsoleBox"), self->boxes.count);
    push(self, runtime_new_map(runtime));

    if (set_up_static_boxes(self)) {
        run_entry(self, find_entry(self, program, box_name, main_name), request->arguments);
    }
    RunResult result = runtime_result(runtime);
    result.steps += self->unpaid_steps;
    result.status = self->status;
    result.span = self->stopped_at;
    if (self->c_stack_spent) {
        result.message =
            TEXT("its calls and expressions nest deeper than the stack of `ref` holds");
    }
    result.ran_nothing = !self->ran_something;
    arena_rewind(&compilation->scratch, mark);
    return result;
}
