#include "oracle/lanes/round_trip.h"

#include "oracle/lanes/dump.h"

static const struct {
    DumpForm form;
    Format format;
} forms[] = {
    [VIA_PROGRAM_JSON] = {DUMP_PROGRAM_JSON, FORMAT_PROGRAM_JSON},
    [VIA_MIR_TEXT] = {DUMP_MIR, FORMAT_MIR_TEXT},
    [VIA_MIR_JSON] = {DUMP_MIR_JSON, FORMAT_MIR_JSON},
};

static const Stage interchange = {.kind = STAGE_INTERCHANGE};

const MirModule *round_trip(Build *build, const Lane *lane, Compilation *reader) {
    if (lane->via == VIA_PROGRAM_JSON ? !build_program(build)
                                      : !build_mir(build, lane->route, lane->passes)) {
        return NULL;
    }
    compilation_reset(reader);
    Buffer text = {.arena = &reader->arena};
    build->breadcrumb->stage = interchange;
    if (!dump_form(build, forms[lane->via].form, lane, &text)) {
        return NULL;
    }
    /* Whatever stage reads it back, a failure there is the trip's. */
    Breadcrumb unwatched = {0};
    Input written = {text_of(lane->name), buffer_text(&text), forms[lane->via].format};
    const MirModule *module =
        build_mir(&(Build){reader, &written, build->settings, &unwatched}, lane->route, 0);
    if (!module) {
        /* Not being able to read what we wrote must not pass for a refusal. */
        Buffer cause = {.arena = &reader->arena};
        diagnostic_render(reader, &reader->error, &cause);
        report_invariant(build->compilation, reader->error.rule ? reader->error.rule : "read-back",
                         (Span){0}, "what we wrote does not read back: %s",
                         buffer_text(&cause).bytes);
    }
    return module;
}
