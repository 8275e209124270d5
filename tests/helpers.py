"""A real temporary repository, and the command line run in it.

repo = make_repo({"pdf/SKILL.md": "See [forms](form.md).\\n"})
assert repo.found() == ["broken-link pdf/SKILL.md:5"]
assert repo.fix() == {}
"""

import io
import json
import os
import random
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from skillzip_lint import cli

PROJECT = Path(__file__).resolve().parent.parent
COMMAND = (sys.executable, "-m", "skillzip_lint")

_VERBS = "Stack Weigh Paint Fold Seal Rinse Number Pack Polish Trim Wrap Stamp".split()
_THINGS = (
    "crate barrel ribbon kettle ladder basket candle saddle anvil bobbin funnel trowel "
    "pulley easel mallet tarp spindle flask hinge pallet"
).split()


def _stream(data=b""):
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", "backslashreplace", write_through=True)


def skill(name, body=""):
    """A SKILL.md with valid front matter. The body starts on line 5."""
    return f"---\nname: {name}\ndescription: Does {name} work. Use for {name} tasks.\n---\n{body}"


def filler(seed, lines):
    """List items of about 20 tokens each that resemble no other text."""
    rng = random.Random(seed)
    pattern = "- {} the {} {} near every {} {}, and leave one {} {} behind the {} {}.\n"
    return "".join(
        pattern.format(rng.choice(_VERBS), *rng.sample(_THINGS, 8)) for _ in range(lines)
    )


@dataclass(frozen=True)
class Link:
    """A symlink, as the contents of a file."""

    target: str


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code in (0, 1), self.err
        return json.loads(self.out)


@dataclass(frozen=True)
class Repo:
    top: Path

    @classmethod
    def create(cls, top, files, *, git=True):
        top.mkdir(parents=True)
        repo = cls(top.resolve())
        if git:
            repo.git("init", "-q", "--template=", "--initial-branch=main")
        return repo.write(files)

    def write(self, files):
        """Each value is text, bytes, a `Link`, or None to delete the file.

        A SKILL.md given as text gets front matter if it has none. Bytes are written as they are.
        """
        for name, content in files.items():
            path = self.top / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            elif isinstance(content, Link):
                path.symlink_to(content.target)
            elif isinstance(content, bytes):
                path.write_bytes(content)
            else:
                is_bare = path.name == "SKILL.md" and not content.startswith(("---", "\ufeff"))
                path.write_bytes(
                    (skill(path.parent.name, content) if is_bare else content).encode()
                )
        return self

    def read(self, name):
        """Line ends and a BOM stay as they are, and `surrogateescape` keeps any other byte."""
        return (self.top / name).read_bytes().decode(errors="surrogateescape")

    def replace(self, name, old, new):
        text = self.read(name)
        assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {name}"
        return self.write({name: text.replace(old, new).encode()})

    def files(self):
        """The text of every regular file outside `.git`."""
        found = (path for path in self.top.rglob("*") if path.is_file() and not path.is_symlink())
        names = sorted(path.relative_to(self.top).as_posix() for path in found)
        return {name: self.read(name) for name in names if ".git" not in name.split("/")}

    def git(self, *args, stdin=None):
        done = subprocess.run(["git", *args], cwd=self.top, input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def commit(self, message="Change"):
        """Commits everything, and gives the commit's hash."""
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD").strip()

    def run(self, *args, cwd=".", env=None, stdin=None):
        """The command line, in this process. A crash fails the test with its traceback."""
        typed = stdin.encode() if isinstance(stdin, str) else stdin or b""
        streams = {"stdin": _stream(typed), "stdout": _stream(), "stderr": _stream()}
        with (
            chdir(self.top / cwd),
            patch.dict(os.environ, env or {}),
            patch.multiple(sys, **streams),
        ):
            code = cli.run([str(each) for each in args])
        out, err = (streams[name].buffer.getvalue().decode() for name in ("stdout", "stderr"))
        return Run(code, out, err)

    def spawn(self, *args, cwd=".", env=None, stdin=b""):
        """The command line, as a process of its own."""
        done = subprocess.run(
            [*COMMAND, *args],
            cwd=self.top / cwd,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            timeout=120,
        )
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode())

    def report(self, *args, **how):
        """What `--format json` prints."""
        return self.run(*args, "--format", "json", **how).json

    def findings(self, *args, rule=None, **how):
        """The findings of the JSON report, info included."""
        return [f for f in self.report(*args, **how)["findings"] if rule in (None, f["rule"])]

    def found(self, *args, info=False, **how):
        """The errors and warnings, each as `rule path:line`."""
        listed = (f for f in self.findings(*args, **how) if info or f["severity"] != "info")
        return [f"{f['rule']} {f['path']}:{f['line']}" for f in listed]

    def fix(self, *args, **how):
        """Runs `--fix`, and gives the new text of each file that changed; None if it was deleted.

        `skillzip.lock` is left out. A second run must change nothing.
        """
        before = self.files()
        self.report("--fix", *args, **how)
        after = self.files()
        self.report("--fix", *args, **how)
        assert self.files() == after, "a second --fix changed more"
        names = sorted({*before, *after} - {"skillzip.lock"})
        return {name: after.get(name) for name in names if before.get(name) != after.get(name)}
