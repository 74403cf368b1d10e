"""`python -m web` is the `referee` command."""

import os

from web.cli import main

if __name__ == "__main__":
    main(prog_name=os.environ.get("REFEREE_COMMAND", "referee"))
