/* The operators on values of any kind, written to be read beside the language's table of them. */
#include "compiler/runtime/operators.h"

#include <math.h>

#include "compiler/runtime/value_text.h"

static bool reject_operands(Runtime *runtime, Operator operation, ValueKind left, ValueKind right) {
    return runtime_raise(runtime, ERROR_TYPE, "'%s' cannot be applied to %s and %s",
                         operator_spelling(operation), kind_name(left), kind_name(right));
}

static bool reject_zero_divisor(Runtime *runtime) {
    return runtime_raise(runtime, ERROR_DIV_ZERO, "division by zero");
}

/* With no rounding of the Int. */
static bool integer_equals_float(int64_t integer, double real) {
    return real >= -0x1p63 && real < 0x1p63 && (int64_t)real == integer && (double)integer == real;
}

bool values_equal(Runtime *runtime, Value left, Value right) {
    if (left.kind == KIND_INT && right.kind == KIND_FLOAT) {
        return integer_equals_float(left.integer, right.real);
    }
    if (left.kind == KIND_FLOAT && right.kind == KIND_INT) {
        return integer_equals_float(right.integer, left.real);
    }
    if (left.kind != right.kind) {
        return false;
    }
    switch (left.kind) {
    case KIND_NULL:
        return true;
    case KIND_BOOL:
    case KIND_INT:
        return left.integer == right.integer;
    case KIND_FLOAT:
        return left.real == right.real;
    case KIND_STRING:
        runtime->steps +=
            as_string(left)->size == as_string(right)->size ? as_string(left)->size : 0;
        return text_equals(runtime_string_text(left), runtime_string_text(right));
    default:
        return left.object == right.object;
    }
}

static bool order_holds(Operator operation, bool less, bool equal, bool greater) {
    switch (operation) {
    case OPERATOR_LESS:
        return less;
    case OPERATOR_LESS_EQUAL:
        return less || equal;
    case OPERATOR_GREATER:
        return greater;
    default:
        return greater || equal;
    }
}

static bool compare(Runtime *runtime, Operator operation, Value left, Value right, Value *result) {
    bool holds;
    if (operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL) {
        holds = values_equal(runtime, left, right) == (operation == OPERATOR_EQUAL);
    } else if (left.kind == KIND_INT && right.kind == KIND_INT) {
        holds = order_holds(operation, (left.integer < right.integer),
                            left.integer == right.integer, (left.integer > right.integer));
    } else if (left.kind == KIND_FLOAT && right.kind == KIND_FLOAT) {
        holds = order_holds(operation, (left.real < right.real), left.real == right.real,
                            (left.real > right.real));
    } else if (left.kind == KIND_STRING && right.kind == KIND_STRING) {
        Text first = runtime_string_text(left);
        Text second = runtime_string_text(right);
        int order = text_compare(first, second);
        runtime->steps += first.length < second.length ? first.length : second.length;
        holds = order_holds(operation, (order < 0), order == 0, (order > 0));
    } else {
        return reject_operands(runtime, operation, left.kind, right.kind);
    }
    *result = value_bool(holds);
    return spend(runtime, 0);
}

/* A divisor is not zero. Unsigned arithmetic is what wraps in C. */
static uint64_t compute_integer(Operator operation, int64_t left, int64_t right) {
    switch (operation) {
    case OPERATOR_ADD:
        return (uint64_t)left + (uint64_t)right;
    case OPERATOR_SUBTRACT:
        return (uint64_t)left - (uint64_t)right;
    case OPERATOR_MULTIPLY:
        return (uint64_t)left * (uint64_t)right;
    case OPERATOR_DIVIDE:
        return right == -1 ? 0 - (uint64_t)left : (uint64_t)(left / right);
    case OPERATOR_REMAINDER:
        return right == -1 ? 0 : (uint64_t)(left % right);
    case OPERATOR_BIT_AND:
        return (uint64_t)(left & right);
    case OPERATOR_BIT_OR:
        return (uint64_t)(left | right);
    case OPERATOR_BIT_XOR:
        return (uint64_t)(left ^ right);
    case OPERATOR_SHIFT_LEFT:
        return (uint64_t)left << (right & 63);
    default:
        return (uint64_t)(left >> (right & 63));
    }
}

static bool compute_float(Runtime *runtime, Operator operation, double left, double right,
                          Value *result) {
    switch (operation) {
    case OPERATOR_ADD:
        *result = value_float(left + right);
        return true;
    case OPERATOR_SUBTRACT:
        *result = value_float(left - right);
        return true;
    case OPERATOR_MULTIPLY:
        *result = value_float(left * right);
        return true;
    case OPERATOR_DIVIDE:
        if (right == 0) {
            return reject_zero_divisor(runtime);
        }
        *result = value_float(left / right);
        return true;
    case OPERATOR_REMAINDER:
        *result = value_float(fmod(left, right));
        return true;
    default:
        return reject_operands(runtime, operation, KIND_FLOAT, KIND_FLOAT);
    }
}

static bool add_mixed(Runtime *runtime, Value left, Value right, Value *result) {
    if (left.kind == KIND_INT && right.kind == KIND_FLOAT) {
        *result = value_float((double)left.integer + right.real);
        return true;
    }
    if (left.kind == KIND_FLOAT && right.kind == KIND_INT) {
        *result = value_float(left.real + (double)right.integer);
        return true;
    }
    if ((left.kind == KIND_STRING && right.kind != KIND_NULL) ||
        (right.kind == KIND_STRING && left.kind != KIND_NULL)) {
        return join_texts(runtime, left, right, result);
    }
    return reject_operands(runtime, OPERATOR_ADD, left.kind, right.kind);
}

bool runtime_binary(Runtime *runtime, Operator operation, Value left, Value right, Value *result) {
    if (operator_compares(operation)) {
        return compare(runtime, operation, left, right, result);
    }
    if (left.kind == KIND_INT && right.kind == KIND_INT) {
        if (!right.integer && (operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER)) {
            return reject_zero_divisor(runtime);
        }
        *result = value_int((int64_t)compute_integer(operation, left.integer, right.integer));
        return true;
    }
    if (left.kind == KIND_FLOAT && right.kind == KIND_FLOAT) {
        return compute_float(runtime, operation, left.real, right.real, result);
    }
    return operation == OPERATOR_ADD ? add_mixed(runtime, left, right, result)
                                     : reject_operands(runtime, operation, left.kind, right.kind);
}

static bool reject_operand(Runtime *runtime, char spelling, Value operand) {
    return runtime_raise(runtime, ERROR_TYPE, "'%c' cannot be applied to %s", spelling,
                         kind_name(operand.kind));
}

bool runtime_negate(Runtime *runtime, Value operand, Value *result) {
    if (!kinds_hold(KINDS_NUMBER, operand.kind)) {
        return reject_operand(runtime, '-', operand);
    }
    *result = operand.kind == KIND_INT ? value_int((int64_t)(0 - (uint64_t)operand.integer))
                                       : value_float(-operand.real);
    return true;
}

bool runtime_complement(Runtime *runtime, Value operand, Value *result) {
    if (operand.kind != KIND_INT) {
        return reject_operand(runtime, '~', operand);
    }
    *result = value_int(~operand.integer);
    return true;
}

bool runtime_condition(Runtime *runtime, Value condition, bool *truth) {
    switch (condition.kind) {
    case KIND_BOOL:
    case KIND_INT:
        *truth = condition.integer != 0;
        return true;
    case KIND_FLOAT:
        *truth = condition.real != 0;
        return true;
    case KIND_STRING:
        *truth = as_string(condition)->size != 0;
        return true;
    default:
        return runtime_raise(runtime, ERROR_TYPE, "%s cannot be a condition",
                             kind_name(condition.kind));
    }
}
