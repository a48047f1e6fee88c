#!/bin/sh
# Checks the format, lints and types of the recorder, and of the benchmark that uses it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/venv.sh"
cd "$here"
"$venv/bin/ruff" format --no-cache --config pyproject.toml --check . ../../bench
"$venv/bin/ruff" check --no-cache --config pyproject.toml . ../../bench
"$venv/bin/mypy" --cache-dir "$root/target/mypy"
