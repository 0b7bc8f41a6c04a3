/* What upstream's VM provides and its files therefore do not define: ConsoleBox, and the table of
 * `env.get` and `env.set`. Each is a box that a module gets only if its file mentions it. */
#pragma once

#include "compiler/mir/builder.h"
#include "compiler/mir/json/classical.h"

#define CONSOLE_BOX "ConsoleBox"

void add_upstream_host(const ClassicalFile *file, MirModule *module);
/* Must come before the program's own code. */
void start_upstream_host(MirBuilder *builder);

bool has_env_table(const MirModule *module);
/* `env.get(key)`, or with a second operand `env.set(key, text)`. */
MirValueId build_env_access(MirBuilder *builder, const MirValueId *operands, uint32_t count);
