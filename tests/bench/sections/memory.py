"""A worker's peak memory in a short campaign and in one ten times as long."""

from measure import Bench, print_table


def measure(bench: Bench) -> None:
    rows = []
    for count in (1500, 15000):
        _, peak = bench.run_for_peak(bench.hakodiff, "fuzz", "--seed", 2, "--count", count, "-j1")
        rows.append([f"{count:,} programs", f"{peak:.0f} MB"])
    print_table(["Campaign", "Largest process"], rows)
