#!/bin/sh
# Installs system packages with apt, as root or through sudo.
set -e
if ! command -v apt-get >/dev/null; then
    echo "Install $* with your system's package manager, then try again." >&2
    exit 1
fi
exec 9<"$0"
flock 9 # apt takes one caller at a time
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
