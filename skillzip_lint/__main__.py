"""The console script."""

import sys


def main() -> None:
    # An agent's host runs the hook around every edit, so the hook loads no parser.
    if len(sys.argv) == 3 and sys.argv[1] == "hook":
        from skillzip_lint.hook import events

        if sys.argv[2] in events.HOSTS:
            return events.answer(sys.argv[2])
    from skillzip_lint import cli

    return cli.main()


if __name__ == "__main__":
    main()
