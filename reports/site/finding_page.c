/* The page of one finding. */
#include "reports/site/pages.h"

enum { MOST_LISTING_BYTES = 256 * 1024, MOST_MESSAGE_BYTES = 4000 };

static void render_listing(Text source, Buffer *out) {
    Text rest = text_clip(source, MOST_LISTING_BYTES);
    size_t left_out = source.length - rest.length;
    buffer_append_string(out, "<pre class=\"listing\">");
    for (Text line; text_next_piece(&rest, '\n', &line);) {
        buffer_format(out, "<span>%s</span>\n", as_markup(out->arena, line));
    }
    buffer_append_string(out, "</pre>\n");
    if (left_out) {
        buffer_format(out, "<p class=\"faint\">%s</p>\n",
                      as_count(out->arena, left_out, "more byte"));
    }
}

static void render_reproducer(const Finding *finding, Buffer *out) {
    const char *name = as_markup(out->arena, finding_file_name(out->arena, finding));
    buffer_format(out,
                  "<section class=\"card\"><div class=\"bar\"><h3>Reproducer</h3>"
                  "<a href=\"%s\" download>%s</a></div>\n",
                  name, name);
    render_listing(finding->reproducer, out);
    buffer_format(out, "<pre class=\"command\">%s</pre></section>\n",
                  as_markup(out->arena, finding_command(out->arena, finding, "")));
}

static void render_facts(const FindingRecord *record, Buffer *out) {
    Arena *arena = out->arena;
    FactList facts = finding_facts(arena, record);
    buffer_append_string(out, "<section class=\"card\"><dl>\n");
    for (uint32_t index = 0; index < facts.count; index++) {
        buffer_format(out, "<dt>%s</dt><dd>%s</dd>\n", facts.items[index].label,
                      as_markup(arena, facts.items[index].value));
    }
    buffer_append_string(out, "</dl><h3>Timeline</h3><ul class=\"timeline\">\n");
    for (uint32_t index = 0; index < record->periods.count; index++) {
        const Period *period = &record->periods.items[index];
        buffer_format(out, "<li class=\"%s\">%s</li>\n", period->seen ? "regressed" : "fixed",
                      as_markup(arena, period_describe(arena, period)));
    }
    buffer_append_string(out, "</ul>\n");
    for (uint32_t index = 0; index < record->notes.count; index++) {
        const Note *note = &record->notes.items[index];
        buffer_format(out, "<blockquote><time>%s</time>%s</blockquote>\n", note->time.bytes,
                      as_markup(arena, note->text));
    }
    buffer_append_string(out, "</section>\n");
}

static void render_outcomes(const OutcomeList *outcomes, Buffer *out) {
    Arena *arena = out->arena;
    buffer_append_string(out, "<h2>Lanes</h2>\n<div class=\"card scroll\"><table><thead><tr>"
                              "<th>LANE</th><th>VERDICT</th><th>ENDING</th><th>MESSAGE</th></tr>"
                              "</thead><tbody>\n");
    for (uint32_t index = 0; index < outcomes->count; index++) {
        const Outcome *outcome = &outcomes->items[index];
        buffer_format(out, "<tr><td><code>%s</code></td><td>", as_markup(arena, outcome->lane));
        page_badge(out, verdict_name(outcome->verdict));
        buffer_format(out, "</td><td>%s</td><td class=\"message\">%s</td></tr>\n",
                      as_markup(arena, outcome_summary(arena, outcome)),
                      as_markup(arena, text_clip(outcome->message, MOST_MESSAGE_BYTES)));
    }
    buffer_append_string(out, "</tbody></table></div>\n");
}

static bool fail_alike(Arena *arena, const Outcome *left, const Outcome *right) {
    return verdict_is_failure(left->verdict) && verdict_is_failure(right->verdict) &&
           text_equals(left->output, right->output) &&
           text_equals(outcome_summary(arena, left), outcome_summary(arena, right));
}

static DiffSide output_side(Arena *arena, Text who, const Outcome *outcome) {
    Text title =
        text_format(arena, "%.*s: %s", TEXT_ARGUMENTS(who), outcome_summary(arena, outcome).bytes);
    return (DiffSide){title, outcome->output};
}

/* One diff for each way in which lanes went wrong. */
static void render_outputs(const Finding *finding, Buffer *out) {
    Arena *arena = out->arena;
    const OutcomeList *outcomes = &finding->outcomes;
    bool *is_shown = ARENA_ARRAY(arena, bool, outcomes->count);
    const char *heading = "<h2>Output</h2>\n";
    for (uint32_t index = 0; index < outcomes->count; index++) {
        const Outcome *outcome = &outcomes->items[index];
        TextList lanes = {0};
        for (uint32_t other = index; other < outcomes->count; other++) {
            if (!is_shown[other] && fail_alike(arena, outcome, &outcomes->items[other])) {
                is_shown[other] = true;
                VECTOR_PUSH(arena, &lanes, outcomes->items[other].lane);
            }
        }
        if (lanes.count) {
            buffer_append_string(out, heading);
            heading = "";
            diff_render(output_side(arena, TEXT("expected"), &finding->expected),
                        output_side(arena, lanes_in_brief(arena, &lanes), outcome), out);
        }
    }
}

static void render_ir(const Finding *finding, Buffer *out) {
    if (finding->ir_before.length || finding->ir_after.length) {
        buffer_append_string(out, "<h2>IR</h2>\n");
        Text before = text_format(out->arena, "before %s", finding->stage.bytes);
        Text after = text_format(out->arena, "after %s", finding->stage.bytes);
        diff_render((DiffSide){before, finding->ir_before}, (DiffSide){after, finding->ir_after},
                    out);
    }
    if (finding->mir.length) {
        buffer_append_string(out, "<h2>Control flow</h2>\n");
        graphs_render(finding->mir, out);
    }
}

void finding_page_render(const FindingRecord *record, Buffer *out) {
    const Finding *finding = &record->summary.finding;
    page_begin(out, "../", finding->id);
    buffer_format(out, "<h1>%s ", as_markup(out->arena, finding_title(out->arena, finding)));
    page_badge(out, finding_status_name(record->summary.status));
    buffer_format(out,
                  "</h1>\n<p class=\"lead\">Finding <code>%s</code></p>\n<div class=\"pair\">\n",
                  finding->id.bytes);
    render_reproducer(finding, out);
    render_facts(record, out);
    buffer_append_string(out, "</div>\n");
    render_outputs(finding, out);
    render_ir(finding, out);
    render_outcomes(&finding->outcomes, out);
    if (finding->original.length && !text_equals(finding->original, finding->reproducer)) {
        buffer_format(
            out, "<details class=\"card\"><summary>The program before reduction, %s</summary>\n",
            as_count(out->arena, finding->original.length, "byte"));
        render_listing(finding->original, out);
        buffer_append_string(out, "</details>\n");
    }
    page_end(out, "../");
}
