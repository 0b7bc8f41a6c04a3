#!/bin/bash
# Markup, terminal escapes and invalid UTF-8 from a compiler stay text in every report, from a real
# gate through the database to each page.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

cat >'<b>"a&`.hako' <<'HAKO'
local count = 0
loop(count < 2) {
  print("<script>")
  count = count + 1
}
HAKO
cat >compiler.sh <<'STAND_IN'
#!/bin/sh
grep -q 'loop' "$1" && grep -q '<script>' "$1" || exit 125
printf '<script>]]></failure>&\033[31m\000\377\357\277\276\n```\n# heading\n'
printf '```\n<script>\033[1m\377\n' >&2
STAND_IN
chmod +x compiler.sh

expect 1 hakodiff gate . --count 0 --lanes ref --external "bad=$PWD/compiler.sh {}" \
  --label '<script>' --branch '<script>' --junit gate.xml --markdown gate.md
id=$(hakodiff history --json | jq -r .id)
hakodiff show "$id" >show.txt
hakodiff export "$id" -o bug.md
expect 0 hakodiff report --out site
page=site/findings/$id.html

for file in gate.xml gate.md bug.md show.txt "$page"; do
  grep -qF '\x1b[31m\x00\xff' "$file" || fail "$file does not spell out the bytes"
  iconv -f UTF-8 -t UTF-8 "$file" >/dev/null || fail "$file is not UTF-8"
  ! grep -qaP '[\x00\x1b]' "$file" || fail "$file holds a control character"
done
expect 0 xmllint --xpath 'string(//failure)' gate.xml
stdout_has '<script>]]></failure>&'
expect 1 grep -F '<script>' site/index.html "$page"

# Outside fenced blocks and code spans, Markdown holds no markup of the program's.
for file in gate.md bug.md; do
  # shellcheck disable=SC2016
  expect 0 python3 -c '
import re, sys
text = re.sub(r"(?ms)^(`{3,})\n.*?^ {0,3}\1`*$", "", open(sys.argv[1]).read())
print(re.sub(r"(`+)[^`].*?(?<!`)\1(?!`)", "", text))' "$file"
  stdout_lacks '<'
  stdout_lacks '`'
done

# The reproducer's loop is drawn, with its back edge.
expect 0 grep -c 'class="[a-z]* back"' "$page"
