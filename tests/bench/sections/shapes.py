"""Recognised loops beside --no-shapes, and what they allocate for each character."""

import json
import re

from measure import Bench, Failure, print_table, times

CHARACTERS = 6_000_000
TOKEN_LENGTHS = (3, 8, 64)

TRIM = """
        local ch = text.substring(i, i + 1)
        if ch == "{0}" || ch == "{1}" || ch == "{2}" || ch == "{3}" {{ i = i + 1 }} else {{ break }}"""
DIGIT = """
        local ch = text.substring(i, i + 1)
        local digit = "{0}{1}{2}{3}456789".indexOf(ch)
        if digit < 0 {{ break }}
        %s
        i = i + 1"""

# By shape: the first value of `found`, the loop's body, and a number that depends on its work.
LOOPS = {
    "trim": ("0", TRIM, "i"),
    "parse-number": ('""', DIGIT % "found = found + ch", "found.length()"),
    "atoi": ("0", DIGIT % "found = found * 10 + digit", "found"),
    "atof": ("0.0", DIGIT % "found = found * 10.0 + digit  scale = scale * 10.0", "found / scale"),
}

PROGRAM = """
function scan(text) {{
    local found = {first}
    local scale = 1.0
    local i = 0
    loop(i < text.length()) {{{body}
    }}
    return {result}
}}
local tokens = {tokens}
local total = {total}
for round in 0..{rounds} {{
    total = total + scan(tokens[round & 3])
}}
print(total)
"""


def write_program(bench: Bench, shape: str, alphabet: str, length: int, rounds: int) -> str:
    first, body, result = LOOPS[shape]
    tokens = [(alphabet * length)[start:start + length] + "," for start in range(4)]
    path = bench.write("scan.hako", PROGRAM.format(
        first=first, body=body.format(*alphabet), result=result, rounds=rounds,
        tokens=json.dumps(tokens, ensure_ascii=False), total="0.0" if shape == "atof" else "0"))
    loops = bench.run(bench.hakodiff, "emit", path, "--stage", "shapes", "--json").stdout
    if shape not in [json.loads(loop)["shape"] for loop in loops.splitlines()]:
        raise Failure(f"the {shape} loop was not recognised")
    return str(path)


def speedup(bench: Bench, shape: str, length: int) -> float:
    program = write_program(bench, shape, "0123", length, CHARACTERS // length)
    scan = bench.best(bench.hakodiff, "run", program)
    general = bench.best(bench.hakodiff, "run", program, "--no-shapes")
    if scan.stdout != general.stdout:
        raise Failure(f"--no-shapes changes the result of the {shape} loop")
    return general.cpu / scan.cpu


def bytes_a_character(bench: Bench, shape: str, *options: str) -> float:
    """The heap's growth from one scan to five. It stays too small for a collection, so its peak is
    all that was allocated. The text is not ASCII, whose one-character Strings are made in advance.
    """
    length = 200
    peaks = []
    for rounds in (1, 5):
        program = write_program(bench, shape, "〇一二三", length, rounds)
        statistics = bench.run(bench.hakodiff, "run", program, "--stats", *options).stderr
        peaks.append(int(re.findall(r"(\d+) bytes", statistics)[0]))
    return (peaks[1] - peaks[0]) / (4 * length)


def measure(bench: Bench) -> None:
    print_table(["Faster on tokens of", *(f"{length} characters" for length in TOKEN_LENGTHS)],
                [[shape, *(times(speedup(bench, shape, length)) for length in TOKEN_LENGTHS)]
                 for shape in LOOPS])
    print("parse-number makes one String, its result, of three bytes a character.\n")
    print_table(["Bytes allocated a character", "As a scan", "With --no-shapes"],
                [[shape, f"{bytes_a_character(bench, shape):.1f}",
                  f"{bytes_a_character(bench, shape, '--no-shapes'):.1f}"] for shape in LOOPS])
