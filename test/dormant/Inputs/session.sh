#!/bin/bash
# session.sh LSTRACE SERVER SCRIPT: runs SCRIPT once SERVER has answered. It has
# `lstrace`, `serve N`, `stop` and $pid.
set -eu
tool=$1
lstrace() { "$tool" "$@"; }
serve() { echo "$1" >&"${server[1]}" && read -r _ <&"${server[0]}"; }
stop() { kill -KILL "$pid" && { wait "$pid" || true; }; }
coproc server { exec "$2"; }
pid=$!
trap 'kill -KILL "$pid" 2>/dev/null || true' EXIT
serve 0
# shellcheck source=/dev/null
source "./$3"
