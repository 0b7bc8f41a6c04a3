"""Large inputs through each command, at a tenth of their size and in full.

Growth is the full input's cost over the tenth's: 10 is in step with the input, 100 is quadratic.
"""

import dataclasses
from collections.abc import Callable, Iterable

from measure import Bench, milliseconds, print_table, times


def lines(template: str, numbers: Iterable[int]) -> str:
    return "".join(template.replace("#", str(number)) + "\n" for number in numbers)


def long_program(size: int) -> str:
    function = ("function f#(a) {\n    local b = a * 3 + #\n    if b % 2 == 0 {\n        b = b / 2\n"
                "    } else {\n        b += 1\n    }\n    return b % 1000\n}\ntotal = f#(total)")
    return f"local total = 1\n{lines(function, range(size // 10))}print(total)\n"


def long_function(size: int) -> str:
    body = lines("    local v# = total % 7\n    if v# == 3 {\n        total += #\n    }\n"
                 "    total = total * 3 % 1001", range(size // 5))
    return f"function f(total) {{\n{body}    return total\n}}\nprint(f([1][0]))\n"


def live_variables(size: int) -> str:
    return (f"local last = 1\n{lines('local v# = #', range(size))}for i in 0..10 {{\n"
            f"{lines('    if last > i { v# += last % 7 } last = v#', range(size))}}}\n"
            f"{lines('print(v#)', range(size))}")


def nested_loops(size: int) -> str:
    return (f"local total = 0\n{lines('local i# = 0 loop(i# < 1) { i# += 1', range(size))}"
            f"total += 1\n{'}' * size}\nprint(total)\n")


def appends(size: int) -> str:
    return f'local text = ""\nfor i in 0..{size} {{ text = text + "ab" }}\nprint(text.length())\n'


def non_ascii_scan(size: int) -> str:
    return (f'local text = "{"añあ😀" * (size // 10)}"\nlocal count = 0\n'
            'for i in 0..text.length() { if text.substring(i, i + 1) == "あ" { count += 1 } }\n'
            "print(count)\n")


def finalisers(size: int) -> str:
    body = lines("    local v# = #\n    fini { print(v#) }\n    if stop == # { return # }", range(size))
    return f"function f(stop) {{\n{body}    return -1\n}}\nprint(f([{size // 2}][0]))\n"


def parents(size: int) -> str:
    boxes = "".join(f"box B{n + 1} from B{n} {{ m{n + 1}() {{ return {n} }} }}\n" for n in range(size))
    return f"box B0 {{ m0() {{ return 7 }} }}\n{boxes}print(new B{size}().m0())\n"


@dataclasses.dataclass(frozen=True)
class Input:
    name: str
    size: int
    source: Callable[[int], str]


INPUTS = [
    Input("lines in a program", 100_000, long_program),
    Input("lines in a function", 10_000, long_function),
    Input("live variables in a loop", 1000, live_variables),
    Input("nested loops", 100, nested_loops),
    Input("appends to a string", 1_000_000, appends),
    Input("bytes of non-ASCII text", 1_000_000, non_ascii_scan),
    Input("`fini` blocks in a block", 2000, finalisers),
    Input("boxes in a chain of parents", 900, parents),
]
COMMANDS: dict[str, list[str]] = {
    "run": [],
    "verify": [],
    "emit": ["--stage", "uasm", "-o", "emitted.uasm"],
    "check": [],
    "reduce": ["--test", "grep -q print {}"],
}
FOLDER_SIZE = 100_000


def row(bench: Bench, name: str, command: str, tenth: str, full: str) -> list[str]:
    (small, small_peak), (large, large_peak) = (
        bench.run_for_peak(bench.hakodiff, command, path, *COMMANDS[command])
        for path in (tenth, full))
    return [f"{name}: {command}", milliseconds(large.cpu), times(large.cpu / small.cpu),
            f"{large_peak:,.0f} MB", times(large_peak / small_peak)]


def write_folder(bench: Bench, name: str, size: int) -> str:
    (bench.scratch / name).mkdir()
    for number in range(size):
        bench.write(f"{name}/{number}.hako", f"print({number} + 1)\n")
    return name


def measure(bench: Bench) -> None:
    rows = []
    for each in INPUTS:
        bench.write("tenth.hako", each.source(each.size // 10))
        bench.write("full.hako", each.source(each.size))
        rows += [row(bench, f"{each.size:,} {each.name}", command, "tenth.hako", "full.hako")
                 for command in COMMANDS]
    folders = write_folder(bench, "tenth", FOLDER_SIZE // 10), write_folder(bench, "full", FOLDER_SIZE)
    rows += [row(bench, f"{FOLDER_SIZE:,} programs in a folder", command, *folders)
             for command in ("verify", "check")]
    print_table(["Input and command", "CPU", "Growth", "Peak memory", "Growth"], rows)
