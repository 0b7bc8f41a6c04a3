/* The results database: statuses, merging, and what it does with bad files and a bad environment.
 */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/support/file.h"
#include "compiler/support/json.h"
#include "reports/database/sql.h"
#include "reports/finding_report.h"
#include "reports/merge.h"
#include "tests/unit/sample_finding.h"
#include "tests/unit/testing.h"

static Arena arena;
static StoreError error;
static const char bug[] = "aaaaaaaaaaaa";
static char folder[] = "/tmp/hakodiff-store-XXXXXX";

static Store *open_store(const char *path, StoreAccess access) {
    Store *store = store_open(path, access, &error);
    if (!store) {
        fail_msg("%s", error.message);
    }
    return store;
}

static void begin(Store *store, const char *branch, int64_t commit_time) {
    RunDescription run = {.command = TEXT("check"),
                          .branch = text_of(branch),
                          .commit = text_format(&arena, "c%d", (int)commit_time),
                          .commit_time = commit_time};
    assert_true(store_begin_run(store, &run));
}

static FindingStatus file(Store *store, const char *id, const char *reproducer) {
    Finding finding = sample_finding(&arena, id, reproducer);
    FindingStatus status;
    assert_true(store_add_finding(store, &finding, &status));
    return status;
}

static FindingStatus see(Store *store, const char *branch, int64_t commit_time) {
    begin(store, branch, commit_time);
    return file(store, bug, "print(1 + 2)\n");
}

static FindingStatus pass(Store *store, const char *branch, int64_t commit_time) {
    begin(store, branch, commit_time);
    FindingStatus status;
    assert_true(store_add_replay(store, text_of(bug), false, &status));
    return status;
}

static FindingSummary summary_on(Store *store, const char *branch) {
    FindingRecord record;
    assert_true(history_record(store, text_of(bug), text_of(branch), &arena, &record));
    return record.summary;
}

static Text bytes_of(const char *path) {
    Text content;
    Text message;
    assert_true(file_read(&arena, path, &content, &message));
    return content;
}

static void assert_child_succeeds(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

TEST(a_finding_is_new_known_fixed_then_regressed) {
    Store *store = open_store("life.db", STORE_WRITE);
    assert_int_equal(see(store, "main", 1), STATUS_NEW);
    assert_int_equal(file(store, bug, "print(1 + 2)\n"), STATUS_NEW);
    assert_int_equal(see(store, "main", 2), STATUS_KNOWN);
    assert_int_equal(pass(store, "main", 3), STATUS_FIXED);
    assert_int_equal(see(store, "main", 4), STATUS_REGRESSED);
    assert_int_equal(see(store, "main", 4), STATUS_REGRESSED);
    assert_true(store_add_hits(store, text_of(bug), 10));
    FindingSummary summary = summary_on(store, "");
    assert_int_equal(summary.hits, 15);
    assert_text_equal(summary.first_seen.commit, "c1");
    assert_text_equal(summary.last_seen.commit, "c4");
    assert_true(text_equals(summary.finding.outcomes.items[1].output, AWKWARD_OUTPUT));
    store_close(store);
}

TEST(a_fix_on_one_branch_is_no_regression_on_another) {
    Store *store = open_store("branches.db", STORE_WRITE);
    see(store, "main", 1);
    assert_int_equal(pass(store, "fix", 2), STATUS_FIXED);
    assert_int_equal(see(store, "main", 3), STATUS_KNOWN);
    assert_int_equal(summary_on(store, "fix").status, STATUS_FIXED);
    assert_text_equal(summary_on(store, "").branch, "main");
    store_close(store);
}

TEST(bisecting_old_commits_changes_no_status) {
    Store *store = open_store("bisect.db", STORE_WRITE);
    see(store, "main", 10);
    pass(store, "main", 1);
    assert_int_equal(summary_on(store, "main").status, STATUS_NEW);
    pass(store, "main", 20);
    assert_int_equal(see(store, "main", 5), STATUS_KNOWN);
    assert_int_equal(summary_on(store, "main").status, STATUS_FIXED);
    assert_text_equal(summary_on(store, "main").first_seen.commit, "c5");
    store_close(store);
}

TEST(the_shortest_reproducer_that_still_fails_is_kept) {
    Store *store = open_store("shorter.db", STORE_WRITE);
    see(store, "main", 1);
    file(store, bug, "print(3)\n");
    file(store, bug, "print(1 + 1 + 1)\n");
    assert_text_equal(summary_on(store, "").finding.reproducer, "print(3)\n");
    pass(store, "main", 2);
    see(store, "main", 3);
    FindingList findings = {0};
    assert_true(store_load_reproducers(store, &arena, &findings));
    assert_int_equal(findings.count, 1);
    assert_text_equal(findings.items[0].reproducer, "print(1 + 2)\n");
    assert_text_equal(findings.items[0].expected.output, "3\n");
    store_close(store);
}

static void merge_into(Store *target, const char *path, TextList *run_ids) {
    Store *source = open_store(path, STORE_READ);
    MergeCounts added;
    assert_true(store_merge(target, source, &arena, run_ids, &added));
    store_close(source);
}

/* Merges the files named by each letter, and describes the result. */
static Text merged_history(const char *order) {
    Store *store = open_store(text_format(&arena, "merged-%s", order).bytes, STORE_WRITE);
    TextList run_ids = {0};
    for (const char *name = order; *name; name++) {
        merge_into(store, text_format(&arena, "%c", *name).bytes, &run_ids);
    }
    FindingRecord record;
    assert_true(history_record(store, text_of(bug), TEXT(""), &arena, &record));
    Buffer text = {.arena = &arena};
    buffer_append_json(&text, finding_record_json(&record), JSON_COMPACT);
    buffer_format(&text, "%d programs",
                  (int)query_finish(query_start(store, "SELECT sum(programs) FROM runs", NULL, 0)));
    store_close(store);
    return buffer_text(&text);
}

TEST(merging_in_any_order_any_number_of_times_gives_one_history) {
    Store *first = open_store("a", STORE_WRITE);
    see(first, "main", 1);
    assert_true(store_update_run(first, &(RunTotals){.programs = 5}, false));
    assert_true(history_add_note(first, text_of(bug), TEXT("from a")));
    /* `b` holds an early copy of a run that then goes on. */
    Store *second = open_store("b", STORE_WRITE);
    merge_into(second, "a", &(TextList){0});
    assert_true(store_add_hits(first, text_of(bug), 6));
    assert_true(store_update_run(first, &(RunTotals){.programs = 70}, true));
    pass(second, "main", 2);
    assert_true(history_add_note(second, text_of(bug), TEXT("from b")));
    Store *third = open_store("c", STORE_WRITE);
    see(third, "main", 3);
    file(third, bug, "print(3)\n");
    file(third, "bbbbbbbbbbbb", "print(4)\n");
    assert_true(history_mark_duplicate(third, text_of(bug), TEXT("bbbbbbbbbbbb")));
    store_close(first);
    store_close(second);
    store_close(third);

    Text history = merged_history("abc");
    const char *const facts[] = {"\"regressed\"", "\"hits\":9,",  "print(3)",   "from a",
                                 "from b",        "duplicate_of", "70 programs"};
    for (size_t index = 0; index < COUNT_OF(facts); index++) {
        assert_text_contains(history, facts[index]);
    }
    const char *const orders[] = {"acb", "bac", "bca", "cab", "cba", "abcabcb"};
    for (size_t index = 0; index < COUNT_OF(orders); index++) {
        assert_text_equal(merged_history(orders[index]), history.bytes);
    }
}

TEST(shards_count_as_one_campaign) {
    Store *store = open_store("shards.db", STORE_WRITE);
    RunDescription run = {.campaign = TEXT("v1"), .seed = UINT64_MAX, .shard_count = 3};
    TextList run_ids = {0};
    for (run.shard = 0; run.shard < 3; run.shard += 2) {
        assert_true(store_begin_run(store, &run));
        VECTOR_PUSH(&arena, &run_ids, store->run_id);
        assert_int_equal(file(store, bug, "print(3)\n"), STATUS_NEW);
        assert_true(store_update_run(store, &(RunTotals){.next_index = 40}, run.shard == 0));
    }
    CampaignList campaigns = {0};
    assert_true(store_list_shards(store, &run_ids, &arena, &campaigns));
    assert_int_equal(campaigns.count, 1);
    assert_int_equal(campaigns.items[0].missing.count, 1);
    assert_int_equal(campaigns.items[0].missing.items[0], 1);
    assert_int_equal(campaigns.items[0].unfinished.count, 1);
    assert_int_equal(campaigns.items[0].unfinished.items[0], 2);

    bool found = false;
    uint64_t seed = 0;
    uint64_t next_index = 0;
    run.shard = 2;
    run.seed = 1;
    assert_true(store_find_campaign(store, &run, true, &found, &seed, &next_index) && !found);
    assert_true(store_find_campaign(store, &run, false, &found, &seed, &next_index) && found);
    assert_true(seed == UINT64_MAX && next_index == 40);
    store_close(store);
}

static void assert_refused_untouched(const char *path, const char *cause) {
    Text before = bytes_of(path);
    for (StoreAccess access = STORE_READ; access <= STORE_WRITE; access++) {
        assert_null(store_open(path, access, &error));
        assert_true(error.is_bad_input);
        assert_text_contains(text_of(error.message), cause);
        assert_true(text_equals(bytes_of(path), before));
    }
}

/* Leaves the change in the file's log, as a killed process would. */
static void change_and_abandon(const char *path, const char *sql) {
    sqlite3 *connection = NULL;
    sqlite3_open(path, &connection);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    assert_int_equal(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(connection);
}

TEST(a_foreign_or_newer_file_is_refused_untouched) {
    Text message;
    assert_true(file_write(&arena, "notes.txt", TEXT("x"), &message));
    assert_refused_untouched("notes.txt", "not a hakodiff database");
    change_and_abandon("other.db", "PRAGMA journal_mode = WAL; CREATE TABLE run (x)");
    assert_refused_untouched("other.db", "not a hakodiff database");
    store_close(open_store("newer.db", STORE_WRITE));
    change_and_abandon("newer.db", "PRAGMA user_version = 99");
    assert_refused_untouched("newer.db", "newer hakodiff");
    change_and_abandon("newer.db", "PRAGMA wal_checkpoint(TRUNCATE)");
    assert_refused_untouched("newer.db", "newer hakodiff");
    assert_null(store_open("absent.db", STORE_READ, &error));
    assert_int_not_equal(access("absent.db", F_OK), 0);
}

/* An empty file is version 0, which is all that there is to upgrade from so far. */
TEST(a_reader_upgrades_a_copy_and_a_writer_the_file) {
    static const char path[] = "file:odd ?#%41 é.db";
    Text message;
    assert_true(file_write(&arena, path, TEXT(""), &message));
    Store *store = open_store(path, STORE_READ);
    assert_true(store_load_reproducers(store, &arena, &(FindingList){0}));
    store_close(store);
    assert_int_equal(bytes_of(path).length, 0);
    store_close(open_store(path, STORE_WRITE));
    assert_true(text_starts_with(bytes_of(path), TEXT("SQLite format 3")));
}

TEST(a_read_only_database_opens_for_reading) {
    enum { NOBODY = 65534 };
    assert_int_equal(mkdir("frozen", 0755), 0);
    Store *store = open_store("frozen/a.db", STORE_WRITE);
    see(store, "main", 1);
    store_close(store);
    assert_int_equal(chmod("frozen/a.db", 0444) | chmod("frozen", 0555) | chmod(".", 0755), 0);
    pid_t child = fork();
    if (child == 0) {
        FindingList findings = {0};
        bool works = (getuid() != 0 || setuid(NOBODY) == 0) &&
                     (store = store_open("frozen/a.db", STORE_READ, &error)) &&
                     store_load_reproducers(store, &arena, &findings) && findings.count == 1 &&
                     !store_open("frozen/a.db", STORE_WRITE, &error) &&
                     strstr(error.message, "cannot write to");
        _exit(!works);
    }
    assert_child_succeeds(child);
    assert_int_equal(chmod("frozen", 0755), 0);
}

static pid_t start_writer(int hits) {
    pid_t child = fork();
    if (child == 0) {
        Store *store = store_open("shared.db", STORE_WRITE, &error);
        Finding finding = sample_finding(&arena, bug, "print(3)\n");
        FindingStatus status;
        bool works = store && store_begin_run(store, &(RunDescription){0}) &&
                     store_add_finding(store, &finding, &status);
        while (works && --hits) {
            works = store_add_hits(store, finding.id, 1);
        }
        store_close(store);
        _exit(!works);
    }
    return child;
}

TEST(two_campaigns_and_a_reader_share_one_new_file) {
    pid_t writers[] = {start_writer(300), start_writer(300)};
    for (int reads = 0; reads < 50; reads += access("shared.db", F_OK) == 0) {
        if (reads) {
            Store *store = open_store("shared.db", STORE_READ);
            assert_true(history_findings(store, &(HistoryFilter){0}, &arena, &(SummaryList){0}));
            store_close(store);
        }
    }
    assert_child_succeeds(writers[0]);
    assert_child_succeeds(writers[1]);
    Store *store = open_store("shared.db", STORE_READ);
    assert_int_equal(summary_on(store, "").hits, 600);
    store_close(store);
}

TEST(a_full_disk_gives_a_clear_error_and_loses_nothing) {
    Store *store = open_store("full.db", STORE_WRITE);
    see(store, "main", 1);
    sql_script(store, "PRAGMA max_page_count = 1");
    Finding finding = sample_finding(&arena, "bbbbbbbbbbbb", "print(4)\n");
    finding.original = text_format(&arena, "%100000s", "");
    FindingStatus status;
    assert_false(store_add_finding(store, &finding, &status));
    assert_false(error.is_bad_input);
    assert_text_contains(text_of(error.message), "full.db: the disk is full");
    assert_true(store_add_hits(store, text_of(bug), 1));
    FindingList findings = {0};
    assert_true(store_load_reproducers(store, &arena, &findings));
    assert_int_equal(findings.count, 1);
    store_close(store);
}

TEST(a_night_that_replays_ten_thousand_findings_adds_under_a_megabyte) {
    enum { FINDINGS = 10000 };
    Store *store = open_store("nights.db", STORE_WRITE);
    EXECUTE(store,
            "WITH RECURSIVE each (n) AS (SELECT 1 UNION SELECT n + 1 FROM each WHERE n < ?) "
            "INSERT INTO finding SELECT n, printf('%012x', n), '', 'wrong', 'vm', '', 0, '', '', "
            "'', 0, '', '' FROM each",
            sql_integer(FINDINGS));
    int64_t bytes[2];
    for (size_t night = 0; night < COUNT_OF(bytes); night++) {
        begin(store, "main", 1);
        for (int number = 1; number <= FINDINGS; number++) {
            FindingStatus status;
            Text id = text_format(&arena, "%012x", number);
            assert_true(store_add_replay(store, id, night == 0, &status));
        }
        bytes[night] = EXECUTE(store,
                               "SELECT page_count * page_size FROM pragma_page_count(?), "
                               "pragma_page_size",
                               sql_text(TEXT("main")));
    }
    assert_in_range(bytes[1] - bytes[0], 1, 1000000);
    store_close(store);
}

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_folder(void **state) {
    (void)state;
    arena_destroy(&arena);
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_is_new_known_fixed_then_regressed),
        cmocka_unit_test(a_fix_on_one_branch_is_no_regression_on_another),
        cmocka_unit_test(bisecting_old_commits_changes_no_status),
        cmocka_unit_test(the_shortest_reproducer_that_still_fails_is_kept),
        cmocka_unit_test(merging_in_any_order_any_number_of_times_gives_one_history),
        cmocka_unit_test(shards_count_as_one_campaign),
        cmocka_unit_test(a_foreign_or_newer_file_is_refused_untouched),
        cmocka_unit_test(a_reader_upgrades_a_copy_and_a_writer_the_file),
        cmocka_unit_test(a_read_only_database_opens_for_reading),
        cmocka_unit_test(two_campaigns_and_a_reader_share_one_new_file),
        cmocka_unit_test(a_full_disk_gives_a_clear_error_and_loses_nothing),
        cmocka_unit_test(a_night_that_replays_ten_thousand_findings_adds_under_a_megabyte),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
