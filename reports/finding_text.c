/* A finding in full, for a terminal or as a Markdown bug report. Both are the same facts and the
 * same sections. */
#include "compiler/support/escape.h"
#include "oracle/lane_table.h"
#include "reports/finding_report.h"
#include "reports/text/markup.h"

/* Keeps a bug report within what an issue tracker accepts. The reproducer is never cut. */
enum { MARKDOWN_SECTION_BYTES = 12000 };

static void add_section(Arena *arena, FactList *sections, const char *title, Text content) {
    if (content.length) {
        VECTOR_PUSH(arena, sections, (Fact){title, content});
    }
}

/* The sections that follow the reproducer. */
static FactList finding_sections(Arena *arena, const FindingRecord *record) {
    const Finding *finding = &record->summary.finding;
    Buffer lanes = {.arena = arena};
    lane_table_render(&finding->expected, &finding->outcomes, &lanes);
    Buffer timeline = {.arena = arena};
    for (uint32_t index = 0; index < record->periods.count; index++) {
        Text line = period_describe(arena, &record->periods.items[index]);
        buffer_format(&timeline, "%s\n", as_line(arena, line));
    }
    Buffer notes = {.arena = arena};
    for (uint32_t index = 0; index < record->notes.count; index++) {
        const Note *note = &record->notes.items[index];
        buffer_format(&notes, "%s UTC: %s\n", note->time.bytes, note->text.bytes);
    }
    FactList sections = {0};
    add_section(arena, &sections, "Outcomes", buffer_text(&lanes));
    add_section(arena, &sections, "IR before the blamed stage", finding->ir_before);
    add_section(arena, &sections, "IR after the blamed stage", finding->ir_after);
    add_section(arena, &sections, "Timeline", buffer_text(&timeline));
    add_section(arena, &sections, "Notes", buffer_text(&notes));
    return sections;
}

static void append_text_section(Buffer *out, const char *title, Text content) {
    buffer_format(out, "\n%s\n", title);
    buffer_append_indented(out, content, 2);
}

static Text commands_to_reproduce(Arena *arena, const Finding *finding, const char *database) {
    Buffer commands = {.arena = arena};
    buffer_format(&commands, "hakodiff export %s --corpus repro", finding->id.bytes);
    if (database) {
        buffer_append_string(&commands, " --db ");
        buffer_append_shell_word(&commands, text_of(database));
    }
    buffer_format(&commands, "\n%s", finding_command(arena, finding, "repro/").bytes);
    return buffer_text(&commands);
}

void finding_render_text(Arena *arena, const FindingRecord *record, const char *database,
                         Buffer *out) {
    const Finding *finding = &record->summary.finding;
    buffer_format(out, "Finding %s: %s\n", finding->id.bytes,
                  as_line(arena, finding_title(arena, finding)));
    FactList facts = finding_facts(arena, record);
    for (uint32_t index = 0; index < facts.count; index++) {
        buffer_format(out, "  %-12s  %s\n", facts.items[index].label,
                      as_line(arena, facts.items[index].value));
    }
    append_text_section(out, "Reproducer", finding->reproducer);
    if (finding->expected.output.length) {
        append_text_section(out, "Expected output", finding->expected.output);
    }
    FactList sections = finding_sections(arena, record);
    for (uint32_t index = 0; index < sections.count; index++) {
        append_text_section(out, sections.items[index].label, sections.items[index].value);
    }
    append_text_section(out, "To reproduce", commands_to_reproduce(arena, finding, database));
}

/* With its `.out` and `.exit`: where `ref` is at fault, only those show the bug. */
static void append_test_files(Arena *arena, const Finding *finding, Buffer *out) {
    TestFileList files = finding_as_test(arena, finding, finding->id);
    for (uint32_t index = 0; index < files.count; index++) {
        const TestFile *file = &files.items[index];
        buffer_format(out, "%s%s", as_code_span(arena, file->name),
                      file->content.length ? ":\n\n" : " is empty.\n\n");
        if (file->content.length) {
            buffer_append_string(out, as_code_block(arena, file->content,
                                                    index ? MARKDOWN_SECTION_BYTES : SIZE_MAX));
        }
    }
}

void finding_render_markdown(Arena *arena, const FindingRecord *record, Buffer *out) {
    const Finding *finding = &record->summary.finding;
    buffer_format(out, "# Finding %s: %s\n\n", finding->id.bytes,
                  as_code_span(arena, finding_title(arena, finding)));
    FactList facts = finding_facts(arena, record);
    for (uint32_t index = 0; index < facts.count; index++) {
        buffer_format(out, "- **%s:** %s\n", facts.items[index].label,
                      as_code_span(arena, facts.items[index].value));
    }
    buffer_append_string(out, "\n## Reproducer\n\n");
    append_test_files(arena, finding, out);
    buffer_format(out, "Save these in one folder, and run:\n\n%s",
                  as_code_block(arena, finding_command(arena, finding, ""), SIZE_MAX));
    FactList sections = finding_sections(arena, record);
    for (uint32_t index = 0; index < sections.count; index++) {
        buffer_format(out, "## %s\n\n%s", sections.items[index].label,
                      as_code_block(arena, sections.items[index].value, MARKDOWN_SECTION_BYTES));
    }
}
