#!/bin/sh
# Makes sure that the tests of workers can start Redis and PostgreSQL.
set -e
command -v redis-server >/dev/null || missing="redis-server"
command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 ||
    missing="$missing postgresql"
[ -z "$missing" ] || sh "$(dirname "$0")/system_install.sh" $missing
