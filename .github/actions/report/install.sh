#!/usr/bin/env bash
# `name` says where the program will be, and `install` puts it there unless it already is.
set -euo pipefail
source=$(cd "$(dirname "$0")/../../.." && pwd)

if [[ -n ${PACKAGE:-} ]]; then
  hash=$(git hash-object --stdin <<<"$PACKAGE")
else
  hash=$(cd "$source" && find package.json package-lock.json .build lib -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
fi
folder=$RUNNER_TEMP/master-debt-$hash
installed=$folder/node_modules/master-debt
program=$installed/dist/master-debt.js

if [[ $1 == name ]]; then
  present=false
  [[ -f $program ]] && present=true
  printf '%s\n' "key=master-debt-$hash" "folder=$folder" "program=$program" "present=$present" >>"$GITHUB_OUTPUT"
elif [[ -f $program ]]; then
  exit 0
elif [[ -n ${PACKAGE:-} ]]; then
  npm install --prefix "$folder" --no-audit --no-fund -- "$PACKAGE"
else
  # It builds in a copy, since the source may be the very checkout that is being tested.
  copy=$(mktemp -d "$RUNNER_TEMP/master-debt-source-XXXXXX")
  (cd "$source" && tar --exclude=./node_modules --exclude=./.git --exclude=./.tools -cf - .) | (cd "$copy" && tar -xf -)
  (cd "$copy" && npm ci --include=dev --no-audit --no-fund --ignore-scripts && npm run build)
  mkdir -p "$installed"
  mv "$copy/package.json" "$copy/dist" "$installed"
  rm -rf "$copy"
fi
