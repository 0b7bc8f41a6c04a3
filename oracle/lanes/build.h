/* The compiler's pipeline for one program. A stage runs when it is first asked for, its verifier
 * runs straight after it, and its result serves every lane that needs it.
 *
 * On failure a function returns NULL: the Compilation's error says why, and the breadcrumb where.
 */
#pragma once

#include "compiler/normal/normal.h"
#include "oracle/lanes/input.h"
#include "oracle/lanes/lane.h"
#include "oracle/workers/breadcrumb.h"

typedef struct {
    bool use_shapes;
    MirPipeline pipeline;
} CompileSettings;

/* The caller sets the first four, and may set the next two. The rest start zeroed. */
typedef struct {
    Compilation *compilation;
    const Input *input;
    const CompileSettings *settings;
    Breadcrumb *breadcrumb;
    MirPassObserver observer; /* only `after` is called */
    Buffer *rejected;         /* receives the IR that failed its verifier */

    Program *program;
    JoinModule *structured;
    NormalModule *normalized;
    struct {
        MirModule *module;
        uint32_t passes; /* how many have run on it */
    } routes[ROUTE_COUNT];
} Build;

const Program *build_program(Build *build);
const JoinModule *build_structured(Build *build);
const NormalModule *build_normalized(Build *build);
/* Valid until the next call for that route. Imported MIR is the same on both routes. */
const MirModule *build_mir(Build *build, Route route, uint32_t passes);
