#!/usr/bin/env bash
# Proves that the library and the command line build without any one system.
#
# Usage: scripts/without-system.sh [SYSTEM...]     The default is every folder in src/systems, one at a time.
#
# It works on a temporary copy. A unit test of the catalog shows that the other systems' presets still work.
set -euo pipefail
cd "$(dirname "$0")/.."

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

# All the checks share one target directory, so the dependencies are compiled once. It is not the project's own,
# because Cargo could then take the result for the copy as a fresh result for the real source.
export CARGO_TARGET_DIR=$PWD/target/without-system

systems=("$@")
if ((${#systems[@]} == 0)); then
  for folder in src/systems/*/; do
    systems+=("$(basename "$folder")")
  done
fi

# Cargo reads the manifest and finds the targets of every member of the workspace, so the copy has all tracked files.
git ls-files -z --cached --others --exclude-standard | tar --null --files-from=- --create | tar --extract --directory="$copy"

failed=()
for system in "${systems[@]}"; do
  if [[ ! $system =~ ^[a-z0-9_]+$ || ! -d src/systems/$system ]]; then
    echo "src/systems has no folder named $system" >&2
    exit 2
  fi
  echo "Checking without $system"
  rm -rf "$copy/src/systems"
  cp -R src/systems "$copy/src/systems"
  rm -r "${copy:?}/src/systems/$system"
  grep --invert-match --extended-regexp "^pub mod $system;|&$system::SYSTEM," src/systems/mod.rs >"$copy/src/systems/mod.rs"
  # Shared code that only this system used now gives warnings. They are shown only beside an error.
  if ! output=$(cargo check --quiet --locked --manifest-path "$copy/Cargo.toml" --package placeground 2>&1); then
    echo "$output" >&2
    failed+=("$system")
  fi
done

if ((${#failed[@]} > 0)); then
  echo "The core does not build without: ${failed[*]}" >&2
  exit 1
fi
echo "The core builds without each of: ${systems[*]}"
