/* The options that say how programs are compiled and checked. Each function prints the cause of a
 * failure, which is bad usage. */
#pragma once

#include "cli/command.h"
#include "oracle/checker.h"

extern const OptionSpec compile_options[];
extern const OptionSpec entry_options[];
extern const OptionSpec lane_options[]; /* which lanes, and their budgets */

bool read_compile_settings(const Invocation *invocation, CompileSettings *settings);
/* Changes the parts of `budget` that are given. */
bool read_budget(const Invocation *invocation, Budget *budget);
bool read_check_settings(const Invocation *invocation, CheckSettings *settings);
/* Sets the entry and the arguments of `input`, if either is given. */
bool read_entry(const Invocation *invocation, Input *input);
/* The built-in lane that `--lane` names, or else the one that `run` uses. NULL on failure. */
const Lane *read_lane(const Invocation *invocation);
/* Appends the programs in `paths`, which are files and folders. */
bool discover_operands(const Invocation *invocation, TextList paths, TextList *files);
