"""``python -m upsolve``."""

from upsolve.cli import main

if __name__ == "__main__":
    main()
