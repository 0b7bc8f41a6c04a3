"""`run` beside Lua 5.4 and LuaJIT's interpreter: whole processes, best of three."""

import pathlib
import statistics

from measure import ROOT, Bench, Failure, milliseconds, print_table, times

PROGRAMS = ROOT / "tests/bench/programs"


def programs_in(folder: pathlib.Path) -> list[pathlib.Path]:
    programs = sorted(folder.glob("*.hako"))
    if not programs:
        raise Failure(f"{folder} has no .hako file")
    return programs


def time_luajit(bench: Bench, program: pathlib.Path) -> float | None:
    """None if the twin needs the integers or the operators of Lua 5.4, which LuaJIT lacks."""
    try:
        return bench.best("luajit", "-joff", program.with_suffix(".lua"),
                          prints=program.with_suffix(".out")).cpu
    except Failure:
        return None


def compare(bench: Bench, title: str, folder: pathlib.Path) -> None:
    rows, lua_ratios, luajit_ratios = [], [], []
    for program in programs_in(folder):
        expected = program.with_suffix(".out")
        ours = bench.best(bench.hakodiff, "run", program, prints=expected).cpu
        lua_ratios.append(bench.best("lua5.4", program.with_suffix(".lua"), prints=expected).cpu / ours)
        luajit = time_luajit(bench, program)
        if luajit:
            luajit_ratios.append(luajit / ours)
        rows.append([program.stem, milliseconds(ours), times(lua_ratios[-1]),
                     times(luajit / ours) if luajit else "cannot run it"])
    means = [times(statistics.geometric_mean(ratios)) if ratios else ""
             for ratios in (lua_ratios, luajit_ratios)]
    print_table([title, "CPU", "Faster than lua5.4", "Faster than luajit -joff"],
                [*rows, ["geometric mean", "", *means]])


def measure(bench: Bench) -> None:
    if bench.programs:
        compare(bench, "Given", bench.programs)
    else:
        compare(bench, "Tuned on", PROGRAMS)
        compare(bench, "Held out", PROGRAMS / "held-out")
