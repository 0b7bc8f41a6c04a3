"""Sums up gcov's JSON from standard input, and lists the missed lines in the file given."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

# Readers and writers of files, and diagnostics. A campaign uses them for few programs or none.
FORMATS = re.compile(
    r"json|/modules/|/text/|/(print|printer|dump|dot|explain|listing|manifest|save|entry"
    r"|file|escape|diagnostic|memory)\.[ch]$"
)
# A line that reports an error in the input or in the compiler, which a valid program cannot reach.
ERROR_REPORT = re.compile(r"\b(report\w*|\w*fail\w*|\w*_error|\w*fault|abort|__builtin_unreachable)\(")

Lines = dict[int, bool]


def read_lines() -> dict[Path, Lines]:
    files: dict[Path, Lines] = defaultdict(dict)
    for document in sys.stdin:
        for file in json.loads(document)["files"]:
            path = Path(file["file"]).resolve()
            if path.is_relative_to(Path("compiler").resolve()):
                lines = files[path.relative_to(Path.cwd())]
                for line in file["lines"]:
                    number = line["line_number"]
                    lines[number] = lines.get(number, False) or line["count"] > 0
    return files


def error_report_lines(source: list[str]) -> set[int]:
    """Each report's own lines, and a `return` just after it."""
    numbers: set[int] = set()
    in_report = follows_report = False
    for number, text in enumerate(source, 1):
        in_report = in_report or (text.startswith(" ") and bool(ERROR_REPORT.search(text)))
        if in_report or (follows_report and text.lstrip().startswith("return")):
            numbers.add(number)
        follows_report = in_report
        in_report = in_report and not text.endswith((";", "{"))
    return numbers


def print_share(name: str, reached: list[bool]) -> None:
    print(f"{name:<44}{sum(reached):>7} of {len(reached):<7}{sum(reached) / len(reached):7.1%}")


def main() -> None:
    folders: dict[str, list[bool]] = defaultdict(list)
    everything: list[bool] = []
    missed: list[str] = []
    for path, lines in sorted(read_lines().items()):
        everything += lines.values()
        if FORMATS.search(str(path)):
            continue
        source = path.read_text(encoding="utf-8").split("\n")
        for number in sorted(lines.keys() - error_report_lines(source)):
            folders["/".join(path.parts[:2])].append(lines[number])
            if not lines[number]:
                missed.append(f"{path}:{number}: {source[number - 1].strip()}\n")
    for folder, reached in folders.items():
        print_share(folder, reached)
    print_share("apart from error reports and file formats", sum(folders.values(), []))
    print_share("every line", everything)
    Path(sys.argv[1]).write_text("".join(missed), encoding="utf-8")


if __name__ == "__main__":
    main()
