"""What one checkout of a repository has, or lacks, that another of the same commit need not."""

from collections.abc import Collection


class Checkout:
    """This one is a plain folder. `git.checkout` has the one that asks git."""

    @property
    def left_out(self) -> Collection[str]:
        """The tracked files that a sparse checkout doesn't put on disk."""
        return ()

    @property
    def unfetched(self) -> Collection[str]:
        """Those of them whose text a partial clone lacks too."""
        return ()

    @property
    def private_ignores(self) -> str:
        """The lines of the ignore files that no commit holds."""
        return ""

    def tracks(self, path: str) -> bool:
        """Whether git tracks this file, or one under this folder."""
        return False

    def is_executable(self, path: str) -> bool:
        """For a file that is left out."""
        return False

    def left_out_text(self, path: str) -> str | None:
        """None for a file that is not left out."""
        return None
