#!/usr/bin/env bash
# Turns the Action's inputs into arguments. They arrive as variables, so none is ever read as shell code.
set -euo pipefail

case $EXIT_CODE in
  success) EXIT_CODE=0 ;;
  failure | skipped) EXIT_CODE=1 ;;
  cancelled) EXIT_CODE=130 ;;
esac

# A default branch that turned green on its own old debt could go on to deploy it.
if [[ $ON_DEFAULT_BRANCH == true ]]; then
  fail_on=${FAIL_ON:-any} baseline_option=save-baseline
else
  fail_on=${FAIL_ON:-new} baseline_option=baseline
fi
[[ $fail_on == none ]] && fail_on=

arguments=(report)
option() { [[ -z $2 ]] || arguments+=("--$1=$2"); }
option fail-on "$fail_on"
option "$baseline_option" "$BASELINE"
option exit-code "$EXIT_CODE"
option check "$CHECK"
option root "$ROOT"
option shard "$SHARD"
[[ $PARTIAL == true ]] && arguments+=(--partial)

arguments+=(--)
while read -r pattern; do
  [[ -z $pattern ]] || arguments+=("$pattern")
done <<<"${REPORTS//$'\r'/}"

exec node "$PROGRAM" "${arguments[@]}"
