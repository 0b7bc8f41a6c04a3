/* The back half of a UASM lane: emit text, assemble it, patch the heap and emulate. */
#pragma once

#include "compiler/mir/mir.h"

/* Holds what a worker reuses between programs, such as the assembled support library. */
typedef struct UasmEngine UasmEngine;

UasmEngine *uasm_engine_create(void);
void uasm_engine_destroy(UasmEngine *engine);

typedef enum {
    UASM_LINKED,    /* the program's text, linked to the library that the engine assembled once */
    UASM_FULL_TEXT, /* exactly what `emit` writes, the manifest's JSON included */
} UasmRoute;

/* Takes verified MIR and leaves it unchanged. A step is a Udon instruction. A refusal, an assembly
 * error, a patch error and a patch that differs from its Const (rule M10) end as RUN_NOT_BUILT. */
RunResult uasm_engine_run(UasmEngine *engine, const MirModule *module, UasmRoute route,
                          const RunRequest *request);

/* What a right program may spend, given what the reference spent on it. */
Budget uasm_budget(uint64_t reference_steps, uint64_t reference_memory);
