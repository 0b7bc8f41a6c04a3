/* The threaded interpreter. An operation checks its operands' types and does the common case; on
 * anything else it goes to `step`, before it has changed anything, and step.c runs its
 * instructions. So no fault and no unusual case is written twice. */
#include "oracle/udon/net/compare.h"
#include "oracle/udon/operation.h"

/* Labels as values are an extension of GCC and Clang. */
#pragma GCC diagnostic ignored "-Wpedantic"

#define SLOT(index) ((NetValue *)(heap + operation->operands[index]))
#define DISPATCH() goto *handlers[operation->code] /* NOLINT(bugprone-macro-parentheses) */
#define NEXT()                                                                                     \
    operation++;                                                                                   \
    DISPATCH()
#define REQUIRE(condition)                                                                         \
    if (__builtin_expect(!(condition), 0)) {                                                       \
        goto do_STEP;                                                                              \
    }

/* `fuel` is what was left at the start of the current run; `operation` is a jump. */
#define TAKE_JUMP()                                                                                \
    fuel -= operation->ordinal + operation->length;                                                \
    if (__builtin_expect(fuel < 0 || !operation->target, 0)) {                                     \
        goto link;                                                                                 \
    }                                                                                              \
    operation = operation->target;                                                                 \
    fuel += operation->ordinal;                                                                    \
    DISPATCH()

/* The two handlers of an operation that gives a Boolean. */
#define TEST_HANDLERS(code, holds, outcome)                                                        \
    do_##code : {                                                                                  \
        NetValue left = *SLOT(0), right = *SLOT(1);                                                \
        REQUIRE(holds)                                                                             \
        store(SLOT(2), net_boolean(outcome));                                                      \
        NEXT();                                                                                    \
    }                                                                                              \
    do_##code##_THEN_BRANCH : {                                                                    \
        NetValue left = *SLOT(0), right = *SLOT(1);                                                \
        REQUIRE(holds)                                                                             \
        if (outcome) {                                                                             \
            store(SLOT(2), net_boolean(true));                                                     \
            operation += 2;                                                                        \
            DISPATCH();                                                                            \
        }                                                                                          \
        store(SLOT(2), net_boolean(false));                                                        \
        operation++;                                                                               \
        TAKE_JUMP();                                                                               \
    }
#define BOTH_ARE(TYPE) (left.type == NET_##TYPE && right.type == NET_##TYPE)
#define AS_TEST(code, name, TYPE, holds, outcome) TEST_HANDLERS(code, holds, outcome)
#define AS_COMPARISON(code, name, TYPE, field, operator)                                           \
    TEST_HANDLERS(code, BOTH_ARE(TYPE), left.field operator right.field)

#define AS_INTEGER_ARITHMETIC(code, name, TYPE, SECOND_TYPE, holds, result)                        \
    do_##code : {                                                                                  \
        int64_t left = SLOT(0)->integer, right = SLOT(1)->integer;                                 \
        REQUIRE(SLOT(0)->type == NET_##TYPE && SLOT(1)->type == NET_##SECOND_TYPE && (holds))      \
        store(SLOT(2), net_integer(NET_##TYPE, result));                                           \
        NEXT();                                                                                    \
    }
#define AS_REAL_ARITHMETIC(code, name, TYPE, operator)                                             \
    do_##code : {                                                                                  \
        NetValue left = *SLOT(0), right = *SLOT(1);                                                \
        REQUIRE(BOTH_ARE(TYPE))                                                                    \
        store(SLOT(2), net_real(NET_##TYPE, left.real operator right.real));                       \
        NEXT();                                                                                    \
    }
#define AS_UNARY(code, name, TYPE, holds, result)                                                  \
    do_##code : {                                                                                  \
        NetValue value = *SLOT(0);                                                                 \
        REQUIRE(value.type == NET_##TYPE && (holds))                                               \
        store(SLOT(1), result);                                                                    \
        NEXT();                                                                                    \
    }

/* Field by field: one wide load after two narrow stores would stall the processor. */
static inline void store(NetValue *slot, NetValue value) {
    slot->integer = value.integer;
    slot->type = value.type;
}

/* NULL unless the array has exactly `type` and the index is within it. */
static inline NetValue *element(const NetValue *array, NetType type, const NetValue *index) {
    return array->type == type && index->type == NET_INT32 &&
                   (uint64_t)index->integer < (uint64_t)array->object->length
               ? &array->object->items[index->integer]
               : NULL;
}

/* Whether comparing them costs no extra step. */
static inline bool compares_freely(NetValue left, NetValue right) {
    return left.type != right.type || (left.type & NET_PAYLOAD_TYPE) != NET_STRING ||
           left.object->length < NET_BYTES_PER_STEP || left.object->length != right.object->length;
}

static inline bool equals(UdonMachine *machine, NetValue left, NetValue right) {
    return left.type == right.type &&
           (left.integer == right.integer ||
            (left.type > NET_UINT64 && net_equals(&machine->runtime, left, right)));
}

static inline bool push(IdList *stack, uint32_t offset) {
    if (stack->count == stack->capacity) {
        return false;
    }
    stack->items[stack->count++] = offset / (uint32_t)sizeof(NetValue);
    return true;
}

/* NULL unless the address has been decoded. */
static inline Operation *decoded_at(UdonMachine *machine, uint32_t address) {
    const CodeUnit *unit = unit_at(machine, address);
    return address < unit->end_address && address % 4 == 0
               ? unit->operation_at[word_index(unit, address)]
               : NULL;
}

/* NULL if the event ends there. */
static Operation *arrive(UdonMachine *machine, uint32_t address) {
    net_check_fuel(&machine->runtime);
    if (machine_ends_at(machine, address)) {
        return NULL;
    }
    Operation *operation = decoded_at(machine, address);
    return operation ? operation : machine_decode(machine, address);
}

static Operation *step_through(UdonMachine *machine, const Operation *operation) {
    uint32_t address = operation->address;
    for (uint32_t count = 0; count < operation->length; count++) {
        address = machine_step(machine, address);
    }
    return arrive(machine, address);
}

static Operation *link_jump(UdonMachine *machine, Operation *jump) {
    uint32_t address = jump->operands[1];
    machine->address = jump->address + (jump->code == DO_BRANCH ? 8 : 0);
    Operation *target = arrive(machine, address);
    /* The library outlives the program, so it must not point into it. A jump from the program's
     * first address may be the one that the decoder adds at the library's end. */
    if (address < machine->main.first_address || jump->address > machine->main.first_address) {
        jump->target = target;
    }
    return target;
}

void machine_dispatch(UdonMachine *machine, uint32_t address) {
#define AS_LABEL(code, ...) &&do_##code,
#define AS_LABELS(code, ...) &&do_##code, &&do_##code##_THEN_BRANCH,
    static const void *const handlers[] = {ALL_OPERATIONS(AS_LABEL, AS_LABELS)};
    if (machine->trace) {
        while (net_check_fuel(&machine->runtime), !machine_ends_at(machine, address)) {
            address = machine_step(machine, address);
        }
        return;
    }
    char *heap = (char *)machine->heap;
    int64_t fuel = 0;
    Operation *operation = arrive(machine, address);
resume:
    if (!operation) {
        return;
    }
    fuel = machine->runtime.fuel + operation->ordinal;
    DISPATCH();
link:
    machine->runtime.fuel = fuel;
    operation = link_jump(machine, operation);
    goto resume;
do_STEP:
    machine->runtime.fuel = fuel - operation->ordinal;
    operation = step_through(machine, operation);
    goto resume;
do_CALL:
    machine->runtime.fuel = fuel - operation[1].ordinal;
    machine->address = operation[1].address - 8;
    machine_call(machine, operation->call->target, operation->call->slots);
    fuel = machine->runtime.fuel + operation[1].ordinal;
do_SKIP:
    NEXT();
do_PUSH:
    REQUIRE(push(&machine->stack, operation->operands[0]))
    NEXT();
do_PUSH_THEN_JUMP:
    REQUIRE(push(&machine->stack, operation->operands[0]))
    operation++;
    TAKE_JUMP();
do_COPY_THEN_COPY:
    store(SLOT(1), *SLOT(0));
    operation++;
    store(SLOT(1), *SLOT(0));
    NEXT();
do_COPY:
    store(SLOT(1), *SLOT(0));
    NEXT();
do_COPY_THEN_JUMP:
    store(SLOT(1), *SLOT(0));
    operation++;
    TAKE_JUMP();
do_COPY_POPPED:
    REQUIRE(machine->stack.count)
    store(SLOT(0), machine->heap[VECTOR_POP(&machine->stack)]);
    NEXT();
do_BRANCH:
    REQUIRE(SLOT(0)->type == NET_BOOLEAN)
    if (SLOT(0)->integer) {
        NEXT();
    }
    TAKE_JUMP();
do_JUMP:
    TAKE_JUMP();
do_JUMP_INDIRECT : {
    Operation *target = decoded_at(machine, (uint32_t)SLOT(0)->integer);
    REQUIRE(SLOT(0)->type == NET_UINT32 && target && fuel > operation->ordinal)
    fuel += (int64_t)target->ordinal - operation->ordinal - 1;
    operation = target;
    DISPATCH();
}
do_GET_TYPE:
    REQUIRE(SLOT(0)->type != NET_NULL)
    store(SLOT(1), net_integer(NET_TYPE, net_type_of(*SLOT(0))));
    NEXT();
do_ARRAY_LENGTH:
    REQUIRE(SLOT(0)->type == operation->array_type)
    store(SLOT(1), net_int32(SLOT(0)->object->length));
    NEXT();
do_ARRAY_GET : {
    const NetValue *item = element(SLOT(0), operation->array_type, SLOT(1));
    REQUIRE(item)
    store(SLOT(2), *item);
    NEXT();
}
do_ARRAY_SET : {
    NetValue *item = element(SLOT(0), operation->array_type, SLOT(1));
    NetType wanted = net_element_type(operation->array_type);
    REQUIRE(item && (wanted == NET_OBJECT || wanted == net_type_of(*SLOT(2))))
    store(item, *SLOT(2));
    NEXT();
}
    INLINE_COMPARISONS(AS_COMPARISON)
    INLINE_TESTS(AS_TEST)
    INLINE_INTEGER_ARITHMETIC(AS_INTEGER_ARITHMETIC)
    INLINE_REAL_ARITHMETIC(AS_REAL_ARITHMETIC)
    INLINE_UNARY(AS_UNARY)
}
