/* What tells each catalogued bug. An entry needs the condition under which the faulty code runs;
 * a word with `@` is one of triggers.c. The first entry that fits wins, so the narrower come first.
 */
#include "oracle/hakorune/catalogue.h"

#include "oracle/hakorune/recipes.h"

enum {
    UNKNOWN = PART_BIT(PART_UNKNOWN),
    FRONT_END = PART_BIT(PART_FRONT_END),
    LOWERING = PART_BIT(PART_LOWERING),
    OPTIMISER = PART_BIT(PART_OPTIMISER),
    VM = PART_BIT(PART_VM),
    FAST_VM = PART_BIT(PART_FAST_VM),
    MIR_JSON = PART_BIT(PART_MIR_JSON),
    PROGRAM_JSON = PART_BIT(PART_PROGRAM_JSON),
};

/* These may be left beside a trigger, to make a test that is no constant, a scope or a new value.
 * Their own bugs have narrower triggers. */
#define FLOW "logic not ternary block-value assign-value cleanup fini "
#define LOOP_FLOW FLOW "loop loop-block copy changing-bound loop-return "
#define MATCH_FLOW FLOW "arm-assign guard type-pattern coalesce "

const CatalogueEntry catalogue[] = {
    {"unindented_local_becomes_assignment", FRONT_END, "unindented-local", "*"},

    {"nested_match_bad_phi", LOWERING, "match", MATCH_FLOW, "phi-input"},
    {"match_arm_assignment_not_merged", LOWERING, "match arm-assign", MATCH_FLOW},
    {"match_arm_assignment_not_merged", LOWERING, "match", MATCH_FLOW, "undefined-value"},
    {"match_guard_gives_null", LOWERING, "match guard|type-pattern", MATCH_FLOW},
    {"match_arm_assignment_not_merged", LOWERING, "match @branching-arm", MATCH_FLOW, "wrong"},
    {"second_fini_dropped", LOWERING, "fini second-fini", FLOW},
    {"or_of_and_undefined_value", LOWERING, "logic @nested-logic", FLOW, "undefined-value"},
    {"returning_arm_leaks_temporary", LOWERING, "logic|field @else-returns", FLOW "bare-return",
     "undefined-value"},
    {"return_before_cleanup_undefined_value", LOWERING, "cleanup|fini", FLOW "bare-return",
     "undefined-value"},
    {"from_call_unknown_method", LOWERING, "from-call", "parent", "Unknown method"},
    {"inherited_method_unknown_in_method", LOWERING, "parent method-call|me-call", LOOP_FLOW,
     "Unknown method"},
    {"pack_not_called", LOWERING, "pack|init", LOOP_FLOW},
    {"field_initialiser_ignored", LOWERING, "field-initialiser", LOOP_FLOW},
    {"birth_once_not_run", LOWERING, "birth-once", LOOP_FLOW},
    {"birth_of_later_box_skipped", LOWERING, "birth @later-box", FLOW},
    {"property_in_loop_reads_null", LOWERING | UNKNOWN, "loop property|once", LOOP_FLOW},
    {"property_of_later_box_reads_null", LOWERING | UNKNOWN, "property|once @later-box", FLOW},
    {"property_of_parameter_reads_null", LOWERING | UNKNOWN,
     "property|once static-call|method-call|get", FLOW},
    {"method_of_unrelated_box_called", LOWERING, "own-built-in @collection", FLOW},
    {"me_call_arguments_run_twice", LOWERING, "@me-arguments", FLOW "birth", "wrong"},
    {"block_expression_local_leaks", LOWERING, "block-value shadow", FLOW},

    /* In any recipe. */
    {"birth_skipped_in_loop", LOWERING, "loop birth", LOOP_FLOW},
    {"shadow_leaks_out_of_loop", LOWERING | VM, "loop shadow", LOOP_FLOW},
    {"block_expression_in_loop_loses_assignment", LOWERING, "loop @assigning-block", LOOP_FLOW},
    {"negative_zero_lost_in_loop", LOWERING, "loop float negate", LOOP_FLOW},
    {"ternary_in_loop_runs_both_sides", LOWERING, "loop @busy-side", LOOP_FLOW},
    {"negated_if_in_loop_drops_assignment", LOWERING,
     "loop loop-if not @not-test|" IF_ELSE_TEMPLATE, LOOP_FLOW},
    {"not_in_loop_ignores_truthiness", LOWERING, "loop @not-value", LOOP_FLOW, "wrong"},
    {"or_in_loop_undefined_value", LOWERING, "loop @logic-test break|continue|loop-return",
     LOOP_FLOW, "undefined-value"},
    {"return_in_loop_skips_cleanup", LOWERING, "loop-return cleanup|fini", LOOP_FLOW, "wrong"},

    /* In the recipes that work from a template. */
    {"if_else_in_loop_drops_print", LOWERING, IF_ELSE_TEMPLATE " @long-arm", LOOP_FLOW},
    {"if_else_in_loop_step_reordered", LOWERING, IF_ELSE_TEMPLATE " @early-step", LOOP_FLOW},
    {"continue_loop_drops_statements", LOWERING, CONTINUE_TEMPLATE, LOOP_FLOW},
    {"local_before_break_not_run", LOWERING, BREAK_TEMPLATE " @leading-local", LOOP_FLOW},
    {"break_loop_drops_last_statement", LOWERING, BREAK_TEMPLATE " @early-step", LOOP_FLOW},
    {"break_arm_assigns_wrong_variable", LOWERING, BREAK_TEMPLATE " assign-break", LOOP_FLOW},

    {"break_else_continue_bad_phi", LOWERING, WITH_JUMPS " @always-jumps continue", LOOP_FLOW,
     "phi-input|hang"},
    {"break_else_continue_bad_phi", LOWERING, "nested-loop @always-jumps continue", LOOP_FLOW,
     "phi-input"},
    {"continue_then_break_bad_phi", LOWERING, GENERIC_V1 " @always-jumps continue", LOOP_FLOW,
     "phi-input"},
    {"short_circuit_lost_in_loop", LOWERING | VM | MIR_JSON, "loop @logic-value", LOOP_FLOW},

    {"loop_true_second_if_hangs", LOWERING, ENDLESS " @plain-if", LOOP_FLOW},
    {"inner_loop_result_not_bound", LOWERING, "@endless-uses-inner", LOOP_FLOW},
    {"inner_loop_reads_entry_value", LOWERING, "@loop-in-endless", LOOP_FLOW},
    {"loop_true_exit_reads_old_value", LOWERING, ENDLESS " assign-break", LOOP_FLOW},

    {"inner_loop_starts_again", LOWERING, GENERIC_V0 " @inner-carrier", LOOP_FLOW},
    {"inner_loop_result_not_bound", LOWERING, GENERIC_V0 " @inner-step", LOOP_FLOW, "wrong|hang"},
    {"inner_loop_starts_again", LOWERING, GENERIC_V0 " loop-if", "loop copy", "wrong"},
    {"continue_loses_inner_loop_update", LOWERING, WITH_CONTINUE " nested-loop", LOOP_FLOW},

    {"block_in_loop_not_carried", LOWERING, GENERIC_V1 " loop-block", LOOP_FLOW},
    {"loop_bound_read_once", LOWERING, GENERIC_V1 " changing-bound", LOOP_FLOW},
    {"if_in_loop_reads_old_value", LOWERING, "@chained-select", LOOP_FLOW},
    {"if_in_loop_runs_untaken_arm", LOWERING, "@select", LOOP_FLOW, "Division by zero"},
    {"if_in_loop_runs_untaken_arm", LOWERING, "@failing-select", LOOP_FLOW, "wrong"},
    {"conditional_step_runs_twice", LOWERING, GENERIC_V1 " @step-in-arm @no-step break|continue",
     LOOP_FLOW},
    {"assignment_before_break_lost", LOWERING, GENERIC_V1 " assign-break @outer-break", LOOP_FLOW,
     "wrong"},
    {"loop_true_second_if_hangs", LOWERING, "@inner-endless-if", LOOP_FLOW, "wrong|hang"},
    {"loop_true_exit_reads_old_value", LOWERING, GENERIC_V1 " nested-loop loop-true assign-break",
     LOOP_FLOW, "wrong"},
    {"continue_runs_last_assignment", LOWERING, GENERIC_V1 " continue @final-step", LOOP_FLOW},
    {"continue_takes_end_of_body_value", LOWERING, GENERIC_V1 " continue @select @late-assignment",
     LOOP_FLOW},
    {"continue_update_lost", LOWERING, GENERIC_V1 " continue @no-step|@early-step", LOOP_FLOW},
    /* Whether an `if` becomes a select is only guessed at. */
    {"negated_if_in_loop_drops_assignment", LOWERING, "loop loop-if not @plain-if", LOOP_FLOW},
    {"inner_loop_test_variable_leaks", LOWERING, "@idle-inner-test", "loop", "undefined-value"},
    {"failed_plan_leaks_bindings", LOWERING, "nested-loop loop-else break", "loop copy",
     "undefined-value"},
    {"inner_loop_result_not_bound", LOWERING, GENERIC_V0 " @inner-step", LOOP_FLOW,
     "undefined-value"},
    {"failed_plan_leaks_bindings", LOWERING, GENERIC_V0 " loop-else continue", LOOP_FLOW,
     "undefined-value"},

    {"substring_length_undefined_value", OPTIMISER, "substring length|size", LOOP_FLOW,
     "undefined-value"},
    {"substring_of_concat_unknown_extern", OPTIMISER, "substring", "*", "string.substring_concat"},
    {"substring_of_concat_fails_verifier", OPTIMISER | LOWERING | MIR_JSON,
     "substring @call-on-sum", "*", "StringKernelPlanViolation"},
    {"substring_fails_verifier", OPTIMISER | LOWERING | MIR_JSON, "substring", "*",
     "StringKernelPlanViolation"},
    {"and_in_header_bad_phi", OPTIMISER, "loop logic", LOOP_FLOW, "phi-input"},
    {"and_in_header_bad_phi", OPTIMISER, "@constant-test assign-break", LOOP_FLOW},
    {"and_in_header_bad_phi", OPTIMISER, "@constant-if break|continue", LOOP_FLOW},

    /* Where the default mode refuses a program, Program JSON is what takes it to the VM. */
    {"least_integer_division_panics", VM | PROGRAM_JSON, "huge-integer", LOOP_FLOW,
     "handlers/arithmetic.rs"},
    {"to_string_unknown_method", VM | PROGRAM_JSON, "toString", LOOP_FLOW,
     "Unknown method 'toString'"},
    {"string_methods_unknown", VM | PROGRAM_JSON,
     "split|toUpper|toLower|startsWith|endsWith|toInteger", LOOP_FLOW, "Unknown method"},
    {"array_methods_unknown", VM | PROGRAM_JSON, "pop|join|reverse|slice", LOOP_FLOW,
     "Unknown type/slot"},

    {"type_test_in_loop_unknown_method", VM, "loop is|as", LOOP_FLOW "float", "Unknown method"},
    {"float_box_unknown", VM, "FloatBox", "float", "Unknown Box type"},
    {"own_equals_calls_itself", VM, "method-call", "", "call stack depth"},
    {"own_method_hidden_by_built_in", VM, "own-built-in size|has", ""},
    {"string_length_in_bytes", VM | UNKNOWN, "non-ascii length", "loop", "wrong|hang"},
    {"float_element_fails_in_arithmetic", VM, "float get|index", ""},
    {"element_loses_identity", VM, "new get|index", "", "wrong"},
    {"nested_collection_copied_by_get", VM, "@second-collection get|index", "", "wrong"},
    {"largest_integer_equals_float", VM, "float huge-integer", "", "wrong"},
    {"self_assignment_frees_object", VM, "new", FLOW, "undefined-value"},
    {"fast_stale_call_result", FAST_VM, "loop @selected-operand|@call-operand", LOOP_FLOW},
    /* Its fast VM, and Program JSON's lowering, leave such PHIs in more loops. */
    {"swap_in_loop", VM | FAST_VM | PROGRAM_JSON, "loop copy", LOOP_FLOW "unindented-local"},
    {"fast_stale_call_result", FAST_VM, "loop @call|loop-if|ternary", LOOP_FLOW},

    {"mir_json_bool_becomes_integer", MIR_JSON, "@bool", "", "wrong"},
    {"mir_json_bool_becomes_integer", MIR_JSON, "@bool", "loop", "hang"},
    {"await_fails_verifier", MIR_JSON, "await", "nowait", "checkpoint around await"},

    {"program_json_birth_skipped", PROGRAM_JSON, "birth", LOOP_FLOW},
    {"program_json_property_reads_null", PROGRAM_JSON, "property|once", LOOP_FLOW},
    {"program_json_inherited_method_unknown", PROGRAM_JSON, "parent method-call|me-call", LOOP_FLOW,
     "Unknown method"},
    {"program_json_shadow_leaks", PROGRAM_JSON, "shadow", LOOP_FLOW},
    {"program_json_default_only_match", PROGRAM_JSON, "match", "", "unterminated block"},
    {"program_json_match_takes_else", PROGRAM_JSON, "match|coalesce", LOOP_FLOW MATCH_FLOW},
    {"program_json_cleanup_skipped", PROGRAM_JSON, "cleanup|fini", LOOP_FLOW},
    {"program_json_unterminated_method", PROGRAM_JSON, "", "", "unterminated block"},
    {"program_json_type_test_unknown", PROGRAM_JSON, "is|as", "", "Unknown method"},
    {"program_json_bare_return_gives_zero", PROGRAM_JSON, "bare-return", FLOW, "wrong"},
    {"program_json_continue_repeats_step", PROGRAM_JSON, "continue @increment", LOOP_FLOW},
    {0},
};
