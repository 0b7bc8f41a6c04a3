"""The Udon emulator's speed, and what the UASM lanes cost as a multiple of the VM's."""

import pathlib
import statistics

from measure import Bench, milliseconds, print_table, times
from sections.vm import PROGRAMS, programs_in


def measure_emulator(bench: Bench, folder: pathlib.Path) -> None:
    rows = []
    for case in sorted(folder.glob("bench_*.uasm")):
        cost = bench.best(bench.hakodiff, "udon", "run", case, "--count",
                          prints=case.with_suffix(".out"))
        count = int(cost.stderr.removeprefix("instructions:"))
        rows.append([case.stem, f"{count:,}", milliseconds(cost.cpu),
                     f"{count / cost.cpu / 1e6:,.0f} million"])
    print_table(["Udon Assembly", "Instructions", "CPU", "Instructions a second"], rows)


def measure_lanes(bench: Bench, folder: pathlib.Path) -> None:
    multiples: dict[str, list[float]] = {}
    for program in programs_in(folder):
        for suffix in ("-opt", ""):
            vm, uasm = (bench.best(bench.hakodiff, "run", program, "--lane",
                                   f"normalized-{engine}{suffix}", repeats=1,
                                   prints=program.with_suffix(".out")).cpu
                        for engine in ("vm", "uasm"))
            multiples.setdefault(program.stem, []).append(uasm / vm)
    multiples["geometric mean"] = list(map(statistics.geometric_mean, zip(*multiples.values())))
    print_table(["UASM lane over VM lane", "Optimised", "Unoptimised"],
                [[name, *map(times, pair)] for name, pair in multiples.items()])


def measure(bench: Bench) -> None:
    if bench.udon_cases:
        measure_emulator(bench, bench.udon_cases)
    else:
        print("Instructions a second need --udon-cases.\n")
    measure_lanes(bench, bench.programs or PROGRAMS)
