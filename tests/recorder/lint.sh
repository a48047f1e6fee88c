#!/bin/sh
# Checks the recorder's format, lints and types.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/venv.sh"
cd "$here"
"$venv/bin/ruff" format --no-cache --check
"$venv/bin/ruff" check --no-cache
"$venv/bin/mypy" --cache-dir "$root/target/mypy"
