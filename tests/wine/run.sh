#!/usr/bin/env bash
# Runs a Windows program. Its output goes by way of files, as wine's services would hold a pipe open.
logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT
# With random addresses, Debian's wine fails to start about once in a few thousand times.
setarch -R wine "$@" >"$logs/out" 2>"$logs/err" </dev/null
status=$?
cat "$logs/out"
cat "$logs/err" >&2
exit $status
