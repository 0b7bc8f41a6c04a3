/* A headless Udon VM with Udon's typed heap and .NET's behaviour. It shares no code with the Hako
 * runtime, so that the UASM lanes are an independent witness. */
#pragma once

#include "compiler/support/execution.h"
#include "compiler/udon/program.h"

typedef struct UdonMachine UdonMachine;

UdonMachine *udon_machine_create(void);
void udon_machine_destroy(UdonMachine *machine);

/* Replaces the loaded program with this one, which is already patched and must outlive its runs.
 * Its library is loaded when first seen and then kept, decoded, until a program brings another;
 * so a library must stay unchanged for as long as the machine lives. Each load gives the library's
 * variables their starting values again, in one memcpy. Returns false after a DIAGNOSTIC_ASSEMBLY
 * error that names the externs that the emulator lacks. Messages of later runs go into
 * `compilation` too. */
bool udon_machine_load(UdonMachine *machine, Compilation *compilation, const UdonProgram *program);

/* Where Debug.LogWarning and Debug.LogError go, and each instruction before it runs. Either may be
 * NULL, as both are at first. */
void udon_machine_set_side_outputs(UdonMachine *machine, Output *warnings, Output *trace);

/* Runs the exported label `event`; the heap persists between events. Debug.Log goes to
 * `request->output`, and `request->arguments` is not used. A step is an instruction, and an extern
 * adds steps for the size of what it touches. An event that ends gives RUN_EXITED with status 0;
 * a halt gives RUN_FAULT, whose `fault` is the name of the exception. A machine that did not reach
 * the end of an event stays halted until the next load. */
RunResult udon_machine_run(UdonMachine *machine, Text event, const RunRequest *request);

/* The instructions executed since the load, without the externs' extra steps. */
uint64_t udon_machine_instructions(const UdonMachine *machine);

/* These take exported variables, and return false for any other name. Reading also fails on a value
 * that is no UdonConstant, such as an array; a string is read into the Compilation's arena. */
bool udon_machine_read(UdonMachine *machine, Text name, UdonConstant *value);
/* Writes a SystemStringArray. */
bool udon_machine_write_strings(UdonMachine *machine, Text name, TextList strings);

/* Appends the signature of every extern that the emulator has, one a line, sorted. */
void udon_list_externs(Buffer *out);
