"""Programs checked by two workers and by one, in wall time, which needs an idle machine."""

import json

from measure import Bench, print_table, times

SECONDS = 5


def programs_a_second(bench: Bench, jobs: int) -> float:
    cost = bench.run(bench.hakodiff, "fuzz", "--seed", 1, "--time", f"{SECONDS}s", "-j", jobs,
                     "--json")
    return float(json.loads(cost.stdout.splitlines()[-1])["programs"] / cost.wall)


def measure(bench: Bench) -> None:
    rates = {jobs: programs_a_second(bench, jobs) for jobs in (1, 2)}
    print_table(["Command", "Programs a second", "Ratio"],
                [[f"fuzz -j{jobs}", f"{rate:,.0f}", times(rate / rates[1])]
                 for jobs, rate in rates.items()])
