"""The entry point. It imports nothing until Ctrl-C can be caught."""

import sys


def run() -> None:
    """Run the command that `sys.argv` names, as the whole life of this process."""
    try:
        from amtool.util.signals import stoppable

        with stoppable():
            from amtool.cli import main

            main(prog_name="amtool")
    except KeyboardInterrupt as stop:  # while the modules were loading
        print(f"amtool: {str(stop) or 'interrupted'}", file=sys.stderr)
        sys.exit(getattr(stop, "status", 130))


if __name__ == "__main__":
    run()
