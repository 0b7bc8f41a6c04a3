"""`history` and `show` on a database of 10,000 findings and a million sightings."""

import shutil
import sqlite3

from measure import ROOT, Bench, milliseconds, print_table

FINDINGS = 10_000
NIGHTS = 100

FILL = f"""
CREATE TEMP TABLE model AS SELECT * FROM evidence LIMIT 1;
DELETE FROM annotation; DELETE FROM standing; DELETE FROM observation;
DELETE FROM evidence; DELETE FROM finding; DELETE FROM run;
CREATE TEMP TABLE numbers AS
    WITH RECURSIVE each (n) AS (SELECT 1 UNION SELECT n + 1 FROM each WHERE n < {FINDINGS})
    SELECT n FROM each;
INSERT INTO run (number, id, branch, commit_id, started, command, label, campaign, seed, shard,
                 shard_count, options, lanes)
    SELECT n, printf('%016x', n), 'main', printf('%04x%036x', n, 0),
           (1735689600 + n * 86400) * 1000000, 'fuzz', 'night-' || n, 'bench', n, 0, 1, '', '{{}}'
    FROM numbers WHERE n <= {NIGHTS};
INSERT INTO finding
    SELECT n, printf('%012x', n * 2654435761), '1 wrong pass:fold loop,binary,local', 'wrong',
           'pass:p' || n % 10, 'normalized-vm-opt,structured-uasm-opt', 0, 'seed 1 #' || n, '.hako',
           '', 0, '', replace(printf('%.8c', 'x'), 'x', 'local total = total + 1' || char(10))
    FROM numbers;
INSERT INTO evidence
    SELECT n, expected, outcomes, printf('%.4000c', 'x'), ir_before, ir_after, mir
    FROM numbers, model;
INSERT INTO observation
    SELECT run.number, n, run.number < {NIGHTS} - 1 OR (n + run.number) % 3 > 0, 1 FROM run, numbers;
"""

QUESTIONS = [
    "history",
    "history --json",
    "history --status regressed",
    "history --stage pass:p3 --since 2025-04-01",
    "history --commit 0032",
    "history --runs",
    "history --compare night-99 night-100",
    f"show {5000 * 2654435761:012x}",
]


def build_database(bench: Bench) -> None:
    """Writes raw observations, and lets `db merge` derive the statuses."""
    raw = shutil.copy(ROOT / "tests/formats/results-v1.db", bench.scratch / "raw.db")
    connection = sqlite3.connect(raw)
    connection.executescript(FILL)
    connection.close()
    bench.run(bench.hakodiff, "db", "merge", raw)


def measure(bench: Bench) -> None:
    build_database(bench)
    print_table(["Question", "CPU"],
                [[question, milliseconds(bench.best(bench.hakodiff, *question.split()).cpu)]
                 for question in QUESTIONS])
