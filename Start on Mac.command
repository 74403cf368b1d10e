#!/bin/sh
# Double-click this to start Table Referee. Closing its window stops it.
exec sh "$(dirname "$0")/Start on Linux.sh" "$@"
