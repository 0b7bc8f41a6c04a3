/* The trip of a `via-` lane out to a text form and back. */
#pragma once

#include "oracle/lanes/build.h"

/* Writes the program in the lane's form, and reads that into `reader`, which starts afresh as
 * another process would. A failure is reported in the compilation of `build`. */
const MirModule *round_trip(Build *build, const Lane *lane, Compilation *reader);
