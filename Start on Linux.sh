#!/bin/sh
# Double-click this to start Table Referee. Closing its window stops it. A Mac runs it too.
cd "$(dirname "$0")" || exit

# A file manager runs it with no window, in which case nothing could show it or stop it.
if [ ! -t 1 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ $# -eq 0 ]; then
  for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "konsole -e" "xterm -e"; do
    command -v "${terminal% *}" >/dev/null && exec $terminal sh "$PWD/Start on Linux.sh"
  done
fi

# Python 3.13 has a wheel of everything. The python3 that comes with a Mac is too old.
for python in python3.13 python3.12 python3.11 python3 python3.14 python3.15; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    "$python" start.py "$@" && exit
    found=yes
    break
  fi
done
[ -n "$found" ] || echo "Table Referee needs Python 3.11 or later. Get Python 3.13 from https://www.python.org/downloads/"
echo "Press Enter to close."
read -r _
exit 1
