"""The errors that users are shown."""


class UsageError(Exception):
    """The run can't go ahead: bad usage, config or stored file. Exit code 2."""


class UnreadableError(Exception):
    """One file or folder can't be read. The message gives the cause."""
