#!/bin/sh
# Records random scenarios from a real scheduler into target/recordings, and compares Placeground with them.
# Then exports the clusters of the first few seeds with the command in the docs, and compares their imports.
# The server listens on the loopback interface, and its nodes are fakes: no Nomad client or kubelet runs.
set -eu

usage() {
  cat >&2 <<END
usage: $0 [nomad|kubernetes|kubernetes-more] FIRST LAST

FIRST and LAST are the seeds to record, such as 1000 1199. kubernetes-more has volumes, quotas and failures.

  NOMAD        the nomad to record; default: the one on PATH, or else conda-forge's, installed in .tools/
  PLACEGROUND  the binary to compare; default: a fresh release build
  SERVERS      how many run at once; default: 4 Nomad servers, or 2 Kubernetes control planes
  FIRST_PORT   the first of three ports for each Nomad server; default: 24646
END
  exit 2
}

suite=nomad
case ${1:-} in nomad | kubernetes | kubernetes-more) suite=$1 && shift ;; esac
system=${suite%-more}
mode=random
[ "$suite" = "$system" ] || mode="more"
[ $# -eq 2 ] || usage
case $1$2 in *[!0-9]*) usage ;; esac
[ "$1" -le "$2" ] || usage

here=$(cd "$(dirname "$0")" && pwd)
. "$here/venv.sh"

# Installs conda-forge's packages in the folder $1, unless it has the program $2.
fetch() {
  home=$1 program=$2
  shift 2
  if [ -x "$home/bin/$program" ]; then
    :
  elif command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$home" --channel conda-forge "$@"
  elif command -v pixi >/dev/null; then
    PIXI_HOME=$home pixi global install --channel conda-forge "$@"
  else
    echo "$0: put $* on PATH, or install micromamba or pixi to have it fetched" >&2
    exit 2
  fi
}

if [ "$system" = nomad ]; then
  release=1.11.3
  NOMAD=${NOMAD:-$(command -v nomad || true)}
  if [ -z "$NOMAD" ]; then
    fetch "$root/.tools/nomad-$release" nomad "nomad=$release"
    NOMAD=$home/bin/nomad
  fi
  export NOMAD
  "$NOMAD" version | grep -q "^Nomad v$release" || echo "$0: $NOMAD is not Nomad $release, so some may differ" >&2
  port="--port ${FIRST_PORT:-24646}"
  options="--servers ${SERVERS:-4} $port"
  export_mode=
else
  release=1.34.3
  if ! command -v kube-scheduler >/dev/null || ! command -v kubectl >/dev/null; then
    fetch "$root/.tools/kubernetes-$release" kubectl "kubernetes-server=$release" "kubernetes-client=$release" etcd
    PATH=$home/bin:$PATH
  fi
  kube-scheduler --version | grep -q "v$release" || echo "$0: kube-scheduler is not $release, so some may differ" >&2
  port=
  export_mode=$mode
  options="--servers ${SERVERS:-2}"
fi

if [ -z "${PLACEGROUND:-}" ]; then
  cargo build --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
  PLACEGROUND=$root/target/release/placeground
fi

folder=$root/target/recordings/$suite-$1-$2
rm -rf "$folder"
status=0
# shellcheck disable=SC2046,SC2086 # one argument for each seed and each option
"$venv/bin/python" "$here/record_$system.py" $options "$mode" "$folder" $(seq "$1" "$2") || status=1
"$venv/bin/python" "$here/check.py" "$PLACEGROUND" "$folder" || status=1
# shellcheck disable=SC2046,SC2086 # one argument for each seed and each option
"$venv/bin/python" "$here/check_export_$system.py" $port "$PLACEGROUND" $export_mode $(seq "$1" "$2" | head -n 5) || status=1
exit $status
