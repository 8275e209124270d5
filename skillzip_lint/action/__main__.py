"""What action.yml runs."""

import io
import sys

from skillzip_lint.action.inputs import Context
from skillzip_lint.action.run_action import act
from skillzip_lint.basics.errors import UsageError
from skillzip_lint.reports.annotations import workflow_command


def main() -> int:
    try:
        return act(Context())
    except UsageError as error:
        print(workflow_command("error", *str(error).split("\n"), title="skillzip-lint"))
        return 2


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(main())
