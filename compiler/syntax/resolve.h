/* Name resolution and the static checks of the language. It sets the binding of these nodes:
 *
 *   LOCAL, NOWAIT, FOR, PARAMETER   the VARIABLE that it declares
 *   NAME                            VARIABLE, a static BOX, BUILT_IN (`env`), or as a receiver NONE
 *   CALL                            ROUTINE (a function, or a method of the enclosing static box,
 *                                   called on that box's own instance) or BUILT_IN
 *   FROM_CALL                       ROUTINE or NONE; for a constructor, the parent's BOX or NONE
 *   NEW                             BOX, BUILT_IN or NONE
 */
#pragma once

#include "compiler/syntax/ast.h"

typedef enum {
    ROUTINE_FUNCTION,
    ROUTINE_METHOD,
    ROUTINE_CONSTRUCTOR,
    ROUTINE_PROPERTY,
    ROUTINE_INITIALISER, /* node: the BOX, whose field initialisers are this routine's code */
    ROUTINE_SCRIPT,      /* node: the PROGRAM, whose statements are this routine's code */
} RoutineKind;

typedef struct {
    RoutineKind kind;
    const Node *node;
    uint32_t box; /* NO_ID for a function or the script */
    uint32_t parameter_count;
    /* Names by variable index: the parameters (not `me`), then each declaration in order. */
    VECTOR(const Symbol *) variables;
} Routine;

typedef struct {
    const Node *node;
    /* Routine indexes. Of two with one name (constructors: one count) only the winner is here. */
    IdList methods; /* inherited ones too */
    IdList constructors;
    IdList properties;
    uint32_t initialiser; /* NO_ID when no field has an initial value */
} BoxDeclaration;

typedef struct {
    const Node *tree;
    VECTOR(BoxDeclaration) boxes; /* in file order, without those that a later one replaces */
    VECTOR(Routine) routines;
    uint32_t entry; /* a routine: the script, if nothing else is the entry */
} Program;

/* Returns NULL after a compile error. */
Program *resolve_program(Compilation *compilation, Node *tree);
