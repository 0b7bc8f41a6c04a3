#!/bin/bash
# corpus fetch, against a server on loopback.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

export XDG_CACHE_HOME=$PWD/cache no_proxy=127.0.0.1
mkdir -p 'served/deep/é #1?'
echo 'print(1)' >served/a.hako
echo 'print(2)' >'served/deep/é #1?/b 100%.hako'
head -c 100000 /dev/zero >served/large.bin

exec 3< <(exec python3 "$ROOT/tests/cli/fetch_server.py" served 2>/dev/null)
server=$!
trap 'kill "$server" 2>/dev/null || true; rm -rf "$SCRATCH"' EXIT
read -r port <&3
base=http://127.0.0.1:$port
(cd served && echo "# url: $base/plain" && find . -type f -exec sha256sum {} +) >set.sha256

# fetch STATUS MODE OPTION...: fetches afresh into got/, from a server that behaves so.
fetch() {
  rm -rf got
  mkdir got
  expect "$1" hakodiff corpus fetch set.sha256 --into got --no-cache --mirror "$base/$2/" "${@:3}"
}
got_all() { diff -r served "${1:-got}" || fail "the files differ"; }
got_nothing() { [[ -z $(find got -type f) ]] || fail "a file was left behind"; }

for mode in plain redirect gzip flaky together; do
  fetch 0 $mode
  got_all
done
fetch 3 truncate --retries 1
got_nothing
fetch 3 busy --retries 0
stderr_has 503
sort -k 2 set.sha256 -o set.sha256
fetch 3 drop --retries 0 -j 1
stdout_has '2 downloaded, 0 from the cache, 0 already there, 1 failed'
fetch 2 altered
stderr_has 'not the pinned'
got_nothing
for mode in circle local; do
  fetch 2 $mode
  got_nothing
done
for mode in plain gzip; do
  fetch 2 $mode --max-size 10k --json
  stderr_has 'large.bin: it is over the size limit'
  stdout_json 'map(.state) | sort == ["downloaded", "downloaded", "wrong"]'
done
mv served/a.hako .
fetch 2 plain
stderr_has 404
stdout_has '2 downloaded, 0 from the cache, 0 already there, 1 failed'
mv a.hako served

rm -rf got/*
"$HAKODIFF" corpus fetch set.sha256 --into got --mirror "$base/stall" &
fetcher=$!
while [[ ! -e stalled ]] && kill -0 $fetcher; do sleep 0.02; done
kill -TERM $fetcher
expect 143 wait $fetcher
got_nothing

# Saved on Windows, and fetched from the manifest's own url.
(printf '\xef\xbb\xbf' && sed 's/$/\r/' set.sha256) >saved.sha256
expect 0 hakodiff corpus fetch saved.sha256
got_all fixtures/saved
echo edited >fixtures/saved/a.hako
echo damaged >"cache/hakodiff/fixtures/$(sha256sum <served/large.bin | cut -c-64)"
rm fixtures/saved/large.bin
expect 0 hakodiff corpus fetch saved.sha256
stdout_has '1 downloaded, 1 from the cache, 1 already there, 0 failed'
got_all fixtures/saved
expect 0 hakodiff corpus fetch set.sha256 --into copied --no-cache --mirror "file://$PWD/served"
got_all copied

hash=$(sha256sum <served/a.hako | cut -c-64)
for path in ../a.hako "$PWD/a.hako" deep/../../a.hako deep//a.hako deep/ 'deep\a.hako'; do
  echo "$hash  $path" >bad.sha256
  expect 2 hakodiff corpus fetch bad.sha256 --into got --mirror "$base/plain"
  stderr_has 'bad.sha256:1: the path must'
done
mkdir outside
ln -s ../outside got/deep
ln -s ../outside/a.hako got/a.hako
expect 2 hakodiff corpus fetch set.sha256 --into got
stderr_has 'symbolic link'
[[ ! -e a.hako && -z $(ls outside) ]] || fail "a file was written outside the target"

# Every line of the upstream manifest parses, and no file is there to be had.
expect 2 hakodiff corpus fetch "$ROOT/corpus/manifests/upstream.sha256" --mirror "file://$PWD/outside"
stdout_has 'fixtures/upstream: 0 downloaded, 0 from the cache, 0 already there, 2294 failed'

kill "$server"
wait "$server" || true
fetch 3 plain --retries 0 -j 1
stderr_has '1 more went untried'
