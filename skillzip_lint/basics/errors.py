"""The errors that users are shown."""


class UsageError(Exception):
    """The run can't go ahead: bad usage, config or stored file. Exit code 2."""


class PatchRefusedError(UsageError):
    """No part of a patch was written."""

    def __str__(self) -> str:
        return f"the patch is refused, and nothing was written: {super().__str__()}"


class UnreadableError(Exception):
    """One file or folder can't be read. The message gives the cause."""
