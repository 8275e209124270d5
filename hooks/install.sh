#!/bin/sh
# Installs this copy of skillzip-lint for the Claude Code plugin, once for each version of the plugin.
set -eu
root=$CLAUDE_PLUGIN_ROOT
data=$CLAUDE_PLUGIN_DATA
source="$root $(cksum <"$root/.claude-plugin/plugin.json")"
exec >&2 # what a SessionStart hook prints goes into the agent's context

if [ "$(cat "$data/installed-from" 2>/dev/null)" != "$source" ] || [ ! -x "$data/venv/bin/python" ]; then
  for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
    [ -n "$python" ] || { echo "skillzip-lint needs Python 3.11 or later on PATH"; exit 1; }
    "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
  done
  # -I keeps modules in the user's project from standing in for venv and pip.
  "$python" -I -m venv --clear "$data/venv"
  "$data/venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$root"
  # A folder of its own, so that this environment's python doesn't come onto the agent's PATH.
  mkdir -p "$data/bin"
  ln -sf "$data/venv/bin/skillzip-lint" "$data/bin/skillzip-lint"
  printf %s "$source" >"$data/installed-from"
fi

if [ -n "${CLAUDE_ENV_FILE:-}" ]; then
  quoted=$(printf %s "$data/bin" | sed "s/'/'\\\\''/g")
  printf '%s\n' "export PATH=\"\$PATH\":'$quoted'" >>"$CLAUDE_ENV_FILE"
fi
