"""The entry point. It imports nothing until Ctrl-C can be caught."""

import sys


def run() -> None:
    try:
        from amtool.cli import main

        main(prog_name="amtool")
    except KeyboardInterrupt:
        print("amtool: interrupted", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    run()
