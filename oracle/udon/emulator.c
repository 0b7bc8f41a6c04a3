/* Loading programs, running events, and the host's view of the heap. */
#include "oracle/udon/emulator.h"

#include <stdlib.h>

#include "compiler/support/memory.h"
#include "compiler/udon/assembler.h"
#include "compiler/udon/patch.h"
#include "oracle/udon/machine.h"
#include "oracle/udon/net/text.h"

UdonMachine *udon_machine_create(void) {
    return memory_allocate(sizeof(UdonMachine));
}

void udon_machine_destroy(UdonMachine *machine) {
    net_runtime_destroy(&machine->runtime);
    arena_destroy(&machine->externs.arena);
    arena_destroy(&machine->library.arena);
    arena_destroy(&machine->main.arena);
    arena_destroy(&machine->decoding);
    free(machine);
}

void udon_machine_set_side_outputs(UdonMachine *machine, Output *warnings, Output *trace) {
    machine->runtime.warnings = warnings;
    machine->trace = trace;
}

uint64_t udon_machine_instructions(const UdonMachine *machine) {
    return machine->instructions;
}

/* False if the constant needs a type that the emulator lacks. */
static bool value_of_constant(Arena *arena, const UdonConstant *constant, NetValue *value) {
    if (constant->type <= UDON_CONSTANT_F64) {
        NetType type = NET_BOOLEAN + constant->type;
        *value = type == NET_SINGLE ? net_real(type, constant->real)
                                    : net_integer(type, constant->integer);
        return true;
    }
    if (constant->type == UDON_CONSTANT_STRING) {
        *value = net_constant_string(arena, constant->text);
        return true;
    }
    NetType type = constant->text.length ? net_type_named(constant->text, NET_UDON_NAME) : NET_NULL;
    switch (constant->type) {
    case UDON_CONSTANT_TYPE:
        *value = net_integer(NET_TYPE, type);
        return type != NET_NULL;
    case UDON_CONSTANT_ENUM:
        *value = net_integer(type, constant->integer);
        return net_is_enum(type);
    case UDON_CONSTANT_THIS:
        *value =
            net_integer(type == NET_GAME_OBJECT || type == NET_TRANSFORM ? type : NET_BEHAVIOUR, 0);
        return true;
    default:
        *value = net_default(type);
        return true;
    }
}

typedef struct {
    UdonMachine *machine;
    Buffer missing; /* a line for each extern that the emulator lacks */
    uint32_t first_missing_line;
} Loader;

/* Whether `value` was set. A name that the program can see stays a string until it is called. */
static bool load_extern(Loader *loader, const UdonVariable *variable, NetValue *value) {
    if (variable->value.type != UDON_CONSTANT_STRING) {
        return false;
    }
    const NetExtern *found = net_find_extern(&loader->machine->externs, variable->value.text);
    if (!found) {
        loader->first_missing_line =
            loader->missing.length ? loader->first_missing_line : variable->line;
        buffer_format(&loader->missing, "\n  %.*s", TEXT_ARGUMENTS(variable->value.text));
    }
    if (!found || variable->pushed || variable->exported) {
        return false;
    }
    *value = (NetValue){.delegate = found, NET_DELEGATE};
    return true;
}

/* Starts `unit` afresh, and returns a heap in which the program's own slots are set, or NULL. */
static NetValue *load_unit(UdonMachine *machine, CodeUnit *unit, const UdonProgram *program) {
    Loader loader = {machine, {.arena = &machine->compilation->arena}};
    arena_reset(&unit->arena);
    unit->program = NULL;
    NetValue *heap = arena_take(&unit->arena, udon_end_slot(program) * sizeof *heap);
    if (program->first_slot) {
        memcpy(heap, machine->library_heap, program->first_slot * sizeof *heap);
    }
    for (uint32_t index = 0; index < program->library_externs.count; index++) {
        uint32_t slot = program->library_externs.items[index];
        if (heap[slot].type != NET_DELEGATE) {
            load_extern(&loader, udon_variable(program, slot), &heap[slot]);
        }
    }
    for (uint32_t index = 0; index < program->variables.count; index++) {
        const UdonVariable *variable = &program->variables.items[index];
        NetValue *value = &heap[program->first_slot + index];
        if (!(variable->names_extern && load_extern(&loader, variable, value)) &&
            !value_of_constant(&unit->arena, &variable->value, value)) {
            udon_report(machine->compilation, program, DIAGNOSTIC_PATCH, variable->line,
                        "cannot patch `%s`: the emulator has no such %s as %.*s",
                        variable->name->text.bytes, heap_patch_type_name(variable->value.type),
                        TEXT_ARGUMENTS(variable->value.text));
            return NULL;
        }
    }
    if (loader.missing.length) {
        udon_report(machine->compilation, program, DIAGNOSTIC_ASSEMBLY, loader.first_missing_line,
                    "the emulator lacks these externs:%s", buffer_text(&loader.missing).bytes);
        return NULL;
    }
    unit->program = program;
    unit->first_address = program->first_address;
    unit->end_address = udon_end_address(program);
    unit->operation_at = ARENA_ARRAY(&unit->arena, Operation *, program->word_count);
    return heap;
}

bool udon_machine_load(UdonMachine *machine, Compilation *compilation, const UdonProgram *program) {
    net_forget_objects(&machine->runtime);
    machine->compilation = compilation;
    machine->halted = true;
    machine->main.program = NULL;
    if (program->library && program->library != machine->library.program) {
        machine->library_heap = load_unit(machine, &machine->library, program->library);
        if (!machine->library_heap) {
            return false;
        }
    }
    machine->heap = load_unit(machine, &machine->main, program);
    machine->slot_count = udon_end_slot(program);
    machine->stack = (IdList){0};
    VECTOR_RESERVE(&machine->main.arena, &machine->stack, 64);
    machine->instructions = 0;
    machine->halted = !machine->heap;
    return !machine->halted;
}

/* NO_ID unless the label is exported. */
static uint32_t event_address(const UdonMachine *machine, Text event) {
    const UdonLabel *label = udon_find_label(machine->main.program, event);
    return label && label->exported ? label->address : NO_ID;
}

void udon_send_event(UdonMachine *machine, Text event) {
    enum { MOST_NESTED_EVENTS = 1000 };
    if (++machine->nested_events > MOST_NESTED_EVENTS) {
        net_throw(&machine->runtime, "StackOverflowException", "events are nested over %d deep",
                  MOST_NESTED_EVENTS);
    }
    machine->calling = NULL;
    machine_dispatch(machine, event_address(machine, event));
    machine->nested_events--;
}

static RunEnding run_protected(UdonMachine *machine, Text event) {
    jmp_buf stop;
    machine->runtime.stop = &stop;
    machine->runtime.ending = RUN_EXITED;
    if (setjmp(stop) == 0) {
        udon_send_event(machine, event);
    }
    machine->runtime.stop = NULL;
    /* Fuel is not tested at every instruction, but the ending is as if it were. */
    return machine->runtime.fuel < 0 ? RUN_OUT_OF_STEPS : machine->runtime.ending;
}

RunResult udon_machine_run(UdonMachine *machine, Text event, const RunRequest *request) {
    NetRuntime *runtime = &machine->runtime;
    if (machine->halted) {
        return (RunResult){RUN_FAULT, .message = TEXT("the behaviour is halted"),
                           .fault = "Halted"};
    }
    if (event_address(machine, event) == NO_ID) {
        return (RunResult){RUN_FAULT, .fault = "UnknownEvent",
                           .message = text_format(&machine->compilation->arena,
                                                  "the program exports no event `%.*s`",
                                                  TEXT_ARGUMENTS(event))};
    }
    /* Half, so that the dispatcher can add to it. */
    uint64_t steps = request->budget.steps < UNLIMITED / 2 ? request->budget.steps : UNLIMITED / 2;
    runtime->fuel = (int64_t)steps;
    runtime->extra_steps = 0;
    runtime->memory_limit = request->budget.memory;
    runtime->log = request->output;
    runtime->scratch.length = 0;
    machine->gc_stress = request->gc_stress;
    machine->nested_events = 0;
    RunResult result = {run_protected(machine, event)};
    uint64_t spent = steps - (uint64_t)runtime->fuel;
    machine->instructions += spent - runtime->extra_steps;
    machine->halted = result.ending != RUN_EXITED;
    result.steps = spent < steps ? spent : steps;
    result.peak_memory = runtime->live_peak ? runtime->live_peak : runtime->bytes;
    if (result.ending == RUN_FAULT) {
        result.fault = runtime->exception;
        result.message = machine_describe_fault(machine);
    }
    return result;
}

static NetValue *exported_slot(UdonMachine *machine, Text name) {
    uint32_t slot = udon_find_slot(machine->main.program, name);
    return slot != NO_ID && udon_variable(machine->main.program, slot)->exported
               ? &machine->heap[slot]
               : NULL;
}

bool udon_machine_read(UdonMachine *machine, Text name, UdonConstant *value) {
    const NetValue *slot = exported_slot(machine, name);
    if (!slot || (slot->type > NET_DOUBLE && slot->type != NET_STRING)) {
        return false;
    }
    if (slot->type == NET_STRING) {
        Text text = net_to_utf8(&machine->runtime, net_text(*slot));
        *value = (UdonConstant){UDON_CONSTANT_STRING,
                                .text = text_copy(&machine->compilation->arena, text)};
    } else {
        *value = (UdonConstant){slot->type ? slot->type - NET_BOOLEAN : UDON_CONSTANT_NULL,
                                .integer = slot->integer};
    }
    return true;
}

bool udon_machine_write_strings(UdonMachine *machine, Text name, TextList strings) {
    NetValue *slot = exported_slot(machine, name);
    if (!slot) {
        return false;
    }
    /* No event is running, so no budget applies. */
    machine->runtime.fuel = UNLIMITED;
    machine->runtime.memory_limit = UNLIMITED;
    NetObject *array = net_new_values(&machine->runtime, strings.count, NET_NOTHING);
    for (uint32_t index = 0; index < strings.count; index++) {
        array->items[index] = net_constant_string(&machine->main.arena, strings.items[index]);
    }
    *slot = net_reference(NET_ARRAY_OF + NET_STRING, array);
    return true;
}
