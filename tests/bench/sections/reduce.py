"""`reduce --test` beside C-Vise, with the same 10 kB program and the same test."""

import shlex

from measure import Bench, Failure, print_table, times

LEAST_BYTES = 10_000
CANDIDATES = 5000

# The program must still succeed, and still print one line of its output.
TEST = """#!/bin/sh
{hakodiff} run program.hako --lane ref --max-steps 1M > output 2> /dev/null &&
    grep -qxF -e {line} output
"""


def choose_program(bench: Bench) -> tuple[str, str]:
    """The smallest generated program of the size that succeeds, and its longest line of output."""
    bench.run(bench.hakodiff, "gen", "--seed", 1, "--count", CANDIDATES, "--out", "candidates")
    paths = sorted(bench.scratch.glob("candidates/*.hako"),
                   key=lambda path: (path.stat().st_size, path))
    for path in paths:
        if path.stat().st_size >= LEAST_BYTES:
            try:
                output = bench.run(bench.hakodiff, "run", path).stdout
            except Failure:
                continue
            return path.read_text(), max(output.splitlines(), key=len)
    raise Failure("no generated program is large enough")


def measure(bench: Bench) -> None:
    source, line = choose_program(bench)
    test = bench.write("test.sh", TEST.format(hakodiff=shlex.quote(str(bench.hakodiff)),
                                              line=shlex.quote(line)))
    test.chmod(0o755)
    commands = {
        "C-Vise": ["cvise", "--not-c", "--tidy", "-n", "1", str(test), "program.hako"],
        "hakodiff reduce": [str(bench.hakodiff), "reduce", "program.hako", "--test",
                            shlex.quote(str(test)), "-o", "program.hako"],
    }
    results = {}
    for name, command in commands.items():
        program = bench.write("program.hako", source)
        cpu = bench.run(*command).cpu
        bench.run(test)
        results[name] = cpu, program.read_text()
    print_table([f"From {len(source.encode()):,} bytes", "CPU", "Bytes", "Without blanks", "Faster"],
                [[name, f"{cpu:.2f} s", str(len(result.encode())),
                  str(len("".join(result.split()).encode())), times(results["C-Vise"][0] / cpu)]
                 for name, (cpu, result) in results.items()])
