"""A tree that notes all that is asked of it, so that a later run can tell if the answers hold."""

from collections.abc import Mapping

from skillzip_lint.basics.digests import sha256
from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.files.tree import Kind, Tree

Answers = dict[str, str]
"""For each question (one of the letters below, then a path), a stamp and the answer's digest."""

_LISTING, _SIZE, _CONTENTS, _LINK = "dsfl"


def _digest(data: bytes) -> str:
    return sha256(data)[:24]


class Questioner:
    """Asks one tree, and digests the answers."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._listings: Answers = {}

    def listing(self, folder: str) -> str:
        question = _LISTING + folder
        if question not in self._listings:
            self._listings[question] = ":" + self._answer(_LISTING, folder)
        return self._listings[question]

    def ask(self, question: str, known: str = "") -> str:
        """Today's answer. A file whose stamp is still the `known` one isn't read again."""
        letter, path = question[0], question[1:]
        if letter == _LISTING:
            return self.listing(path)
        stamp = self.tree.stamp(path) if letter == _CONTENTS else ""
        if stamp and known.startswith(f"{stamp}:"):
            return known
        return f"{stamp}:{self._answer(letter, path)}"

    def confirm(self, answers: Answers) -> Answers | None:
        """The same answers under today's stamps, or None if one has changed."""
        current = answers
        for question, known in answers.items():
            if self._listings.get(question) == known:  # as the folders above a bundle are
                continue
            answer = self.ask(question, known)
            if answer != known:
                if answer.partition(":")[2] != known.partition(":")[2]:
                    return None
                current = dict(answers) if current is answers else current
                current[question] = answer
        return current

    def _answer(self, letter: str, path: str) -> str:
        tree = self.tree
        try:
            if letter == _LISTING:
                entries = tree.entries(path)
                text = "/".join([*entries, *entries.values()])
                return _digest(text.encode(errors="surrogatepass"))
            if letter == _CONTENTS:
                return _digest(tree.read(path))
            return str(tree.size(path)) if letter == _SIZE else tree.link_text(path)
        except (UnreadableError, OSError) as error:
            return str(error)


class WatchedTree(Tree):
    """It resolves paths afresh, so no question goes unnoted for having been asked before."""

    def __init__(self, questioner: Questioner) -> None:
        self._questioner, self._base = questioner, questioner.tree
        super().__init__(self._base.name, bounded=self._base.bounded)
        self.checkout = self._base.checkout
        self._listings: dict[str, Mapping[str, Kind]] = {}
        self.answers: Answers = {}

    def _note(self, question: str, answer: str) -> None:
        # A file that changed between two reads gets an answer that no later one can equal.
        first = self.answers.setdefault(question, answer)
        if first.partition(":")[2] != answer.partition(":")[2]:
            self.answers[question] = ":"

    def entries(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._listings:
            self._note(_LISTING + folder, self._questioner.listing(folder))
            self._listings[folder] = self._base.entries(folder)
        return self._listings[folder]

    def folders_in(self, folder: str) -> list[str]:
        """Thousands of skills may ask for one folder, which is then sorted only once."""
        return self._base.folders_in(folder) if self.listing(folder) else []

    def size(self, path: str) -> int:
        try:
            size = self._base.size(path)
        except UnreadableError as error:
            self._note(_SIZE + path, f":{error}")
            raise
        if _CONTENTS + path not in self.answers:
            self._note(_SIZE + path, f":{size}")
        return size

    def load(self, path: str) -> bytes:
        stamp = self._base.stamp(path)  # before the read, so that an edit during it shows
        try:
            data = self._base.load(path)
        except UnreadableError as error:
            self._note(_CONTENTS + path, f":{error}")
            raise
        self.answers.pop(_SIZE + path, None)
        self._note(_CONTENTS + path, f"{stamp}:{_digest(data)}")
        return data

    def link_text(self, path: str) -> str:
        text = self._base.link_text(path)
        self._note(_LINK + path, f":{text}")
        return text
