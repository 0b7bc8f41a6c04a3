"""Tokens generated and checked per CPU-second, beside Csmith with three compilers.

One expression counts the tokens of both languages. A Csmith program that does not end within a
second is left out with all its cost, which favours Csmith.
"""

import re
import subprocess

from measure import Bench, Failure, print_table, times

PROGRAMS = 4000
CSMITH_PROGRAMS = 24
C_COMPILERS = [["tcc"], ["gcc", "-O0"], ["gcc", "-O2"]]

LEXEME = re.compile(
    r"""(?P<comment> /\*.*?\*/ | (?://|\#)[^\n]* )
      | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
      | \d+\.\d+ | \w+
      | <<= | >>= | << | >> | && | \|\| | \+\+ | -- | -> | => | \.\. | \?\. | [-+*/%&|^<>=!]= | \S
    """, re.DOTALL | re.VERBOSE)


def count_tokens(source: str) -> int:
    return sum(not lexeme["comment"] for lexeme in LEXEME.finditer(source))


def check_with_csmith(bench: Bench, seed: int) -> tuple[int, float]:
    """The tokens of one program, and the cost of making, compiling and running it."""
    # tcc does not take the pragmas of packed structs.
    generated = bench.run("csmith", "--seed", seed, "--no-packed-struct")
    source = bench.write("program.c", generated.stdout)
    cpu = generated.cpu
    for compiler in C_COMPILERS:
        cpu += bench.run(*compiler, "-w", "-I/usr/include/csmith", source, "-lm", "-o", "program").cpu
        cpu += bench.run("./program", timeout=1).cpu
    return count_tokens(generated.stdout), cpu


def measure_csmith(bench: Bench) -> list[tuple[int, float]]:
    checked = []
    for seed in range(1, CSMITH_PROGRAMS + 1):
        try:
            checked.append(check_with_csmith(bench, seed))
        except subprocess.TimeoutExpired:
            continue
    if not checked:
        raise Failure("no program of Csmith's ended")
    return checked


def measure(bench: Bench) -> None:
    campaign = ["--seed", "1", "--count", str(PROGRAMS)]
    bench.run(bench.hakodiff, "gen", *campaign, "--out", "programs")
    tokens = sum(count_tokens(path.read_text(errors="replace"))
                 for path in bench.scratch.glob("programs/*.hako"))
    cpu = bench.run(bench.hakodiff, "fuzz", *campaign, "-j1").cpu
    checked = measure_csmith(bench)
    peer_tokens, peer_cpu = (sum(column) for column in zip(*checked))
    peer_rate = peer_tokens / peer_cpu
    print_table(
        ["Tester", "Programs", "Tokens", "CPU", "Tokens a second", "Ratio"],
        [[name, f"{count:,}", f"{size:,}", f"{seconds:.1f} s", f"{size / seconds:,.0f}",
          times(size / seconds / peer_rate)]
         for name, count, size, seconds in [
             ("Csmith, tcc, gcc -O0, gcc -O2", len(checked), peer_tokens, peer_cpu),
             ("hakodiff fuzz", PROGRAMS, tokens, cpu)]])
