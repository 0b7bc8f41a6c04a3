#!/usr/bin/env python3
"""Times `history` and `show` on a database of 10,000 findings and a million sightings.

Usage: tests/bench/history.py [HAKODIFF]
"""

import pathlib
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
FINDINGS = 10_000
NIGHTS = 100
REPEATS = 7
LIMIT_SECONDS = 0.1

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


def build_database(hakodiff: str, folder: pathlib.Path) -> pathlib.Path:
    """Writes raw observations, and lets `db merge` derive the statuses."""
    raw, merged = folder / "raw.db", folder / "history.db"
    shutil.copy(ROOT / "tests/formats/results-v1.db", raw)
    connection = sqlite3.connect(raw)
    connection.executescript(FILL)
    connection.close()
    subprocess.run([hakodiff, "db", "merge", raw, "--db", merged], check=True)
    return merged


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str]) -> tuple[float, float]:
    """The median CPU time and the least wall time."""
    cpu, wall = [], []
    for _ in range(REPEATS):
        cpu_before, wall_before = cpu_seconds(), time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        cpu.append(cpu_seconds() - cpu_before)
        wall.append(time.monotonic() - wall_before)
    return sorted(cpu)[REPEATS // 2], min(wall)


def main() -> int:
    hakodiff = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/hakodiff")
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        database = build_database(hakodiff, pathlib.Path(folder))
        print(f"{database.stat().st_size / 1e6:.0f} MB\n{'CPU':>7} {'wall':>7}")
        for question in QUESTIONS:
            cpu, wall = measure([hakodiff, *question.split(), "--db", str(database)])
            print(f"{cpu * 1000:4.0f} ms {wall * 1000:4.0f} ms  {question}")
            slowest = max(slowest, cpu)
    return int(slowest > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
