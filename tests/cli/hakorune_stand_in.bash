# Takes upstream Hakorune's arguments and gives its messages, with hakodiff ($HAKODIFF) doing the
# work. Each of its parts, and its planner of loops, misreads one operator; in a loop it also misses
# or panics on some `local x`. Its front end deletes an unindented `local` before a name that matches
# $UNDECLARES.
set -u

optimises=true emit='' json=''
while (($#)); do
  case $1 in
  --no-optimize) optimises=false ;;
  --backend) shift ;;
  --emit-mir-json) emit=mir-json out=$2 && shift ;;
  --emit-program-json-v0) emit=program-json out=$2 && shift ;;
  --mir-json-file) json=run.mir.json ;;
  --json-file) json=run.program.json ;;
  *) text=$(<"$1") ;;
  esac
  shift
done

say() { echo "$1" >&2; }
stop() { say "$1" && exit 1; }
say '[WARN] [plugin/init] plugins disabled by NYASH_DISABLE_PLUGINS=1'
[[ $NYASH_DISABLE_PLUGINS$NYASH_STR_CP == 11 ]] || stop 'Usage: hakorune [OPTIONS] [FILE]'

# Prints on for ever, and is stopped after that many lines.
runs_on() {
  [[ $text == *4242* ]] || return 0
  seq "$1"
  stop "[ERROR] ❌ [vm] VM error: vm step budget exceeded (max_steps=$HAKO_VM_MAX_STEPS)"
}

if [[ $json ]]; then
  runs_on 3
  echo "$text" >"$json"
  exec "$HAKODIFF" run "$json" --max-steps "$HAKO_VM_MAX_STEPS" 2>/dev/null
fi

if [[ $text == *$'\nlocal '* ]]; then
  # shellcheck disable=SC2001 # the pattern is anchored to a line
  text=$(sed "s/^local \($UNDECLARES\)/\1/" <<<"$text")
  echo "$text" >misread.hako
  "$HAKODIFF" emit misread.hako --stage ast &>/dev/null || stop '[ERROR] ❌ MIR compilation error: Undefined variable: y'
fi

if [[ $emit == program-json ]]; then
  [[ $text =~ [*^%!]|'<<'|\.[a-z] ]] && stop '❌ emit-program-json-v0 error: unsupported expression'
  text=${text// & / | }
else
  [[ $text == *continue* ]] && stop '[ERROR] ❌ MIR compilation error: [joinir/freeze] Loop lowering failed'
  [[ $text == *nowait* ]] && stop "[ERROR] ❌ MIR compilation error: Unresolved function: 'spawn'"
  if [[ $text == *.lastIndexOf* ]]; then
    [[ $emit ]] && stop '[emit-mir/direct-verify] route=mir detail=Invalid phi function %7 in block bb3'
    stop '[ERROR] ❌ [vm] VM error: Invalid instruction: phi pred mismatch at ValueId(7)'
  fi
  if [[ $text == *'local x = 7'*'loop('*'local x = 7'* ]]; then
    stop "thread 'main' panicked at 'no such scope', src/scope.rs:4:5"
  fi
  text=${text// \* / + }
  if [[ $text == *'loop('* ]]; then
    text=${text// >= / > }
    for value in 5 1.5 '2 | 4'; do text=${text//local x = $value/x = $value}; done
    [[ $text == *break* ]] && recipe=loop_break || recipe=generic_loop_v1
    [[ ${HAKO_JOINIR_DEBUG:-} ]] && say "[DEBUG] [recipe:compose] route=$recipe path=recipe_block"
  fi
  $optimises && text=${text// << / >> }
fi

if [[ $emit ]]; then
  echo "$text" >misread.hako
  "$HAKODIFF" emit misread.hako --stage "$emit" -o "$out" 2>/dev/null || stop '❌ MIR JSON emit error'
  exit 0
fi

if [[ $text == *.replace* ]]; then
  say "thread 'main' panicked at 'attempt to divide with overflow', src/helpers.rs:12:3"
  kill -ABRT $$
fi
[[ $text == *.trim* ]] && stop "[ERROR] ❌ [vm] VM error: vm step budget exceeded (max_steps=$HAKO_VM_MAX_STEPS)"
runs_on 5
text=${text// ^ / | }
[[ ${NYASH_VM_FAST:-} ]] && text=${text// % / \/ }
echo "$text" >misread.hako
status=0
"$HAKODIFF" run misread.hako --lane ref --max-steps 100000 >output 2>errors || status=$?
[[ $text == *MapBox*.get* ]] && sed -i 's|^null$|[map/missing] Key not found|' output
cat output
# A last `local` sets its status too.
[[ $text =~ 'local z = '([0-9]+)[[:space:]}]*$ ]] && status=${BASH_REMATCH[1]}
[[ -s errors ]] && stop '[ERROR] ❌ [vm] VM error: Division by zero'
say "RC: $status"
exit "$status"
