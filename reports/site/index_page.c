/* The first page: totals, trends, the table of findings, what was exercised, and the runs. */
#include <math.h>

#include "compiler/support/memory.h"
#include "reports/site/pages.h"

enum { MOST_PREVIEW_BYTES = 300 };

static void render_tile(Buffer *out, const char *kind, uint64_t number, const char *caption) {
    buffer_format(out, "<div class=\"card tile %s\"><b>%s</b><span>%s</span></div>\n",
                  number ? kind : "", as_grouped(out->arena, number), caption);
}

static void render_totals(const SiteIndex *index, Buffer *out) {
    uint64_t counts[STATUS_REGRESSED + 1] = {0};
    uint64_t open = 0;
    for (uint32_t at = 0; at < index->findings.count; at++) {
        const FindingSummary *summary = &index->findings.items[at];
        counts[summary->status]++;
        open += summary->status != STATUS_FIXED && !summary->finding.is_dialect &&
                !summary->duplicate_of.length;
    }
    double seconds = index->overview.cpu_seconds;
    bool in_hours = seconds >= 360;
    buffer_format(out, "<h1>%s%s%s</h1>\n<p class=\"lead\">%s, %.1f CPU %s",
                  open ? as_count(out->arena, open, "open finding") : "No open findings",
                  index->branch.length ? " on " : "", as_markup(out->arena, index->branch),
                  as_count(out->arena, index->overview.runs, "run"),
                  in_hours ? seconds / 3600 : seconds, in_hours ? "hours" : "seconds");
    if (index->runs.count) {
        Moment latest = index->runs.items[0].moment;
        buffer_format(out, "; the latest on %s%s%s", latest.time.bytes,
                      latest.commit.length ? " at " : "",
                      as_markup(out->arena, commit_abbreviate(latest.commit)));
    }
    buffer_append_string(out, "</p>\n<div class=\"tiles\">\n");
    static const FindingStatus order[] = {STATUS_REGRESSED, STATUS_NEW, STATUS_KNOWN, STATUS_FIXED};
    for (size_t at = 0; at < COUNT_OF(order); at++) {
        const char *name = finding_status_name(order[at]);
        render_tile(out, name, counts[order[at]], name);
    }
    render_tile(out, "", index->overview.programs, "programs checked");
    buffer_append_string(out, "</div>\n");
}

static void render_headings(Buffer *out, const char *id, const char *headings) {
    buffer_format(out, "<div class=\"card scroll\"><table id=\"%s\" class=\"sortable\"><thead><tr>",
                  id);
    Text rest = text_of(headings);
    for (Text heading; text_next_piece(&rest, ',', &heading);) {
        buffer_format(out, "<th><button>%.*s</button></th>", TEXT_ARGUMENTS(heading));
    }
    buffer_append_string(out, "</tr></thead><tbody>\n");
}

static void render_moment(Buffer *out, Moment moment) {
    buffer_format(out, "<td data-key=\"%s\">%.10s <code class=\"faint\">%s</code></td>",
                  moment.time.bytes, moment.time.bytes,
                  as_markup(out->arena, commit_abbreviate(moment.commit)));
}

/* The start of a program, on one line. */
static Text preview(Arena *arena, Text source) {
    Buffer line = {.arena = arena};
    Text rest = text_clip(source, MOST_PREVIEW_BYTES);
    for (Text piece; text_next_piece(&rest, '\n', &piece);) {
        while (text_starts_with(piece, TEXT(" "))) {
            piece = text_slice(piece, 1, piece.length);
        }
        buffer_append_string(&line, line.length ? " " : "");
        buffer_append(&line, piece);
    }
    return buffer_text(&line);
}

static void render_finding_row(const FindingSummary *summary, Buffer *out) {
    Arena *arena = out->arena;
    const Finding *finding = &summary->finding;
    const char *status = finding_status_name(summary->status);
    const char *verdict = verdict_name(finding->verdict);
    const char *stage = as_markup(arena, finding->stage);
    const char *lanes = as_markup(arena, text_join(arena, &finding->lanes, ","));
    buffer_format(out,
                  "<tr data-status=\"%s\" data-verdict=\"%s\" data-stage=\"%s\" data-lane=\"%s\">"
                  "<td><a href=\"findings/%s.html\"><code>%s</code></a></td><td>",
                  status, verdict, stage, lanes, finding->id.bytes, finding->id.bytes);
    page_badge(out, status);
    if (summary->duplicate_of.length) {
        page_badge(out, "duplicate");
    }
    if (finding->is_dialect) {
        page_badge(out, "dialect");
    }
    buffer_format(out,
                  "</td><td>%s</td><td><code>%s</code></td>"
                  "<td class=\"preview\"><code>%s</code></td><td title=\"%s\">%u</td><td>%s</td>",
                  verdict, stage, as_markup(arena, preview(arena, finding->reproducer)), lanes,
                  finding->lanes.count, as_grouped(arena, summary->hits));
    render_moment(out, summary->first_seen);
    render_moment(out, summary->last_seen);
    buffer_append_string(out, "</tr>\n");
}

static void render_findings(const SummaryList *findings, Buffer *out) {
    buffer_append_string(out, "<div class=\"bar\"><h2 id=\"Findings\">Findings</h2>");
    if (findings->count == 0) {
        buffer_append_string(out,
                             "</div>\n<p class=\"card empty\">No run found a divergence.</p>\n");
        return;
    }
    /* site.js fills each menu from the rows. */
    buffer_append_string(
        out, "<form id=\"filters\"><output></output>"
             "<input type=\"search\" name=\"text\" placeholder=\"Filter\" aria-label=\"Filter\">"
             "<select name=\"status\"></select><select name=\"verdict\"></select>"
             "<select name=\"stage\"></select><select name=\"lane\"></select></form></div>\n");
    render_headings(out, "finding-table",
                    "ID,STATUS,VERDICT,STAGE,REPRODUCER,LANES,HITS,FIRST SEEN,LAST SEEN");
    for (uint32_t at = 0; at < findings->count; at++) {
        render_finding_row(&findings->items[at], out);
    }
    buffer_append_string(out, "</tbody></table></div>\n");
}

/* "shape:trim" is of the kind "shape". */
static Text feature_kind(Text name) {
    Text kind = name;
    text_next_piece(&name, ':', &kind);
    return kind;
}

static const char *kind_title(Arena *arena, Text kind) {
    static const char *const titles[][2] = {{"construct", "Language features"},
                                            {"operator", "Operators"},
                                            {"pattern", "Loop patterns"},
                                            {"shape", "Loop shapes"}};
    for (size_t at = 0; at < COUNT_OF(titles); at++) {
        if (text_is(kind, titles[at][0])) {
            return titles[at][1];
        }
    }
    return as_markup(arena, kind);
}

/* Bars are logarithmic, as what matters is whether the rare features were reached. */
static void render_feature_group(const FeatureCount *features, uint32_t count, Buffer *out) {
    Text kind = feature_kind(features[0].name);
    uint64_t most = 1;
    for (uint32_t at = 0; at < count; at++) {
        most = features[at].programs > most ? features[at].programs : most;
    }
    buffer_format(out, "<section class=\"card\"><h3>%s</h3><ul class=\"features\">\n",
                  kind_title(out->arena, kind));
    for (uint32_t at = 0; at < count; at++) {
        Text name = features[at].name;
        name = name.length > kind.length ? text_slice(name, kind.length + 1, name.length) : name;
        buffer_format(out, "<li%s style=\"--share:%.0f%%\"><span>%s</span><span>%s</span></li>\n",
                      features[at].programs ? "" : " class=\"never\"",
                      100 * log1p((double)features[at].programs) / log1p((double)most),
                      as_markup(out->arena, name), as_grouped(out->arena, features[at].programs));
    }
    buffer_append_string(out, "</ul></section>\n");
}

static void render_features(const HistoryOverview *overview, Buffer *out) {
    const FeatureCount *features = overview->features.items;
    buffer_format(out, "<h2 id=\"Coverage\">Coverage</h2>\n<p class=\"lead\">%s</p>\n",
                  overview->features.count
                      ? "How many programs exercised each feature. The bars are logarithmic."
                      : "No run has counted features yet.");
    for (uint32_t start = 0, end = 0; start < overview->features.count; start = end) {
        while (end < overview->features.count &&
               text_equals(feature_kind(features[end].name), feature_kind(features[start].name))) {
            end++;
        }
        render_feature_group(features + start, end - start, out);
    }
}

static void render_runs(const RunList *runs, Buffer *out) {
    buffer_append_string(out, "<h2 id=\"Runs\">Latest runs</h2>\n");
    render_headings(out, "run-table", RUN_HEADINGS);
    for (uint32_t at = 0; at < runs->count; at++) {
        TextList cells = run_cells(out->arena, &runs->items[at]);
        buffer_append_string(out, "<tr>");
        for (uint32_t cell = 0; cell < cells.count; cell++) {
            buffer_format(out, "<td>%s</td>", as_markup(out->arena, cells.items[cell]));
        }
        buffer_append_string(out, "</tr>\n");
    }
    buffer_append_string(out, "</tbody></table></div>\n");
}

void index_page_render(const SiteIndex *index, Buffer *out) {
    page_begin(out, "", TEXT("Overview"));
    render_totals(index, out);
    if (index->overview.trend.count) {
        buffer_append_string(out, "<div class=\"pair\">\n");
        chart_findings(&index->overview, out);
        chart_throughput(&index->overview, out);
        buffer_append_string(out, "</div>\n");
    }
    render_findings(&index->findings, out);
    render_features(&index->overview, out);
    render_runs(&index->runs, out);
    page_end(out, "");
}
