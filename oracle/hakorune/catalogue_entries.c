/* What tells each catalogued bug. The lists come from the reduced programs of campaigns against
 * upstream: a trait is allowed where such a program needed it and still showed the same bug. */
#include "oracle/hakorune/catalogue.h"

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

/* Each ends in a space, so that they can be written one after another. */
#define BRANCHES "loop-if loop-else second-if "
#define LOOP_FORMS "loop-true no-header loop-if break sure-break "
#define EXITS LOOP_FORMS "assign-break assign-then-exit "
#define ANY_LOOP "loop nested-loop changing-bound copy " BRANCHES EXITS
#define OBJECTS "box new field method-call "
#define CONTAINERS "ArrayBox array MapBox map push set get index "
#define STRINGS "substring length indexOf lastIndexOf concat trim "
/* What may be left of a value that has only to be no constant. */
#define CALLS "method-call get size " STRINGS

const CatalogueEntry catalogue[] = {
    {"unindented_local_becomes_assignment", FRONT_END, "unindented-local", "*"},

    {"match_guard_gives_null", LOWERING, "match guard|type-pattern", CONTAINERS, "wrong"},
    {"nested_match_bad_phi", LOWERING, "match", "ternary logic guard type-pattern", "phi-input"},
    {"match_arm_assignment_not_merged", LOWERING, "match arm-assign",
     CALLS OBJECTS "me-call block-value assign-value"},
    {"match_arm_assignment_not_merged", LOWERING, "match", "ternary logic guard type-pattern field",
     "undefined-value"},
    {"second_fini_dropped", LOWERING, "fini second-fini", ""},
    {"or_of_and_undefined_value", LOWERING, "logic", "not", "undefined-value"},
    {"return_before_cleanup_undefined_value", LOWERING, "cleanup|fini", "bare-return",
     "undefined-value"},
    {"me_call_arguments_run_twice", LOWERING, "me-call", OBJECTS "assign-value block-value",
     "wrong"},
    {"from_call_unknown_method", LOWERING, "from-call", OBJECTS "parent", "Unknown method"},
    {"inherited_method_unknown_in_method", LOWERING | PROGRAM_JSON, "parent method-call",
     OBJECTS LOOP_FORMS "loop", "Unknown method"},
    {"pack_not_called", LOWERING, "pack|init", OBJECTS},
    {"field_initialiser_ignored", LOWERING, "field-initialiser", OBJECTS},
    {"birth_once_not_run", LOWERING, "birth-once", OBJECTS},
    {"property_in_loop_reads_null", LOWERING | UNKNOWN, "loop property|once", OBJECTS LOOP_FORMS},
    {"property_of_parameter_reads_null", LOWERING | UNKNOWN,
     "static-call|method-call property|once", OBJECTS},

    {"birth_skipped_in_loop", LOWERING, "loop birth", OBJECTS EXITS STRINGS},
    {"shadow_leaks_out_of_loop", LOWERING, "loop shadow",
     BRANCHES LOOP_FORMS OBJECTS CONTAINERS CALLS "nested-loop"},
    {"negative_zero_lost_in_loop", LOWERING, "loop float negate", LOOP_FORMS},
    {"not_in_loop_ignores_truthiness", LOWERING, "loop not", "", "wrong"},
    {"ternary_in_loop_runs_both_sides", LOWERING, "loop ternary", EXITS},
    {"short_circuit_lost_in_loop", LOWERING | VM | MIR_JSON, "loop logic", LOOP_FORMS},
    {"block_in_loop_not_carried", LOWERING, "loop loop-block|block-value",
     LOOP_FORMS CALLS "copy changing-bound"},
    {"loop_bound_read_once", LOWERING, "loop changing-bound",
     ANY_LOOP "logic not continue assign-continue length huge-integer"},
    {"loop_true_second_if_hangs", LOWERING, "loop loop-true loop-if second-if break", "not",
     "hang"},
    {"negated_if_in_loop_drops_assignment", LOWERING, "loop loop-if not",
     BRANCHES LOOP_FORMS CALLS "copy"},
    {"if_else_in_loop_drops_print", LOWERING, "loop loop-if loop-else", "copy", "wrong"},
    {"if_in_loop_reads_old_value", LOWERING, "loop loop-if copy", "", "wrong"},
    {"if_in_loop_runs_untaken_arm", LOWERING, "loop loop-if", "loop-else", "Division by zero"},
    {"loop_true_second_if_hangs", LOWERING, "loop loop-true loop-if second-if break",
     OBJECTS CONTAINERS "loop-else"},
    {"loop_true_exit_reads_old_value", LOWERING,
     "loop loop-true loop-if break assign-break|assign-then-exit",
     "no-header copy sure-break continue", "wrong"},
    {"assignment_before_break_lost", LOWERING, "loop break assign-break|assign-then-exit",
     "sure-break loop-if loop-else copy", "wrong"},
    {"continue_then_break_bad_phi", LOWERING, "loop loop-if continue break sure-break",
     STRINGS "assign-break assign-continue nested-loop logic"},
    {"break_else_continue_bad_phi", LOWERING, "loop loop-if loop-else break continue",
     "assign-then-exit", "phi-input"},
    {"continue_runs_last_assignment", LOWERING, "loop loop-if continue assign-continue",
     "loop-else", "wrong"},
    {"conditional_step_runs_twice", LOWERING, "loop loop-if loop-else break", "", "wrong"},
    {"continue_update_lost", LOWERING, "loop loop-if second-if break continue assign-continue", ""},
    {"or_in_loop_undefined_value", LOWERING, "loop loop-if logic", "loop-else break array",
     "undefined-value"},
    {"local_before_break_not_run", LOWERING, "loop loop-if break static-call", "", "wrong"},
    {"continue_loses_inner_loop_update", LOWERING,
     "loop nested-loop loop-if continue assign-continue", ""},
    {"inner_loop_starts_again", LOWERING, "loop nested-loop", "loop-if loop-true break continue"},

    {"substring_length_undefined_value", OPTIMISER, "substring length|size", "", "undefined-value"},
    {"substring_of_concat_unknown_extern", OPTIMISER, "substring", "*", "string.substring_concat"},
    {"substring_fails_verifier", OPTIMISER | LOWERING | MIR_JSON, "substring", "*",
     "StringKernelPlanViolation"},
    {"and_in_header_bad_phi", OPTIMISER, "loop logic", "loop-if", "phi-input"},

    {"least_integer_division_panics", VM, "huge-integer", "", "handlers/arithmetic.rs"},
    {"type_test_in_loop_unknown_method", VM, "loop is|as", LOOP_FORMS "logic", "Unknown method"},
    {"to_string_unknown_method", VM, "toString", "", "Unknown method 'toString'"},
    {"string_methods_unknown", VM, "split|toUpper|toLower|startsWith|endsWith|toInteger", "",
     "Unknown method"},
    {"array_methods_unknown", VM, "pop|join", "array ArrayBox", "Unknown type/slot"},
    {"float_box_unknown", VM, "FloatBox", "float", "Unknown Box type"},
    {"own_equals_calls_itself", VM, "method-call", OBJECTS, "call stack depth"},
    {"own_method_hidden_by_built_in", VM, "own-built-in size|has", "box new"},
    {"string_length_in_bytes", VM | UNKNOWN, "non-ascii length", "substring", "wrong"},
    {"float_element_fails_in_arithmetic", VM, "float get|index", CONTAINERS},
    {"element_loses_identity", VM, "new get|index", "box " CONTAINERS, "wrong"},
    {"largest_integer_equals_float", VM, "float huge-integer", "", "wrong"},
    {"self_assignment_frees_object", VM, "self-assign new", OBJECTS, "undefined-value"},
    /* Program JSON's lowering leaves such PHIs in more loops. */
    {"swap_in_loop", VM | PROGRAM_JSON, "loop copy",
     ANY_LOOP CONTAINERS STRINGS "continue assign-continue fini cleanup"},

    {"fast_copy_follows_its_source", FAST_VM, "loop copy",
     ANY_LOOP STRINGS "continue assign-continue fini"},
    {"fast_stale_call_result", FAST_VM, "loop",
     "nested-loop changing-bound ternary " BRANCHES EXITS OBJECTS CONTAINERS CALLS},

    {"mir_json_bool_becomes_integer", MIR_JSON, "", CONTAINERS "keys", "wrong"},
    {"await_fails_verifier", MIR_JSON, "await", "nowait", "checkpoint around await"},

    {"program_json_birth_skipped", PROGRAM_JSON, "birth", OBJECTS STRINGS},
    {"program_json_property_reads_null", PROGRAM_JSON, "property|once", OBJECTS},
    {"program_json_shadow_leaks", PROGRAM_JSON, "shadow", ANY_LOOP "fini"},
    {"program_json_match_takes_else", PROGRAM_JSON, "match|coalesce", CONTAINERS LOOP_FORMS "loop"},
    {"program_json_cleanup_skipped", PROGRAM_JSON, "cleanup|fini",
     LOOP_FORMS "loop loop-block continue assign-continue"},
    {"program_json_unterminated_method", PROGRAM_JSON, "", OBJECTS, "unterminated block"},
    {"program_json_type_test_unknown", PROGRAM_JSON, "is|as", "", "Unknown method"},
    {"program_json_bare_return_gives_zero", PROGRAM_JSON, "bare-return", OBJECTS, "wrong"},
    {"program_json_continue_repeats_step", PROGRAM_JSON, "loop continue",
     "sure-continue assign-continue " BRANCHES EXITS},
    {0},
};
