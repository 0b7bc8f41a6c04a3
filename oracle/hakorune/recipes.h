/* Upstream's planner lowers each loop by one of its recipes, and most loop bugs are in just one.
 * The recipe of each outermost loop is a trait of a program whose lowering is to blame. */
#pragma once

#define RECIPE_PREFIX "recipe:"

#define GENERIC_V0 RECIPE_PREFIX "generic_loop_v0"
#define GENERIC_V1 RECIPE_PREFIX "generic_loop_v1"
#define ENDLESS RECIPE_PREFIX "loop_true_break_continue"
#define WITH_JUMPS RECIPE_PREFIX "loop_cond_break_continue"
#define WITH_CONTINUE RECIPE_PREFIX "loop_cond_continue_only"

/* These take a body of one narrow form, and build it anew from the parts that they expect. */
#define BREAK_TEMPLATE RECIPE_PREFIX "loop_break"
#define CONTINUE_TEMPLATE RECIPE_PREFIX "loop_continue_only"
#define IF_ELSE_TEMPLATE RECIPE_PREFIX "if_phi_join"
#define TEMPLATES BREAK_TEMPLATE " " CONTINUE_TEMPLATE " " IF_ELSE_TEMPLATE
