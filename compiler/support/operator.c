#include "compiler/support/operator.h"

#define AS_ROW(name, spelling, ir_name) {spelling, ir_name},
static const struct {
    const char *spelling;
    const char *ir_name;
} operators[] = {OPERATORS(AS_ROW)};

const char *operator_spelling(Operator operation) {
    return operators[operation].spelling;
}

const char *operator_ir_name(Operator operation) {
    return operators[operation].ir_name;
}
