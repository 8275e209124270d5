"""How long the agent hook and the language server take for one edit.

    python -m benchmarks.editing FOLDER AGNIX

FOLDER holds skills and is not written to. Use the Python that skillzip-lint is installed for.
"""

import asyncio
import json
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

PROGRAM = str(Path(sys.executable).with_name("skillzip-lint"))
SKILLS, EDITS, STARTS = 60, 5, 100


def milliseconds(*command: str | Path, stdin: str = "") -> float:
    started = time.perf_counter()
    subprocess.run(command, input=stdin, capture_output=True, text=True)
    return (time.perf_counter() - started) * 1000


def hook(file: Path, stage: str) -> float:
    event = {"hook_event_name": stage, "tool_input": {"file_path": str(file)}}
    return milliseconds(PROGRAM, "hook", "claude-code", stdin=json.dumps(event))


async def server(skills: list[Path], agnix: str) -> list[tuple[float, float]]:
    """For each skill, from an edit to its diagnostics, and agnix's whole run on that skill."""
    client, answers = LanguageClient("benchmark", "1"), asyncio.Queue[str]()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def published(params: types.PublishDiagnosticsParams) -> None:
        answers.put_nowait(params.uri)

    async def answer(uri: str) -> float:
        started = time.perf_counter()
        while await answers.get() != uri:
            pass
        return (time.perf_counter() - started) * 1000

    await client.start_io(PROGRAM, "server")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    rows = []
    for file in skills:
        uri, text, pairs = file.as_uri(), file.read_text("utf-8"), []
        item = types.TextDocumentItem(uri, "markdown", 0, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await answer(uri)
        for version in range(1, EDITS + 1):
            text += f"\nSee [it](gone{version}.md).\n"
            client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(version, uri),
                    [types.TextDocumentContentChangeWholeDocument(text)],
                )
            )
            pairs.append((await answer(uri), milliseconds(agnix, "--format", "json", file.parent)))
        rows.append((median(a for a, _ in pairs), median(b for _, b in pairs)))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return rows


def main(folder: str, agnix: str) -> None:
    top = Path(folder).resolve()
    skills = random.Random(0).sample(sorted(top.rglob("SKILL.md")), SKILLS)
    starts = [
        (milliseconds(sys.executable, "-c", "pass"), hook(top / "app.py", "PostToolUse"))
        for _ in range(STARTS)
    ]
    python, outside = map(median, zip(*starts, strict=True))
    print(f"Python's start {python:.1f} ms; the hook outside a skill {outside:.1f} ms")
    stages = [(hook(file, "PreToolUse"), hook(file, "PostToolUse")) for file in skills[:20]]
    before, after = map(median, zip(*stages, strict=True))
    print(f"The hook in a skill: {before:.0f} ms before the edit, {after:.0f} ms after it")
    rows = asyncio.run(server(skills, agnix))
    ours, theirs = map(median, zip(*rows, strict=True))
    ratios = sorted(a / b for a, b in rows)
    print(f"The server {ours:.1f} ms; agnix {theirs:.1f} ms")
    print(f"Within twice agnix: {sum(r <= 2 for r in ratios)} of {SKILLS}; worst {ratios[-1]:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
