#!/usr/bin/env python3
"""Opens the report of the sample database in headless Chromium, and runs checks.js in its pages.

Usage: tests/browser/report.py [HAKODIFF]. Chromium is $CHROMIUM, or `chromium` on PATH.
"""

import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync""".split()


def check_page(page: pathlib.Path, profile: pathlib.Path) -> bool:
    with page.open("a") as html:
        html.write(f'<script src="{(HERE / "checks.js").as_uri()}"></script>')
    # Chromium will not start as root with its sandbox on.
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    browser = subprocess.run(
        [os.environ.get("CHROMIUM", "chromium"), *FLAGS, *sandbox]
        + [f"--user-data-dir={profile}", "--dump-dom", page.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    lines = browser.stdout.splitlines()
    if "finished" not in lines:
        print(f"the checks of {page.name} did not finish\n{browser.stderr}")
        return False
    print(*(line for line in lines if line.startswith(("ok", "FAILED"))), sep="\n")
    return not any(line.startswith("FAILED") for line in lines)


def main() -> int:
    hakodiff = sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/hakodiff"
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        database = shutil.copy(ROOT / "tests/formats/results-v1.db", folder)
        subprocess.run([hakodiff, "report", "--out", folder, "--db", database], check=True)
        pages = [folder / "index.html", folder / "findings/3fa9c0ffee01.html"]
        passed = [check_page(page, folder / "profile") for page in pages]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
