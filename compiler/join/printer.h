/* Prints values and primitive operations, which both JoinIRs show in the same way. */
#pragma once

#include "compiler/join/interface.h"

typedef struct {
    Buffer *out;
    const JoinInterface *interface;
    const JoinValue *values; /* of the function being printed */
} JoinPrinter;

/* As `name.7`, or `v7` if no variable holds it. */
void print_value(const JoinPrinter *printer, JoinValueId value);
/* In parentheses. */
void print_values(const JoinPrinter *printer, const JoinValueId *values, uint32_t count);
void print_operation(const JoinPrinter *printer, const JoinOperation *operation);
void print_boxes(const JoinInterface *interface, Buffer *out);
