"""`python -m web` is the `referee` command."""

from web.cli import main

if __name__ == "__main__":
    main(prog_name="referee")
