/* The parts of the site. Each appends HTML to a Buffer that grows in an arena, and takes its own
 * memory from that arena. All text from the database goes through `as_markup`. */
#pragma once

#include "reports/finding_report.h"
#include "reports/text/markup.h"

typedef struct {
    Text branch;
    SummaryList findings;
    RunList runs;
    HistoryOverview overview;
} SiteIndex;

void index_page_render(const SiteIndex *index, Buffer *out);
void finding_page_render(const FindingRecord *record, Buffer *out);

/* `root` leads from the page's folder to the site's. */
void page_begin(Buffer *out, const char *root, Text title);
void page_end(Buffer *out, const char *root);
void page_badge(Buffer *out, const char *name);

void chart_findings(const HistoryOverview *overview, Buffer *out);
void chart_throughput(const HistoryOverview *overview, Buffer *out);

typedef struct {
    Text title;
    Text text;
} DiffSide;

/* What differs is green on the left, which is trusted, and red on the right. */
void diff_render(DiffSide left, DiffSide right, Buffer *out);

/* The control-flow graph of each function of a module, given as MIR text. */
void graphs_render(Text mir, Buffer *out);
