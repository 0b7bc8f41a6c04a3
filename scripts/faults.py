#!/usr/bin/env python3
"""Seeds the faults of tests/faults in a scratch copy, fuzzes each, and prints a scoreboard.

The copy and its build stay in build/faults, so each fault recompiles only what it touches.
"""

import argparse
import filecmp
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ["CMakeLists.txt", "LICENSE", "cmake", "cli", "compiler", "corpus", "fuzz", "oracle"]
SOURCES += ["reports"]

MOST_SECONDS = 60
MOST_MEDIAN_SECONDS = 2
MOST_FINDINGS = 3
MOST_LINES = 15
MOST_PROGRAMS = 50_000  # where the search for a first hit gives up
PAST_FIRST_HIT = 3  # the whole campaign is at least this many times as long as that search

Json = dict[str, Any]


class Trouble(Exception):
    """The faults could not be tried, so there is no score."""


@dataclass(frozen=True)
class Fault:
    path: Path
    stage: str
    blamed_as: str  # the stage itself, unless the patch says that blame cannot know better

    @staticmethod
    def read(path: Path) -> "Fault":
        header = dict(re.findall(r"^([A-Z][a-z ]+): (.*)$", path.read_text(), re.MULTILINE))
        if "Mistake" not in header or "Stage" not in header:
            raise Trouble(f"{path} needs a 'Mistake:' line and a 'Stage:' line")
        return Fault(path, header["Stage"], header.get("Blamed as", header["Stage"]))

    @property
    def name(self) -> str:
        return self.path.stem


def run(*command: object, statuses: Sequence[int] = (0,)) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in statuses:
        raise Trouble(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def patch(folder: Path, fault: Fault, *options: str) -> None:
    run("patch", "-p1", "--force", "--fuzz=1", "--no-backup-if-mismatch", "--reject-file=-",
        "-d", folder, "-i", fault.path, *options)  # fmt: skip


def source_files(folder: Path) -> set[Path]:
    found = [path for name in SOURCES for path in [folder / name, *(folder / name).rglob("*")]]
    return {path.relative_to(folder) for path in found if path.is_file()}


class Scratch:
    """A copy of the sources, with a build of its own."""

    def __init__(self, folder: Path) -> None:
        self.source = folder
        self.build = folder / "build"

    def restore(self) -> None:
        """Only files that differ are written, so make rebuilds no more than it must."""
        wanted = source_files(ROOT)
        for path in source_files(self.source) - wanted:
            (self.source / path).unlink()
        for path in wanted:
            copy = self.source / path
            if not copy.exists() or not filecmp.cmp(ROOT / path, copy, shallow=False):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(ROOT / path, copy)

    def compile(self, faults: Sequence[Fault], binary: Path) -> Path:
        self.restore()
        for fault in faults:
            patch(self.source, fault)
        if not (self.build / "cmake_install.cmake").exists():
            cache = ["-DCMAKE_C_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
            run("cmake", "-S", self.source, "-B", self.build, *cache)
        run("cmake", "--build", self.build, "--target", "hakodiff", "-j", os.cpu_count() or 1)
        return Path(shutil.copy(self.build / "hakodiff", binary))


@dataclass
class Campaign:
    """Fuzzing by generation alone, on one core, with one seed."""

    binary: Path
    seed: int

    def command(self, count: int, *options: object) -> list[str]:
        words = [self.binary, "fuzz", "--json", "-j1", "--seed", self.seed, "--count", count]
        return [str(word) for word in [*words, *options]]

    def first_hit(self) -> tuple[int, float] | None:
        """The programs and the CPU-seconds up to the first finding, its reduction included."""
        command = self.command(MOST_PROGRAMS, "--no-db")
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as fuzz:
            assert fuzz.stdout
            first = json.loads(fuzz.stdout.readline())
            fuzz.terminate()
            rest = fuzz.stdout.read().splitlines()
        if "program" not in first:
            return None
        return int(first["program"].split("#")[1]) + 1, json.loads(rest[-1])["cpu_seconds"]

    def findings(self, count: int, database: Path) -> list[Json]:
        """What the database holds after `count` programs, which follow a replay of its findings."""
        record = ["--db", database, "--branch", "seeded", "--commit", self.binary.name]
        run(*self.command(count, *record), statuses=(0, 1))
        history = run(self.binary, "history", "--json", "--db", database)
        ids = [json.loads(line)["id"] for line in history.splitlines()]
        return [json.loads(run(self.binary, "show", id, "--json", "--db", database)) for id in ids]


def replay_problems(faulty: Campaign, mended: Campaign, database: Path) -> Iterator[str]:
    for campaign, status in (faulty, "known"), (mended, "fixed"):
        if any(finding["status"] != status for finding in campaign.findings(1, database)):
            yield f"a replay does not make every finding {status}"


def line_count(finding: Json) -> int:
    return len(finding["reproducer"].splitlines())


def caught_by(finding: Json) -> str:
    _, verdict, _, code, *_ = finding["signature"].split("|")
    return str(code if verdict == "invariant" else verdict)


def listed(words: Iterator[str]) -> str:
    return ", ".join(sorted(set(words)))


def print_row(*cells: object) -> None:
    print("{:29} {:12} {:>8} {:>6} {:>8} {:>5}  {:19} {}".format(*cells).rstrip(), flush=True)


class Trial:
    """Seeds faults, and remembers how the product did."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.scratch = Scratch(options.scratch)
        self.mended = Campaign(self.scratch.compile([], folder / "mended"), options.seed)
        self.seconds: list[float] = []
        self.failures = 0

    def seeded(self, faults: Sequence[Fault]) -> tuple[Campaign, Path]:
        name = "+".join(fault.name[:3] for fault in faults)
        database = self.folder / f"{name}.db"
        database.unlink(missing_ok=True)
        binary = self.scratch.compile(faults, self.folder / name)
        return Campaign(binary, self.options.seed), database

    def show(self, findings: list[Json]) -> None:
        for finding in findings if self.options.verbose else []:
            print(f"\n  {finding['signature']} ({finding['hits']} hits)")
            print(re.sub(r"(?m)^(?=.)", "    ", finding["reproducer"]), flush=True)

    def score_alone(self, fault: Fault) -> None:
        campaign, database = self.seeded([fault])
        hit = campaign.first_hit()
        self.seconds.append(hit[1] if hit else float("inf"))
        if not hit:
            print_row(fault.name, "-", "-", "-", 0, "-", "-", "FAILED: not found")
            self.failures += 1
            return
        programs, seconds = hit
        findings = campaign.findings(max(self.options.count, programs * PAST_FIRST_HIT), database)
        lines = max(map(line_count, findings))
        stages = listed(finding["stage"] for finding in findings)
        criteria = {
            "too slow": seconds <= MOST_SECONDS,
            "too many findings": len(findings) <= MOST_FINDINGS,
            "too long": lines <= MOST_LINES,
            f"the stage is {fault.stage}": all(
                finding["stage"] in (fault.stage, fault.blamed_as) for finding in findings
            ),
        }
        problems = [problem for problem, holds in criteria.items() if not holds]
        problems += replay_problems(campaign, self.mended, database)
        remark = "ok" if fault.stage == stages else f"known limit: the stage is {fault.stage}"
        print_row(fault.name, listed(map(caught_by, findings)), programs, f"{seconds:.2f}",
                  len(findings), lines, stages,
                  "FAILED: " + "; ".join(problems) if problems else remark)  # fmt: skip
        self.show(findings)
        self.failures += bool(problems)

    def score_each(self, faults: Sequence[Fault]) -> None:
        print_row("fault", "caught by", "programs", "CPU s", "findings", "lines", "blamed", "")
        for fault in faults:
            self.score_alone(fault)
        median = statistics.median(self.seconds)
        print(f"\n{len(faults) - self.failures} of {len(faults)} meet every criterion; "
              f"the median time to a finding is {median:.2f} CPU-seconds")  # fmt: skip
        if median > MOST_MEDIAN_SECONDS:
            print(f"FAILED: the median must be at most {MOST_MEDIAN_SECONDS}")
            self.failures += 1

    def score_together(self, faults: Sequence[Fault]) -> None:
        """A fault is told apart by a finding that it alone, of all these, reproduces."""
        campaign, database = self.seeded(faults)
        findings = campaign.findings(self.options.count * len(faults), database)
        self.show(findings)
        causes: dict[str, list[Fault]] = {finding["id"]: [] for finding in findings}
        for fault in faults:
            alone, copy = self.seeded([fault])
            shutil.copyfile(database, copy)
            for finding in alone.findings(1, copy):
                if finding["status"] == "known":
                    causes[finding["id"]].append(fault)
        print(f"one campaign, {len(faults)} faults at once: {len(findings)} findings")
        for fault in faults:
            own = [finding for finding in findings if causes[finding["id"]] == [fault]]
            names = listed(f"{finding['id']} in {finding['stage']}" for finding in own)
            print(f"  {fault.name:29} {names or 'FAILED: no finding of its own'}")
            self.failures += not own


def chosen_faults(names: Sequence[str]) -> list[Fault]:
    paths = sorted((ROOT / "tests/faults").glob("*.patch"))
    for name in names:
        if not any(path.name.startswith(name) for path in paths):
            raise Trouble(f"no fault in tests/faults starts with {name}")
    return [Fault.read(path) for path in paths if not names or path.name.startswith(tuple(names))]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="how a patch's name starts (default: all)")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--check", action="store_true", help="only check that the patches apply")
    mode("--together", action="store_true", help="seed them at once; each needs its own finding")
    mode("--build", type=Path, metavar="BINARY", help="only build, with all of them seeded")
    add("--seed", type=int, default=1, help="of the campaigns (default: 1)")
    add("--count", type=int, default=2000, help="the fewest programs a fault gets (default: 2000)")
    add("--verbose", action="store_true", help="show each finding's signature and reproducer")
    add("--keep", type=Path, metavar="FOLDER", help="leave the binaries and databases here")
    add("--scratch", type=Path, metavar="FOLDER", default=ROOT / "build/faults",
        help="for the copy and its build (default: build/faults)")  # fmt: skip
    return parser.parse_args()


def main() -> int:
    options = read_options()
    faults = chosen_faults(options.names)
    for fault in faults:
        patch(ROOT, fault, "--dry-run")
    if options.check:
        print(f"all {len(faults)} patches apply")
        return 0
    if options.build:
        Scratch(options.scratch).compile(faults, options.build)
        return 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        trial = Trial(options, folder.resolve())
        (trial.score_together if options.together else trial.score_each)(faults)
    return 1 if trial.failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Trouble as trouble:
        print(f"faults: {trouble}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
