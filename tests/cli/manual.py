"""Runs each `console` block of the manual in an empty folder. In its output, `...` matches anything."""

import pathlib
import re
import subprocess
import sys
import tempfile

root = pathlib.Path(sys.argv[1])
ran = 0
for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
    for block in re.findall(r"^```console\n(.*?)^```$", page.read_text(), re.S | re.M):
        with tempfile.TemporaryDirectory() as folder:
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
                result = subprocess.run(["bash", "-c", command], cwd=folder, text=True, capture_output=True)
                pattern = re.escape(shown).replace(re.escape("...\n"), ".*").replace(re.escape("..."), ".*")
                if not re.fullmatch(pattern, result.stdout, re.S) or (not shown and result.returncode):
                    sys.exit(f"{page.name}: {command}\nshows:\n{shown}\nbut gives:\n{result.stdout}{result.stderr}")
                ran += 1
if ran < 10:
    sys.exit(f"only {ran} examples were found")
