/* Prints values and primitive operations, which both JoinIRs show in the same way. */
#pragma once

#include "compiler/join/interface.h"

typedef struct {
    Buffer *out;
    const JoinInterface *interface;
    const JoinValue *values; /* of the function being printed */
} JoinPrinter;

/* As `name.7`, or `v7` if no variable holds it. */
void join_print_value(const JoinPrinter *printer, JoinValueId value);
/* In parentheses. */
void join_print_values(const JoinPrinter *printer, const JoinValueId *values, uint32_t count);
void join_print_operation(const JoinPrinter *printer, const JoinOperation *operation);
void join_print_boxes(const JoinInterface *interface, Buffer *out);
