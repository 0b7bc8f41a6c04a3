/* Reads the database and writes the files. The index comes last, so that it never links to a page
 * that is not there. */
#include "reports/site.h"

#include <stdio.h>

#include "compiler/support/file.h"
#include "reports/site/pages.h"

extern const char embedded_site_css[];
extern const char embedded_site_js[];

enum { MOST_TREND_POINTS = 60, MOST_RUNS = 100 };

typedef struct {
    Store *store;
    const char *folder;
    StoreError *error;
    Arena page; /* for one page */
} Site;

static bool fail(const Site *site, Text message, bool is_bad_input) {
    snprintf(site->error->message, sizeof site->error->message, "%s", message.bytes);
    site->error->is_bad_input = is_bad_input;
    return false;
}

static bool write_file(Site *site, const char *name, Text content) {
    Text error;
    const char *path = text_format(&site->page, "%s/%s", site->folder, name).bytes;
    return file_write(&site->page, path, content, &error) || fail(site, error, false);
}

/* The reproducer goes beside the page as a test, so that the page's command works there. */
static bool write_finding(Site *site, Text id, Text branch) {
    arena_reset(&site->page);
    FindingRecord record;
    if (!history_record(site->store, id, branch, &site->page, &record)) {
        return false;
    }
    Buffer html = {.arena = &site->page};
    finding_page_render(&record, &html);
    Text stem = text_format(&site->page, "findings/%s", id.bytes);
    TestFileList files = finding_as_test(&site->page, &record.summary.finding, stem);
    VECTOR_PUSH(&site->page, &files,
                (TestFile){text_format(&site->page, "%s.html", stem.bytes), buffer_text(&html)});
    bool written = true;
    for (uint32_t at = 0; written && at < files.count; at++) {
        written = write_file(site, files.items[at].name.bytes, files.items[at].content);
    }
    return written;
}

static bool write_pages(Site *site, const SiteIndex *index) {
    Text error;
    const char *findings = text_format(&site->page, "%s/findings", site->folder).bytes;
    if (!file_make_folders(&site->page, findings, &error)) {
        return fail(site, error, true);
    }
    for (uint32_t at = 0; at < index->findings.count; at++) {
        if (!write_finding(site, index->findings.items[at].finding.id, index->branch)) {
            return false;
        }
    }
    Buffer html = {.arena = &site->page};
    index_page_render(index, &html);
    return write_file(site, "site.css", text_of(embedded_site_css)) &&
           write_file(site, "site.js", text_of(embedded_site_js)) &&
           write_file(site, "index.html", buffer_text(&html));
}

bool site_write(Store *store, Text branch, const char *folder, StoreError *error) {
    Arena arena = {0};
    Site site = {store, folder, error};
    SiteIndex index = {.branch = branch};
    HistoryFilter filter = {.branch = branch};
    bool written = history_findings(store, &filter, &arena, &index.findings) &&
                   history_runs(store, &filter, MOST_RUNS, &arena, &index.runs) &&
                   history_overview(store, branch, MOST_TREND_POINTS, &arena, &index.overview) &&
                   write_pages(&site, &index);
    arena_destroy(&site.page);
    arena_destroy(&arena);
    return written;
}
