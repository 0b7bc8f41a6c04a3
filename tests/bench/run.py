#!/usr/bin/env python3
"""Measures hakodiff beside its peers, in CPU time. docs/performance.md explains each section."""

import argparse
import pathlib
import sys
import tempfile

from measure import ROOT, Bench, Failure
from sections import (check, fuzz, history, jobs, memory, optimiser, reduce, scale, shapes,
                      startup, udon, vm)

SECTIONS = {
    module.__name__.removeprefix("sections."): module
    for module in [fuzz, jobs, check, reduce, vm, shapes, optimiser, udon, startup, history, scale,
                   memory]
}


def existing(text: str) -> pathlib.Path:
    path = pathlib.Path(text).resolve()
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n" + "\n".join(
            f"  {name:10} {str(module.__doc__).splitlines()[0]}"
            for name, module in SECTIONS.items()))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--hakodiff", type=existing, default=str(ROOT / "build/hakodiff"),
                        metavar="BINARY", help="the build to measure")
    parser.add_argument("--programs", type=existing, metavar="FOLDER",
                        help="other .hako programs with .lua twins and .out files, for vm and udon")
    parser.add_argument("--udon-cases", type=existing, metavar="FOLDER",
                        help="bench_*.uasm programs with .out files, for udon")
    parser.add_argument("--hakorune", type=existing, metavar="BINARY",
                        help="upstream's compiler, for check")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    status = 0
    for name in arguments.sections or SECTIONS:
        print(f"\n## {name}: {str(SECTIONS[name].__doc__).splitlines()[0]}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="hakodiff-bench-") as scratch:
            try:
                SECTIONS[name].measure(Bench(arguments.hakodiff, pathlib.Path(scratch),
                                             arguments.programs, arguments.udon_cases,
                                             arguments.hakorune))
            except Failure as failure:
                print(f"{name}: {failure}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
