/* One finding for its readers: as text, as JSON, as a bug report and as a corpus test. */
#pragma once

#include "reports/history.h"

/* These give raw text, which each format escapes in its own way. */
typedef struct {
    const char *label;
    Text value;
} Fact;

typedef VECTOR(Fact) FactList;

FactList finding_facts(Arena *arena, const FindingRecord *record);
/* Such as "wrong in pass:fold". */
Text finding_title(Arena *arena, const Finding *finding);
/* Its id and suffix become the names of files, so check those that come from one. */
bool finding_has_safe_names(const Finding *finding);
/* Such as "ID.hako". */
Text finding_file_name(Arena *arena, const Finding *finding);
/* The command that reproduces it, once it has been saved under that name in `folder`. */
Text finding_command(Arena *arena, const Finding *finding, const char *folder);
/* Such as "main: seen in 3 runs, from ... to ...". */
Text period_describe(Arena *arena, const Period *period);
/* The start of a commit's hash; any other name is kept whole. */
Text commit_abbreviate(Text commit);

/* The first of many lanes, and how many more there are. */
Text lanes_in_brief(Arena *arena, const TextList *lanes);

/* A run as a row of a table with these headings. */
#define RUN_HEADINGS "RUN,STARTED,COMMAND,BRANCH,COMMIT,PROGRAMS,SECONDS,FINDINGS,LABEL"
TextList run_cells(Arena *arena, const RunSummary *run);

/* One line. `change`, unless it is empty, says how two runs differ on the finding. */
void finding_summary_json(const FindingSummary *summary, const char *change, Buffer *out);
json_t *finding_record_json(const FindingRecord *record);

/* `database` is the path to give the commands that it suggests, or NULL for the default. */
void finding_render_text(Arena *arena, const FindingRecord *record, const char *database,
                         Buffer *out);
void finding_render_markdown(Arena *arena, const FindingRecord *record, Buffer *out);

typedef struct {
    Text name;
    Text content;
} TestFile;

typedef VECTOR(TestFile) TestFileList;

/* The reproducer, with its `.out` and `.exit` if the expected outcome can be stated in them. */
TestFileList finding_as_test(Arena *arena, const Finding *finding, Text name);
