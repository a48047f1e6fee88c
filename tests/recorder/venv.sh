# shellcheck shell=sh
# Sourced by the scripts beside it, once they have set $here. Sets $root, and $venv with requirements.txt installed.
root=$(cd "${here:?}/../.." && pwd)
venv=$root/.tools/recorder
if ! cmp -s "$here/requirements.txt" "$venv/requirements.txt"; then
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$here/requirements.txt"
  cp "$here/requirements.txt" "$venv/"
fi
