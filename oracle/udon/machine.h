/* The inside of the emulator. step.c defines each instruction; decode.c and dispatch.c run the
 * common cases faster, and hand everything else, every fault included, back to step.c. */
#pragma once

#include "oracle/udon/emulator.h"
#include "oracle/udon/externs/table.h"

typedef struct Operation Operation;

/* The code of the program or of its library, decoded as it is first reached. */
typedef struct {
    const UdonProgram *program; /* NULL if there is no library */
    Arena arena;                /* operations and constant strings */
    Operation **operation_at;   /* for each word */
    uint32_t first_address;
    uint32_t end_address;
} CodeUnit;

struct UdonMachine {
    NetRuntime runtime;
    NetExternCache externs;
    IdList extern_codes; /* the OperationCode of each extern, by its id */
    Compilation *compilation;
    CodeUnit library;
    CodeUnit main;
    const NetValue *library_heap; /* the starting values of its slots */
    NetValue *heap;
    uint32_t slot_count;
    IdList stack;
    Arena decoding;             /* emptied after each run of operations */
    uint32_t address;           /* of the instruction that may fault */
    const NetExtern *calling;   /* or NULL */
    const uint32_t *call_slots; /* its operands */
    uint32_t nested_events;
    uint64_t instructions;
    Output *trace;
    bool gc_stress;
    bool halted;
};

static inline CodeUnit *unit_at(UdonMachine *machine, uint32_t address) {
    return address < machine->main.first_address ? &machine->library : &machine->main;
}

static inline uint32_t word_index(const CodeUnit *unit, uint32_t address) {
    return (address - unit->first_address) / 4;
}

/* Whether an event that arrives at `address` is over. Faults if no instruction can be there. */
bool machine_ends_at(UdonMachine *machine, uint32_t address);
/* Executes one instruction, and returns the address of the next. */
uint32_t machine_step(UdonMachine *machine, uint32_t address);
/* Reads the operands from `slots`, calls, and writes the results. */
void machine_call(UdonMachine *machine, const NetExtern *target, const uint32_t *slots);
/* Runs from `address` to the end of the event. */
void machine_dispatch(UdonMachine *machine, uint32_t address);

/* Appends the address, line and text of an instruction. */
void machine_describe_instruction(UdonMachine *machine, uint32_t address, Buffer *out);
/* Says where the last fault happened, why, and on what operands. */
Text machine_describe_fault(UdonMachine *machine);
