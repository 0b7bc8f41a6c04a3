/* The generic operations on values, and the heap that holds them. The reference interpreter, the
 * constant folder and the VM's slow paths all call these.
 *
 * Objects never move, and only runtime_collect frees them, so an operation needs no roots. An
 * operation that returns false has stopped the run, and runtime_result says why. */
#pragma once

#include "compiler/runtime/value.h"
#include "compiler/support/execution.h"
#include "compiler/support/operator.h"

typedef struct Runtime Runtime;
typedef struct BoxClass BoxClass;

Runtime *runtime_create(void);
void runtime_destroy(Runtime *runtime);

/* Starts a run on an empty heap. It is cheap: a worker calls it several times a program. Without
 * `generational` every collection is full, and stores need no barrier. */
void runtime_begin(Runtime *runtime, Compilation *compilation, const RunRequest *request,
                   bool generational);

/* The ending so far (RUN_EXITED if nothing stopped the run), with the steps and memory spent. The
 * caller fills in the status and the span. */
RunResult runtime_result(const Runtime *runtime);

/* These stop the run and return false. */
PRINTF_LIKE(3, 4) bool runtime_raise(Runtime *runtime, ErrorKind kind, const char *format, ...);
bool runtime_stop(Runtime *runtime, RunEnding ending);

/* Spends steps. Operations charge for themselves, by the bytes and elements that they touch. */
bool runtime_charge(Runtime *runtime, uint64_t steps);

bool runtime_wants_collection(const Runtime *runtime);
/* Frees what `roots` do not reach. False when what lives is over the memory budget. */
bool runtime_collect(Runtime *runtime, const Value *roots, size_t root_count);

/* These values last until the next runtime_begin, and need no root. */
Value runtime_literal(Runtime *runtime, const Symbol *text);
BoxClass *runtime_define_box(Runtime *runtime, const Symbol *name, uint32_t id);

Value runtime_new_string(Runtime *runtime, Text text);
Value runtime_new_array(Runtime *runtime, const Value *elements, size_t count);
Value runtime_new_map(Runtime *runtime);
Value runtime_new_instance(Runtime *runtime, BoxClass *box);
Value runtime_new_future(Runtime *runtime, Value ready);

/* Valid until the next collection. */
Text runtime_string_text(Value string);
/* The `id` that the instance's box was defined with. */
uint32_t runtime_box_id(Value instance);

bool runtime_binary(Runtime *runtime, Operator operation, Value left, Value right, Value *result);
bool runtime_negate(Runtime *runtime, Value operand, Value *result);
bool runtime_complement(Runtime *runtime, Value operand, Value *result);
bool runtime_condition(Runtime *runtime, Value condition, bool *truth);
bool runtime_await(Runtime *runtime, Value future, Value *result);
/* The text of any value, null included, as a String. */
bool runtime_text(Runtime *runtime, Value value, Value *result);
bool runtime_print(Runtime *runtime, Value value);
/* How many texts the run made that are our own choice, and not upstream's: of an instance, of an
 * Array inside itself, or of a null that is not printed alone. */
uint32_t runtime_own_texts(const Runtime *runtime);

/* On an instance or a Map. */
bool runtime_get_field(Runtime *runtime, Value object, const Symbol *name, Value *result);
bool runtime_set_field(Runtime *runtime, Value object, const Symbol *name, Value value);
/* Whether the field was ever stored, even as null. */
bool runtime_has_field(Runtime *runtime, Value instance, const Symbol *name);
bool runtime_get_index(Runtime *runtime, Value object, Value index, Value *result);
bool runtime_set_index(Runtime *runtime, Value object, Value index, Value value);

/* Calls a built-in method on any receiver, or raises what the language says. On an instance the
 * caller looks for a user method first. */
bool runtime_call_builtin(Runtime *runtime, Value receiver, const Symbol *name,
                          const Value *arguments, uint32_t argument_count, Value *result);
