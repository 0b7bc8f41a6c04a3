"""`check` in nine lanes, beside upstream's one lane on the same files."""

import pathlib

from measure import AGREEING_PROGRAMS, Bench, Failure, milliseconds, print_table, times

UPSTREAM_ENVIRONMENT = {"NYASH_DISABLE_PLUGINS": "1", "NYASH_STR_CP": "1"}


def run_upstream(bench: Bench, hakorune: pathlib.Path, program: pathlib.Path) -> float:
    costs = [bench.run(hakorune, "--backend", "vm", program, environment=UPSTREAM_ENVIRONMENT,
                       timeout=60) for _ in range(3)]
    if costs[0].stdout != program.with_suffix(".out").read_text():
        raise Failure(f"upstream gives a wrong result for {program}")
    return min(cost.cpu for cost in costs)


def measure(bench: Bench) -> None:
    check = [str(bench.hakodiff), "check"]
    totals = {
        "check, all files in one command": bench.best(*check, *AGREEING_PROGRAMS, repeats=5).cpu,
        "check, one command a file": sum(bench.best(*check, program).cpu
                                         for program in AGREEING_PROGRAMS),
    }
    upstream = None
    if bench.hakorune:
        upstream = sum(run_upstream(bench, bench.hakorune, program)
                       for program in AGREEING_PROGRAMS)
        totals["upstream, one lane"] = upstream
    print_table([f"{len(AGREEING_PROGRAMS)} programs", "CPU a program", "Faster than upstream"],
                [[name, milliseconds(cpu / len(AGREEING_PROGRAMS)),
                  times(upstream / cpu) if upstream else "needs --hakorune"]
                 for name, cpu in totals.items()])
