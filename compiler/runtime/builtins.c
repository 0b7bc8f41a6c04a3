/* The table of built-in methods, the checks that it drives, and the methods of every value. */
#include <inttypes.h>

#include "compiler/runtime/methods.h"
#include "compiler/support/memory.h"

#define READS .reads_contents = true
#define WRITES .writes_contents = true
#define MAKES .makes_object = true
#define FAILS .may_fail = true

// clang-format off
static const Builtin builtins[] = {
    {"toString", BUILTIN_TO_STRING, KINDS_ANY & ~KINDS_NULL, 0, 0, {0}, KINDS_STRING, READS},
    {"is", BUILTIN_IS, KINDS_ANY, 1, 1, {KINDS_STRING}, KINDS_BOOL},
    {"as", BUILTIN_AS, KINDS_ANY, 1, 1, {KINDS_STRING}, KINDS_ANY, FAILS},

#define METHOD(name, method, ...) {name, BUILTIN_STRING_##method, KINDS_STRING, __VA_ARGS__}
    METHOD("length", LENGTH, 0, 0, {0}, KINDS_INT),
    METHOD("size", LENGTH, 0, 0, {0}, KINDS_INT),
    METHOD("len", LENGTH, 0, 0, {0}, KINDS_INT),
    METHOD("substring", SUBSTRING, 1, 2, {KINDS_INT, KINDS_INT}, KINDS_STRING),
    METHOD("charAt", CHAR_AT, 1, 1, {KINDS_INT}, KINDS_STRING),
    METHOD("indexOf", INDEX_OF, 1, 2, {KINDS_SCALAR, KINDS_INT}, KINDS_INT),
    METHOD("find", INDEX_OF, 1, 2, {KINDS_SCALAR, KINDS_INT}, KINDS_INT),
    METHOD("lastIndexOf", LAST_INDEX_OF, 1, 1, {KINDS_SCALAR}, KINDS_INT),
    METHOD("contains", CONTAINS, 1, 1, {KINDS_SCALAR}, KINDS_BOOL),
    METHOD("concat", CONCAT, 1, 1, {KINDS_SCALAR}, KINDS_STRING),
    METHOD("replace", REPLACE, 2, 2, {KINDS_SCALAR, KINDS_SCALAR}, KINDS_STRING),
    METHOD("trim", TRIM, 0, 0, {0}, KINDS_STRING),
    METHOD("startsWith", STARTS_WITH, 1, 1, {KINDS_SCALAR}, KINDS_BOOL),
    METHOD("endsWith", ENDS_WITH, 1, 1, {KINDS_SCALAR}, KINDS_BOOL),
    METHOD("toUpper", TO_UPPER, 0, 0, {0}, KINDS_STRING),
    METHOD("toLower", TO_LOWER, 0, 0, {0}, KINDS_STRING),
    METHOD("split", SPLIT, 1, 1, {KINDS_SCALAR}, KINDS_ARRAY, MAKES),
    METHOD("toInteger", TO_INTEGER, 0, 0, {0}, KINDS_INT | KINDS_NULL),
#undef METHOD

#define METHOD(name, method, ...) {name, BUILTIN_ARRAY_##method, KINDS_ARRAY, __VA_ARGS__}
    METHOD("length", LENGTH, 0, 0, {0}, KINDS_INT, READS),
    METHOD("size", LENGTH, 0, 0, {0}, KINDS_INT, READS),
    METHOD("len", LENGTH, 0, 0, {0}, KINDS_INT, READS),
    METHOD("get", GET, 1, 1, {KINDS_INT}, KINDS_ANY, READS),
    METHOD("set", SET, 2, 2, {KINDS_INT, KINDS_ANY}, KINDS_NULL, WRITES, FAILS),
    METHOD("push", PUSH, 1, 1, {KINDS_ANY}, KINDS_NULL, WRITES),
    METHOD("pop", POP, 0, 0, {0}, KINDS_ANY, READS, WRITES),
    METHOD("join", JOIN, 1, 1, {KINDS_SCALAR}, KINDS_STRING, READS),
    METHOD("indexOf", INDEX_OF, 1, 1, {KINDS_ANY}, KINDS_INT, READS),
    METHOD("contains", CONTAINS, 1, 1, {KINDS_ANY}, KINDS_BOOL, READS),
    METHOD("slice", SLICE, 2, 2, {KINDS_INT, KINDS_INT}, KINDS_ARRAY, READS, MAKES),
    METHOD("reverse", REVERSE, 0, 0, {0}, KINDS_NULL, READS, WRITES),
    METHOD("clear", CLEAR, 0, 0, {0}, KINDS_NULL, WRITES),
#undef METHOD

#define METHOD(name, method, ...) {name, BUILTIN_MAP_##method, KINDS_MAP, __VA_ARGS__}
    METHOD("length", SIZE, 0, 0, {0}, KINDS_INT, READS),
    METHOD("size", SIZE, 0, 0, {0}, KINDS_INT, READS),
    METHOD("len", SIZE, 0, 0, {0}, KINDS_INT, READS),
    METHOD("get", GET, 1, 1, {KINDS_SCALAR}, KINDS_ANY, READS),
    METHOD("has", HAS, 1, 1, {KINDS_SCALAR}, KINDS_BOOL, READS),
    METHOD("set", SET, 2, 2, {KINDS_SCALAR, KINDS_ANY}, KINDS_NULL, WRITES),
    METHOD("delete", DELETE, 1, 1, {KINDS_SCALAR}, KINDS_NULL, WRITES),
    METHOD("remove", DELETE, 1, 1, {KINDS_SCALAR}, KINDS_NULL, WRITES),
    METHOD("clear", CLEAR, 0, 0, {0}, KINDS_NULL, WRITES),
    METHOD("keys", KEYS, 0, 0, {0}, KINDS_ARRAY, READS, MAKES),
    METHOD("values", VALUES, 0, 0, {0}, KINDS_ARRAY, READS, MAKES),
#undef METHOD
};

static const struct {
    const char *name;
    KindSet kinds;
} type_names[] = {
    {"Integer", KINDS_INT}, {"Int", KINDS_INT}, {"I64", KINDS_INT}, {"IntegerBox", KINDS_INT},
    {"Float", KINDS_FLOAT}, {"F64", KINDS_FLOAT}, {"FloatBox", KINDS_FLOAT},
    {"Bool", KINDS_BOOL}, {"Boolean", KINDS_BOOL}, {"BoolBox", KINDS_BOOL},
    {"String", KINDS_STRING}, {"StringBox", KINDS_STRING},
    {"Void", KINDS_NULL}, {"Unit", KINDS_NULL}, {"VoidBox", KINDS_NULL}, {"NullBox", KINDS_NULL},
    {"ArrayBox", KINDS_ARRAY}, {"MapBox", KINDS_MAP},
};
// clang-format on

/* The first byte settles nearly every row without a call of strlen. */
static bool is_named(Text text, const char *name) {
    return text.length && text.bytes[0] == name[0] && text_is(text, name);
}

static bool answers_to(const Builtin *builtin, ValueKind receiver, Text name) {
    return kinds_hold(builtin->receivers, receiver) && is_named(name, builtin->name);
}

const Builtin *builtin_find(ValueKind receiver, Text name) {
    /* The methods of every value come first, and the other kinds have no more. */
    bool has_own_methods = kinds_hold(KINDS_STRING | KINDS_ARRAY | KINDS_MAP, receiver);
    size_t count = has_own_methods ? COUNT_OF(builtins) : BUILTIN_STRING_LENGTH;
    for (size_t index = 0; index < count; index++) {
        if (answers_to(&builtins[index], receiver, name)) {
            return &builtins[index];
        }
    }
    return NULL;
}

KindSet kinds_named(Text name) {
    for (size_t index = 0; index < COUNT_OF(type_names); index++) {
        if (is_named(name, type_names[index].name)) {
            return type_names[index].kinds;
        }
    }
    return 0;
}

static Text type_of(Value value) {
    return value.kind == KIND_INSTANCE ? as_instance(value)->shape->box->name->text
                                       : text_of(kind_name(value.kind));
}

static bool value_is(Value value, Text name) {
    return value.kind == KIND_INSTANCE ? text_equals(type_of(value), name)
                                       : kinds_hold(kinds_named(name), value.kind);
}

static bool cast(Runtime *runtime, Value value, Text name, Value *result) {
    if (!value_is(value, name)) {
        return runtime_raise(runtime, ERROR_TYPE, "%s is not %.*s", type_of(value).bytes,
                             TEXT_ARGUMENTS(name));
    }
    return give(value, result);
}

static bool perform(Runtime *runtime, const MethodCall *call, Value *result) {
    Value receiver = call->receiver;
    switch (call->method) {
    case BUILTIN_TO_STRING:
        return runtime_text(runtime, receiver, result);
    case BUILTIN_IS:
        return give(value_bool(value_is(receiver, runtime_string_text(call->arguments[0]))),
                    result);
    case BUILTIN_AS:
        return cast(runtime, receiver, runtime_string_text(call->arguments[0]), result);
    default:
        return receiver.kind == KIND_STRING  ? call_string_method(runtime, call, result)
               : receiver.kind == KIND_ARRAY ? call_array_method(runtime, call, result)
                                             : call_map_method(runtime, call, result);
    }
}

static bool check_arguments(Runtime *runtime, const Builtin *builtin, const MethodCall *call) {
    if (call->argument_count < builtin->least_arguments ||
        call->argument_count > builtin->most_arguments) {
        return runtime_raise(runtime, ERROR_ARITY, "'%s' does not take %" PRIu32 " argument(s)",
                             builtin->name, call->argument_count);
    }
    for (uint32_t index = 0; index < call->argument_count; index++) {
        if (!kinds_hold(builtin->arguments[index], call->arguments[index].kind)) {
            return runtime_raise(runtime, ERROR_TYPE, "argument %" PRIu32 " of '%s' cannot be %s",
                                 index + 1, builtin->name, kind_name(call->arguments[index].kind));
        }
    }
    return true;
}

static const Builtin *find_cached(Runtime *runtime, ValueKind receiver, const Symbol *name) {
    const Builtin **cached = &runtime->builtin_cache[(name->hash + receiver) % BUILTIN_CACHE_SIZE];
    if (!*cached || !answers_to(*cached, receiver, name->text)) {
        *cached = builtin_find(receiver, name->text);
    }
    return *cached;
}

bool runtime_call_builtin(Runtime *runtime, Value receiver, const Symbol *name,
                          const Value *arguments, uint32_t argument_count, Value *result) {
    if (kind_is_on_heap(receiver.kind) && receiver.object->age == AGE_FREED) {
        return runtime_meet_freed(runtime);
    }
    const Builtin *builtin = find_cached(runtime, receiver.kind, name);
    if (!builtin) {
        return runtime_raise(runtime, receiver.kind == KIND_NULL ? ERROR_TYPE : ERROR_NO_METHOD,
                             "%s has no method '%s'", type_of(receiver).bytes, name->text.bytes);
    }
    MethodCall call = {builtin->method, receiver, arguments, argument_count};
    Value given = value_null(); /* `result` may be one of the arguments */
    return check_arguments(runtime, builtin, &call) && perform(runtime, &call, &given) &&
           spend(runtime, 1) && give(given, result);
}
