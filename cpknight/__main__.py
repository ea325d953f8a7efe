"""`python -m cpknight` is the `cpknight` command."""

from cpknight.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
