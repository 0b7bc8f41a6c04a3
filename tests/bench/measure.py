"""What the sections share: running a command for its cost, and printing a table."""

import dataclasses
import pathlib
import resource
import shlex
import subprocess
import time
from collections.abc import Mapping, Sequence

ROOT = pathlib.Path(__file__).resolve().parents[2]
AGREEING_PROGRAMS = sorted((ROOT / "corpus/programs/generated").glob("agree_*.hako"))

Word = str | int | pathlib.Path


class Failure(Exception):
    """A command failed or gave a wrong result, so its time means nothing."""


@dataclasses.dataclass(frozen=True)
class Cost:
    cpu: float  # user and system seconds, of the command and all that it waited for
    wall: float
    stdout: str
    stderr: str


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclasses.dataclass(frozen=True)
class Bench:
    hakodiff: pathlib.Path
    scratch: pathlib.Path  # empty when a section starts; commands run in it
    programs: pathlib.Path | None
    udon_cases: pathlib.Path | None
    hakorune: pathlib.Path | None

    def run(self, *command: Word, timeout: float | None = None,
            environment: Mapping[str, str] | None = None) -> Cost:
        words = [str(word) for word in command]
        cpu, wall = children_cpu(), time.monotonic()
        try:
            done = subprocess.run(words, cwd=self.scratch, stdin=subprocess.DEVNULL,
                                  capture_output=True, timeout=timeout, env=environment)
        except FileNotFoundError:
            raise Failure(f"{words[0]} is not installed; ./dev bench installs it") from None
        cpu, wall = children_cpu() - cpu, time.monotonic() - wall
        stderr = done.stderr.decode(errors="replace")
        if done.returncode != 0:
            raise Failure(f"{shlex.join(words)} exited with {done.returncode}\n{stderr[-1000:]}")
        return Cost(cpu, wall, done.stdout.decode(errors="replace"), stderr)

    def best(self, *command: Word, repeats: int = 3, prints: pathlib.Path | None = None) -> Cost:
        """The cheapest of some runs. Each must print what the file `prints` holds, if given."""
        costs = [self.run(*command) for _ in range(repeats)]
        if prints and any(cost.stdout != prints.read_text() for cost in costs):
            raise Failure(f"{shlex.join(map(str, command))} did not print {prints}")
        return min(costs, key=lambda cost: cost.cpu)

    def run_for_peak(self, *command: Word) -> tuple[Cost, float]:
        """Also the most megabytes that one of the command's processes held. GNU time measures
        them, as a child of Python would start with Python's own peak."""
        report = self.scratch / "peak"
        cost = self.run("time", "--format=%M", f"--output={report}", *command)
        return cost, int(report.read_text()) * 1024 / 1e6

    def write(self, name: str, text: str) -> pathlib.Path:
        path = self.scratch / name
        path.write_text(text)
        return path


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 10 else 1}f}x"


def print_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """In Markdown, with every column but the first aligned to the right."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for first, *others in [heading, rule, *rows]:
        cells = [first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
