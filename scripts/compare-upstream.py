#!/usr/bin/env python3
"""Compares hakodiff with recorded results for upstream Hakorune's own programs.

TREE is a checkout of Hakorune, or a copy made by `hakodiff corpus fetch`. RESULTS has one JSON
object a line, with `path`, `sha256`, `stdout`, `exit`, and optionally `uses` and `disputed`.
Exits with 0 if every program gives its recorded result in every lane, 1 if not, 2 on bad input.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

UNSUPPORTED_FEATURES = {"weak", "lambda"}
LANES = ["ref"] + [
    f"{route}-{engine}{suffix}"
    for route in ("structured", "normalized")
    for engine in ("vm", "uasm")
    for suffix in ("", "-opt")
]
SECONDS_PER_RUN = 60


@dataclass(frozen=True)
class Record:
    path: str
    sha256: str
    stdout: str
    status: int
    comparable: bool

    @property
    def observable(self) -> bool:
        """Whether doing nothing at all would give another result."""
        return bool(self.stdout or self.status)


def read_records(results: Path) -> list[Record]:
    rows = [json.loads(line) for line in results.read_text("utf-8-sig").split("\n") if line.strip()]
    return [
        Record(
            row["path"],
            row["sha256"],
            row["stdout"],
            row["exit"],
            not row.get("disputed") and not UNSUPPORTED_FEATURES & set(row.get("uses", [])),
        )
        for row in rows
    ]


def lane_difference(binary: Path, program: Path, lane: str, record: Record) -> str | None:
    try:
        run = subprocess.run(
            [binary, "run", program, "--lane", lane],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS_PER_RUN,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"{lane}: no result after {SECONDS_PER_RUN} seconds"
    # A program may itself return 1 or 2, so the status alone does not rule out an error.
    for line in run.stderr.decode(errors="replace").splitlines():
        if not line.startswith(" ") and "warning: " not in line:
            return f"{lane}: {line}"
    if run.returncode != record.status:
        return f"{lane}: exits with {run.returncode}, not {record.status}"
    if run.stdout != record.stdout.encode():
        return f"{lane}: prints {run.stdout[:80]!r}, not {record.stdout.encode()[:80]!r}"
    return None


def difference(binary: Path, tree: Path, lanes: list[str], record: Record) -> str | None:
    program = (tree / record.path).absolute()
    if not program.is_file():
        return "the file is missing"
    if hashlib.sha256(program.read_bytes()).hexdigest() != record.sha256:
        return "the file is not the recorded one: its SHA-256 differs"
    differences = (lane_difference(binary, program, lane, record) for lane in lanes)
    return next(filter(None, differences), None)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tree", metavar="TREE", type=Path)
    parser.add_argument("results", metavar="RESULTS", type=Path)
    built = Path(__file__).resolve().parent.parent / "build" / "hakodiff"
    parser.add_argument("--hakodiff", type=Path, default=built, help="default: build/hakodiff")
    parser.add_argument("--lanes", default=",".join(LANES), help="default: all nine")
    parser.add_argument("-j", "--jobs", type=int, help="programs to run at once")
    return parser.parse_args()


def compare(arguments: argparse.Namespace) -> bool:
    lanes = arguments.lanes.split(",")
    recorded = read_records(arguments.results)
    records = [record for record in recorded if record.comparable]
    if not records or not arguments.tree.is_dir():
        raise ValueError("TREE must be a folder, and RESULTS must hold a program to compare")
    matching = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        causes = pool.map(
            lambda record: difference(arguments.hakodiff, arguments.tree, lanes, record), records
        )
        for record, cause in zip(records, causes):
            if cause:
                print(f"{record.path}: {cause}")
            else:
                matching.append(record)
    print(f"{len(matching)} of {len(records)} programs match in {', '.join(lanes)}")
    print(
        f"{sum(record.observable for record in matching)} of the "
        f"{sum(record.observable for record in records)} that print or exit non-zero match"
    )
    print(f"{len(recorded) - len(records)} left out: disputed, or using weak or lambdas")
    return len(matching) == len(records)


def main() -> int:
    try:
        return 0 if compare(parse_arguments()) else 1
    except KeyError as error:
        print(f"compare-upstream: a result has no {error}", file=sys.stderr)
    except (OSError, TypeError, ValueError) as error:
        print(f"compare-upstream: {error}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
