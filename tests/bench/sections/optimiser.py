"""Optimised MIR beside unoptimised, in instructions written and instructions executed.

The VM has no counter of MIR instructions, which it fuses. So each block of the printed MIR is made
to print its own length, and that MIR is run as it is, in an unoptimised lane.
"""

import pathlib
import re

from measure import AGREEING_PROGRAMS, Bench, Failure, print_table

MARK = "#executed "
BLOCK = re.compile(r"^(b\d+:\n(?: +v\d+ = phi .*\n)*)((?: +.*\n)+)", re.MULTILINE)


def length_of(block: re.Match[str]) -> int:
    return block[0].count("\n") - 1


def add_counters(mir: str) -> str:
    value = max(map(int, re.findall(r"\bv(\d+) = ", mir)))

    def with_counter(block: re.Match[str]) -> str:
        nonlocal value
        value += 2
        span = block[2][block[2].rindex("@"):]
        return (f'{block[1]}    v{value - 1} = const string "{MARK}{length_of(block)}" {span}'
                f"    v{value} = externcall env.console.log v{value - 1} : null {span}{block[2]}")

    return BLOCK.sub(with_counter, mir)


def count_instructions(bench: Bench, program: pathlib.Path, lane: str) -> tuple[int, int]:
    """How many are written, and how many are executed."""
    mir = bench.run(bench.hakodiff, "emit", program, "--stage", "mir", "--lane", lane).stdout
    counted = bench.write("counted.mir", add_counters(mir))
    output = bench.run(bench.hakodiff, "run", counted, "--lane", "normalized-vm").stdout
    counter = re.compile(rf"^{MARK}(\d+)\n", re.MULTILINE)
    if counter.sub("", output) != program.with_suffix(".out").read_text():
        raise Failure(f"with counters, the MIR of {program} gives a wrong result")
    return sum(map(length_of, BLOCK.finditer(mir))), sum(map(int, counter.findall(output)))


def measure(bench: Bench) -> None:
    rows = []
    for route in ("structured", "normalized"):
        plain, optimised = (
            [sum(column) for column in zip(*(count_instructions(bench, program, lane)
                                             for program in AGREEING_PROGRAMS))]
            for lane in (f"{route}-vm", f"{route}-vm-opt"))
        for what, before, after in zip(("written", "executed"), plain, optimised):
            rows.append([f"{route}, {what}", f"{before:,}", f"{after:,}",
                         f"{1 - after / before:.1%}"])
    print_table([f"{len(AGREEING_PROGRAMS)} programs", "Unoptimised", "Optimised", "Fewer"], rows)
