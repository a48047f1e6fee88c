#!/bin/sh
# Records random scenarios from a real Nomad server into target/recordings, and compares Placeground with them.
# The server listens on the loopback interface, and its nodes are fakes: no Nomad client runs.
set -eu

usage() {
  cat >&2 <<END
usage: $0 FIRST LAST    the seeds to record, such as 1000 1199

  NOMAD        the nomad to record; default: the one on PATH, or else conda-forge's, installed in .tools/
  PLACEGROUND  the binary to compare; default: a fresh release build
  SERVERS      how many servers run at once; default: 4
  FIRST_PORT   the first of three ports for each server; default: 24646
END
  exit 2
}

[ $# -eq 2 ] || usage
case $1$2 in *[!0-9]*) usage ;; esac
[ "$1" -le "$2" ] || usage

release=1.11.3
here=$(cd "$(dirname "$0")" && pwd)
. "$here/venv.sh"

NOMAD=${NOMAD:-$(command -v nomad || true)}
if [ -z "$NOMAD" ]; then
  home=$root/.tools/nomad-$release
  NOMAD=$home/bin/nomad
  if [ -x "$NOMAD" ]; then
    :
  elif command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$home" --channel conda-forge "nomad=$release"
  elif command -v pixi >/dev/null; then
    PIXI_HOME=$home pixi global install --channel conda-forge "nomad=$release"
  else
    echo "$0: put nomad $release on PATH, or install micromamba or pixi to have it fetched" >&2
    exit 2
  fi
fi
export NOMAD
"$NOMAD" version | grep -q "^Nomad v$release" || echo "$0: $NOMAD is not Nomad $release, so some may differ" >&2

if [ -z "${PLACEGROUND:-}" ]; then
  cargo build --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
  PLACEGROUND=$root/target/release/placeground
fi

folder=$root/target/recordings/$1-$2
rm -rf "$folder"
status=0
# shellcheck disable=SC2046 # one argument for each seed
"$venv/bin/python" "$here/record_nomad.py" --servers "${SERVERS:-4}" --port "${FIRST_PORT:-24646}" \
  random "$folder" $(seq "$1" "$2") || status=1
"$venv/bin/python" "$here/check.py" "$PLACEGROUND" "$folder" || status=1
exit $status
