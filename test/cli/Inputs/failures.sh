#!/bin/sh
# Prints the status and the standard error of each misuse of lstrace.
lstrace=$1
output=/dev/null
try() {
  complaint=$("$lstrace" "$@" 2>&1 >"$output")
  echo "$? $complaint"
}

try show missing
try stats empty
try stack program
try diff good .
try exceptions pipe
try history stub echo total
try
try shwo
try history good echo
try show --time-passes good
try show --last some good
try show --where 'total = 1' good
try run -- ./absent
try export --format=html good -o good
try export --format=html good -o no/page
try export --format=html large -o out
try export --format=perfetto good --counter totl -o out
output=/dev/full
try show good
