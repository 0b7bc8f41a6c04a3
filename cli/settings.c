#include "cli/settings.h"

#include "cli/arguments.h"
#include "compiler/support/escape.h"
#include "compiler/syntax/entry.h"
#include "corpus/discover.h"
#include "oracle/external/command_line.h"
#include "oracle/hakorune/modes.h"

static const double DEFAULT_TIMEOUT_SECONDS = 30;

const OptionSpec compile_options[] = {
    {"passes", 0, "LIST",
     "the optimiser's passes, by name; or a number, to run only the first few"},
    {"no-shapes", 0, NULL, "lower every loop in the general way"},
    {"gc-stress", 0, NULL, "collect at every safepoint, and poison what is freed"},
    {0}};

const OptionSpec entry_options[] = {
    {"entry", 0, "Box.method", "call this method and print its result"},
    {"args", 0, "JSON", "its arguments, as an array"},
    {0}};

const OptionSpec lane_options[] = {
    {"lanes", 0, "LIST", "the built-in lanes to compare with ref (default: all eight)"},
    {"external", 0, "NAME=COMMAND", "add another compiler as a lane; {} is the program's path"},
    {"base", 0, "BINARY", "add another build of hakodiff as a lane"},
    {"hakorune", 0, "BINARY", "add upstream Hakorune, with a lane for each of its modes"},
    {"no-catalogue", 0, NULL, "do not merge Hakorune's findings into its catalogued bugs"},
    {"strict", 0, NULL, "fail when an external lane refuses a program"},
    {"max-steps", 0, "N", "the reference's budget of steps"},
    {"max-memory", 0, "BYTES", "the reference's budget of live memory"},
    {"max-output", 0, "BYTES", "the reference's budget of output"},
    {"timeout", 0, "DURATION", "for one compilation or one external run (default 30s)"},
    {0}};

static bool read_passes(const Invocation *invocation, Text names, MirPipeline *pipeline) {
    if (names.length && names.bytes[0] >= '0' && names.bytes[0] <= '9') {
        uint64_t count = 0;
        bool valid = option_number(invocation, "passes", 0, UINT32_MAX, &count);
        pipeline->count = count < pipeline->count ? (uint32_t)count : pipeline->count;
        return valid;
    }
    IdList passes = {0};
    for (Text name; text_next_piece(&names, ',', &name);) {
        VECTOR_PUSH(invocation->arena, &passes, stage_pass_named(name));
        if (VECTOR_LAST(&passes) == NO_ID) {
            Buffer known = {.arena = invocation->arena};
            for (MirPassId pass = 0; pass < mir_pass_count(); pass++) {
                buffer_format(&known, "%s%s", pass ? "," : "", mir_pass_name(pass));
            }
            complain(EXIT_BAD_INPUT, "unknown pass '%.*s'; the passes are %s", TEXT_ARGUMENTS(name),
                     buffer_text(&known).bytes);
            return false;
        }
    }
    *pipeline = (MirPipeline){passes.items, passes.count};
    return true;
}

bool read_compile_settings(const Invocation *invocation, CompileSettings *settings) {
    *settings = (CompileSettings){!option_given(invocation, "no-shapes"), mir_default_pipeline()};
    const char *passes = option_value(invocation, "passes", NULL);
    return !passes || read_passes(invocation, text_of(passes), &settings->pipeline);
}

bool read_entry(const Invocation *invocation, Input *input) {
    if (!option_given(invocation, "entry") && !option_given(invocation, "args")) {
        return true;
    }
    input->entry = text_of(option_value(invocation, "entry", ""));
    input->arguments = text_of(option_value(invocation, "args", "[]"));
    Compilation compilation = {0};
    NodeList arguments = {0};
    bool valid = arguments_from_json(&compilation, input->arguments, &arguments);
    if (!valid) {
        complain(EXIT_BAD_INPUT, "%.*s", TEXT_ARGUMENTS(compilation.error.message));
    }
    compilation_destroy(&compilation);
    return valid;
}

static uint32_t find_lane(const Invocation *invocation, const LaneTable *table, Text name) {
    uint32_t lane = lanes_find(table, name);
    if (lane != NO_ID) {
        return lane;
    }
    Suggestion suggestion = {.typed = name};
    for (uint32_t known = 0; known < table->count; known++) {
        suggestion_consider(&suggestion, table->lanes[known].name);
    }
    if (suggestion.best) {
        complain(EXIT_BAD_INPUT, "unknown lane '%.*s'; did you mean '%s'?", TEXT_ARGUMENTS(name),
                 suggestion.best);
    } else {
        complain(EXIT_BAD_INPUT, "unknown lane '%.*s'; the lanes are %s", TEXT_ARGUMENTS(name),
                 lanes_names(invocation->arena, table, LANE_BIT(table->count) - 1).bytes);
    }
    return NO_ID;
}

const Lane *read_lane(const Invocation *invocation) {
    LaneTable *table = ARENA_NEW(invocation->arena, LaneTable);
    lanes_begin(table);
    uint32_t lane = find_lane(
        invocation, table,
        text_of(option_value(invocation, "lane", table->lanes[LANE_NORMALIZED_VM_OPT].name)));
    return lane == NO_ID ? NULL : &table->lanes[lane];
}

static bool add_external(Arena *arena, LaneTable *table, const char *definition, Text *error) {
    const char *equals = strchr(definition, '=');
    TextList words;
    *error = text_format(arena, "it takes NAME=COMMAND, not '%s'", definition);
    return equals && command_line_parse(arena, text_of(equals + 1), &words, error) &&
           external_add_command(arena, table, (Text){definition, (size_t)(equals - definition)},
                                words, error);
}

static bool add_base(Arena *arena, LaneTable *table, const char *binary, Text *error) {
    Text words[] = {TEXT(""), TEXT("run"), TEXT("{}")};
    return command_line_find_program(arena, text_of(binary), &words[0], error) &&
           external_add_command(arena, table, TEXT("base"),
                                (TextList){arena_copy(arena, words, sizeof words), 3, 3}, error);
}

static void repeat_option(Buffer *out, const GivenOption *given) {
    buffer_format(out, "--%s", given->spec->name);
    if (given->value) {
        buffer_append_byte(out, ' ');
        buffer_append_shell_word(out, text_of(given->value));
    }
}

static bool read_external_lanes(const Invocation *invocation, CheckSettings *settings) {
    static const struct {
        const char *option;
        bool (*add)(Arena *arena, LaneTable *table, const char *value, Text *error);
    } kinds[] = {{"external", add_external},
                 {"base", add_base},
                 {"hakorune", hakorune_add_lanes},
                 {"no-catalogue", NULL},
                 {"strict", NULL}};
    Buffer repeated = {.arena = invocation->arena};
    for (uint32_t index = 0; index < invocation->options.count; index++) {
        const GivenOption *given = &invocation->options.items[index];
        for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
            Text error;
            if (strcmp(given->spec->name, kinds[kind].option) != 0) {
                continue;
            }
            if (kinds[kind].add &&
                !kinds[kind].add(invocation->arena, &settings->table, given->value, &error)) {
                complain(EXIT_BAD_INPUT, "--%s: %s", given->spec->name, error.bytes);
                return false;
            }
            buffer_append_byte(&repeated, ' ');
            repeat_option(&repeated, given);
        }
    }
    settings->external_options = buffer_text(&repeated);
    return true;
}

/* An external lane runs unless the list names some of them and not it. */
static bool read_lane_list(const Invocation *invocation, CheckSettings *settings) {
    LaneSet external = (LANE_BIT(settings->table.count) - 1) & ~BUILT_IN_LANES;
    const char *list = option_value(invocation, "lanes", NULL);
    settings->lanes = list ? LANE_BIT(LANE_REF) : NINE_LANES;
    settings->sampled_lanes = list ? 0 : VIA_LANES;
    Text rest = text_of(list ? list : "");
    for (Text name; text_next_piece(&rest, ',', &name);) {
        uint32_t lane = find_lane(invocation, &settings->table, name);
        if (lane == NO_ID) {
            return false;
        }
        settings->lanes |= LANE_BIT(lane);
    }
    settings->lanes |= settings->lanes & external ? 0 : external;
    return true;
}

static Text repeat_compile_options(const Invocation *invocation, const CompileSettings *settings) {
    Buffer repeated = {.arena = invocation->arena};
    if (option_given(invocation, "passes")) {
        repeat_option(&repeated,
                      &(GivenOption){&compile_options[0], option_value(invocation, "passes", "")});
        buffer_append_byte(&repeated, ' ');
    }
    buffer_append_string(&repeated, settings->use_shapes ? "" : "--no-shapes ");
    return buffer_text(&repeated);
}

bool read_budget(const Invocation *invocation, Budget *budget) {
    return option_number(invocation, "max-steps", 1, UNLIMITED, &budget->steps) &&
           option_number(invocation, "max-memory", 1, UNLIMITED, &budget->memory) &&
           option_number(invocation, "max-output", 1, UNLIMITED, &budget->output);
}

bool read_check_settings(const Invocation *invocation, CheckSettings *settings) {
    *settings = (CheckSettings){.budget = given_program_budget,
                                .timeout = DEFAULT_TIMEOUT_SECONDS,
                                .gc_stress = option_given(invocation, "gc-stress"),
                                .strict = option_given(invocation, "strict"),
                                .ignores_catalogue = option_given(invocation, "no-catalogue")};
    lanes_begin(&settings->table);
    if (!read_compile_settings(invocation, &settings->compile)) {
        return false;
    }
    settings->compile_options = repeat_compile_options(invocation, &settings->compile);
    return read_external_lanes(invocation, settings) && read_lane_list(invocation, settings) &&
           read_budget(invocation, &settings->budget) &&
           option_seconds(invocation, "timeout", &settings->timeout);
}

bool discover_operands(const Invocation *invocation, TextList paths, TextList *files) {
    for (uint32_t index = 0; index < paths.count; index++) {
        Text error;
        if (!discover_programs(invocation->arena, paths.items[index], files, &error)) {
            complain(EXIT_BAD_INPUT, "%s", error.bytes);
            return false;
        }
    }
    return true;
}
