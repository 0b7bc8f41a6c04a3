"""Each command on the smallest input, beside a process that does nothing."""

import statistics

from measure import Bench, Word, print_table

REPEATS = 41
COMMANDS = [
    "--version",
    "run one.hako",
    "run one.hako --lane normalized-uasm",
    "emit one.hako --stage bytecode",
    "verify one.hako",
    "udon run one.uasm",
    "check one.hako --no-db",
    "check one.hako",
    "gen --seed 1 --count 1",
    "fuzz --seed 1 --count 1",
    "gate one.hako --count 1",
    "reduce one.hako --test true",
    "history",
    "report --out site",
]


def row(bench: Bench, name: str, *command: Word) -> list[str]:
    cpu = statistics.median(bench.run(*command).cpu for _ in range(REPEATS))
    return [name, f"{cpu * 1000:.2f} ms"]


def measure(bench: Bench) -> None:
    bench.write("one.hako", "print(1)\n")
    bench.run(bench.hakodiff, "emit", "one.hako", "--stage", "uasm", "-o", "one.uasm")
    print_table(["Command", "Median CPU"],
                [row(bench, "(/bin/true)", "/bin/true"),
                 *(row(bench, command, bench.hakodiff, *command.split()) for command in COMMANDS)])
