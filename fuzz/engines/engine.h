/* How each fuzzing engine is started, in a folder that is laid out for it. */
#pragma once

#include "fuzz/engines/launch.h"

/* In that folder. The engine writes what it learns below the first. */
#define ENGINE_OUTPUT "out"
#define ENGINE_INPUTS "in"
#define ENGINE_DICTIONARY "dictionary"

typedef struct {
    Text program; /* the engine's target binary */
    Text driver;  /* the program that runs it, if it does not run itself */
    uint32_t seed;
    uint32_t longest_input;
    uint32_t timeout_seconds;
    bool has_dictionary;
} EngineRequest;

typedef struct {
    const char *name;
    const char *driver;     /* looked for on the PATH; or NULL */
    const char *package;    /* Debian's, that holds the driver */
    const char *new_inputs; /* the folder in which it puts what reached new code */
    void (*describe)(Arena *arena, const EngineRequest *request, Launch *launch);
} FuzzEngine;

extern const FuzzEngine libfuzzer_engine, afl_engine;

/* The engine's target binary, in the folder of an instrumented build. */
Text engine_program(Arena *arena, const FuzzEngine *engine, Text home);
