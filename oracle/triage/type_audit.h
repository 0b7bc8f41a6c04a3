/* Back ends rely on MIR's types without checking, so a pass that writes a false one shows only in
 * whatever trusts it later. An audited module trusts none, and fails where one is false. */
#pragma once

#include "compiler/mir/mir.h"

/* Erases each value's type, and casts the value to it instead. The module then only serves to run.
 */
void audit_types(MirModule *module);
