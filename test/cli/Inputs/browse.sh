#!/bin/sh
# Opens a page in headless Chromium with drive-page.js, and prints what that logs.
set -eu
{
  cat "$1"
  echo "<script>{"
  cat "$(dirname "$0")/drive-page.js"
  echo "}</script>"
} >driven.html

# Chromium's sandbox does not start as root.
set --
[ "$(id -u)" != 0 ] || set -- --no-sandbox
chromium "$@" --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
  --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
  --window-size=1400,800 --dump-dom "file://$PWD/driven.html" 2>/dev/null |
  sed 's/&lt;/</g; s/&gt;/>/g'
