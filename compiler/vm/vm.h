/* The VM: MIR compiled to a register bytecode, and its interpreter. */
#pragma once

#include "compiler/mir/mir.h"
#include "compiler/runtime/runtime.h"

typedef struct Bytecode Bytecode;

/* Takes verified MIR and leaves it unchanged. NULL after a refusal. */
Bytecode *bytecode_compile(const MirModule *module);
void bytecode_print(const Bytecode *bytecode, Buffer *out);

/* Begins a run on `runtime`. A step is a call, a back edge, or a built-in's charge, so a right
 * program spends no more than a small multiple of the reference's. May be called again. */
RunResult vm_run(Runtime *runtime, Bytecode *bytecode, const RunRequest *request);
