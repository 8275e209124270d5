"""`--model`: the real client against scripted servers, and against llama-server if there is one."""

import json
import os
import socket
import subprocess
import time
from urllib.request import urlopen

import pytest

from helpers import filler
from judged_skills import FILES, HEAVY, REMOVED, SCANS
from judges import VERDICTS, after_the_exam, answering, completion, judge, server
from skillzip_lint.modes.judges.endpoint import RETRIES
from skillzip_lint.modes.judges.prompts import BATCH_QUESTIONS, tokens_of

LLAMA_SERVER, GGUF = (os.environ.get(f"SKILLZIP_TEST_{name}") for name in ("LLAMA", "GGUF"))
ASK = ("--reword", "--model", "judge-1")
KEY = "sk-test-0123456789"


def test_verdicts_are_asked_for_once_and_serve_without_a_key(make_repo):
    repo = make_repo(FILES)
    with server(answering(judge())) as served:
        assert repo.found(*ASK, env=served.env) == ["restated a/guide.md:4"]
        repo.found(*ASK, env=served.env)
        _, request = served.requests
        repo.found("--reword", "--model", "judge-2", env=served.env)
        assert len(served.requests) == 4
    assert (request["model"], request["temperature"]) == ("judge-1", 0)
    assert request["key"] == f"Bearer {KEY}" and request["max_tokens"]
    schema = request["response_format"]["json_schema"]
    assert schema["strict"] and schema["schema"]["additionalProperties"] is False
    assert "execute the tests" not in request["messages"][0]["content"]
    assert KEY not in repo.read(VERDICTS)
    assert make_repo(FILES | {VERDICTS: repo.read(VERDICTS)}).fix("--reword") == REMOVED


def test_a_model_is_asked_until_no_question_is_left(make_repo):
    repo = make_repo(HEAVY).replace("a/SKILL.md", "## Scans", "## Inputs\n\nTry text.\n\n### Scans")

    def guard(question):
        return "When the PDF is scanned" if question["heading"].endswith("Scans") else "none"

    with server(answering(judge(guard=guard))) as served:
        assert repo.fix(*ASK, env=served.env)["a/references/scans.md"] == f"# Scans\n\n{SCANS}"


@pytest.mark.parametrize("args", [("--reword", "--fix"), ("review",), (*ASK, "--preview", "--fix")])
def test_nothing_is_sent_unless_a_model_is_asked(make_repo, args):
    repo = make_repo(FILES)
    before = repo.files()
    with server(answering(judge())) as served:
        assert repo.run(*args, env=served.env, stdin="").code == 0
    assert (served.requests, repo.files()) == ([], before)


def test_the_preview_shows_all_that_is_sent(make_repo):
    repo = make_repo(FILES)
    with server(answering(judge())) as served:
        shown = repo.run(*ASK, "--preview", env=served.env).out
        repo.run(*ASK, env=served.env)
    sent = [message["content"] for request in served.requests for message in request["messages"]]
    assert all(text in shown for text in sent) and served.url in shown
    assert f"{sum(map(len, sent)):,} characters" in shown


def test_requests_are_batched_and_bounded(make_repo):
    names = ["".join(chr(ord("a") + int(digit)) for digit in f"{n}0") for n in range(20)]
    rules = "## Rules\n\n- Always run the {0} tests.\n- You must execute the {0} tests.\n"
    repo = make_repo({f"{name}/SKILL.md": rules.format(name) for name in names})
    with server(answering(judge())) as served:
        done = repo.run(*ASK, "--max-requests", "2", env=served.env)
        assert len(served.requests) == 2 and f"left {20 - BATCH_QUESTIONS} questions" in done.err
        assert len(repo.found(*ASK, env=served.env)) == 20


def test_temperature_is_dropped_where_it_is_not_allowed(make_repo):
    def reply(request):
        if "temperature" in request:
            return 400, {"error": {"message": "'temperature' does not support 0 with this model"}}
        return answering(judge())(request)

    with server(reply) as served:
        assert make_repo(FILES).fix(*ASK, env=served.env).items() > REMOVED.items()
    assert len(served.requests) == 3


def test_the_reply_is_limited_in_the_way_that_the_endpoint_takes(make_repo):
    def reply(request):
        if "max_tokens" in request:
            return 400, {"error": {"message": "Unsupported parameter: 'max_tokens'"}}
        return answering(judge())(request)

    with server(reply) as served:
        assert make_repo(FILES).fix(*ASK, env=served.env).items() > REMOVED.items()
    assert [each.get("max_completion_tokens") for each in served.requests] == [None, 4000, 4000]


@pytest.mark.parametrize(
    "form", ["```json\n{}\n```", "```\r\n{}\r\n```\r\n", "My answers:\n\n```JSON\n{}\n```\n\nDone."]
)
def test_a_reply_in_a_code_fence(make_repo, form):
    def reply(request):
        (choice,) = answering(judge())(request)[1]["choices"]
        return completion(form.format(choice["message"]["content"]))

    with server(reply) as served:
        assert make_repo(FILES).fix(*ASK, env=served.env).items() > REMOVED.items()


@pytest.mark.parametrize(
    ("lines", "most", "undecided"), [(40, 4096, 0), (200, 4096, 4), (200, 2050, 4), (200, 9999, 0)]
)
def test_a_small_context_gets_no_verdict_on_text_that_it_cut(make_repo, lines, most, undecided):
    def reply(request):
        status, body = answering(judge())(request)
        sent = sum(tokens_of(message["content"]) for message in request["messages"])
        return status, body | {"usage": {"prompt_tokens": min(sent * 9 // 10, most)}}

    skills = {f"s{n}/SKILL.md": f"# S\n\n## Scans\n\n{filler(n, lines)}" for n in range(4)}
    repo = make_repo(skills | {"skillzip.toml": "budget.activation = 100"})
    with server(reply) as served:
        done = repo.run(*ASK, env=served.env)
    assert f"{VERDICTS}, {undecided} undecided" in done.err
    assert len(served.requests) > 2
    assert ("give it a larger context" in done.err) == bool(undecided)


UNDECIDED = {
    "two fences": completion('```\n{"q1": "equivalent"}\n```\nOr:\n```\n{"q1": "unrelated"}\n```'),
    "truncated": completion('{"q1": "equi', "length"),
    "whole, but cut off": completion('{"q1": "equivalent"}', "length"),
    "refused": completion(None, refusal="I can't help with that."),
    "filtered": completion('{"q1": "equivalent"}', "content_filter"),
    "prose": completion("They are equivalent."),
    "another word": completion('{"q1": "same"}'),
    "another question": completion('{"q1": "equivalent", "q2": "equivalent"}'),
    "no choices": (200, {"choices": []}),
    "no completion": (200, b"<html>"),
    "too long": (400, {"error": {"message": f"the prompt is too long for {KEY}"}}),
}


@pytest.mark.parametrize("reply", UNDECIDED.values(), ids=UNDECIDED)
def test_a_bad_reply_leaves_the_pair_undecided(make_repo, reply):
    repo = make_repo(FILES)
    before = repo.files()
    with server(after_the_exam(lambda request: reply)) as served:
        done = repo.run(*ASK, "--fix", env=served.env)
    assert (done.code, repo.files()) == (0, before)
    assert "1 undecided" in done.err and KEY not in done.out + done.err


def trickle():
    for _ in range(200):
        yield b" "
        time.sleep(0.05)


FAILURES = {
    "bad key": (lambda request: (401, {"error": {"message": f"Wrong key: {KEY[:12]}***"}}), 1),
    "no such model": (lambda request: (404, {"error": {"message": f"none for {KEY}"}}), 1),
    "overloaded": (lambda request: (503, {"error": {"message": "busy"}}), 1 + RETRIES),
    "rate limit": (lambda request: (429, {"error": {"message": "slow down"}}), 1 + RETRIES),
    "endless reply": (lambda request: (200, trickle()), 1),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failing_endpoint_is_named_and_nothing_is_written(make_repo, name):
    repo, (reply, tries) = make_repo(FILES | {"b/SKILL.md": HEAVY["a/SKILL.md"]}), FAILURES[name]
    before, good = repo.write({"skillzip.toml": HEAVY["skillzip.toml"]}).files(), answering(judge())
    seconds = "3" if name == "endless reply" else "60"
    with server(lambda request: (good if len(served.requests) < 3 else reply)(request)) as served:
        done = repo.run(*ASK, "--fix", "--timeout", seconds, env=served.env)
    assert (done.code, repo.files(), len(served.requests)) == (2, before, 2 + tries)
    assert served.url in done.err and KEY[:12] not in done.out + done.err


def test_a_dead_endpoint_is_named_without_its_password(make_repo):
    with server(answering(judge())) as served:
        url = served.url.replace("//", "//me:hunter2@")
    done = make_repo(FILES).run(*ASK, env=served.env | {"OPENAI_BASE_URL": url})
    assert (done.code, served.url in done.err, "hunter2" in done.err) == (2, True, False)


def test_the_key_stays_out_of_the_clients_debug_log(make_repo):
    with server(answering(judge())) as served:
        done = make_repo(FILES).spawn(*ASK, env=served.env | {"OPENAI_LOG": "debug"})
    assert done.code == 0 and KEY not in done.out + done.err


@pytest.mark.parametrize(
    "reply",
    [
        answering(lambda question: "equivalent"),
        answering(lambda question: "unrelated"),
        lambda request: completion("{}"),
    ],
    ids=["accepts all", "accepts none", "gives no answers"],
)
def test_a_bad_judge_is_refused_by_name_and_sees_no_skill(make_repo, reply):
    repo = make_repo(FILES)
    with server(reply) as served:
        done = repo.run(*ASK, "--fix", env=served.env)
    assert (done.code, len(served.requests), VERDICTS in repo.files()) == (2, 1, False)
    assert done.err.startswith("error: judge-1 ") and "is refused as a judge" in done.err


@pytest.mark.parametrize(
    ("args", "env", "error"),
    [
        (("--model", "x"), {}, "needs --reword"),
        (("--reword", "--preview"), {}, "needs --model"),
        ((*ASK, "--staged"), {}, "doesn't go with"),
        (ASK, {"OPENAI_BASE_URL": "127.0.0.1:9"}, "not an http"),
        (ASK, {"OPENAI_API_KEY": "sk-\u2026"}, "no key has"),
    ],
)
def test_bad_usage(make_repo, args, env, error):
    done = make_repo(FILES).run(*args, env=env)
    assert (done.code, error in done.err) == (2, True)


@pytest.fixture
def llama():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    command = [LLAMA_SERVER, "-m", GGUF, "--host", "127.0.0.1", "--port", port, "--offline"]
    with subprocess.Popen([*command, "-c", "4096", "-t", "1"]) as process:
        try:
            for _ in range(240):
                try:
                    if json.load(urlopen(f"http://127.0.0.1:{port}/health"))["status"] == "ok":
                        break
                except OSError:
                    time.sleep(0.5)
            yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1"}
        finally:
            process.kill()


@pytest.mark.skipif(not LLAMA_SERVER, reason="needs llama-server and SmolLM2: see .ci/model")
def test_smollm_speaks_the_protocol_and_is_refused(make_repo, llama):
    repo = make_repo(FILES)
    done = repo.run("--reword", "--fix", "--model", "SmolLM2", "--timeout", "600", env=llama)
    assert (done.code, VERDICTS in repo.files()) == (2, False)
    # Only a reply that fits the schema is marked.
    assert done.err.startswith("error: SmolLM2 is refused as a judge") and "wrong" in done.err
    print(done.err)


def test_a_file_that_git_ignores_for_this_user_is_not_sent(make_repo):
    repo = make_repo(FILES | {".git/info/exclude": "guide.md\n"})
    with server(answering(judge())) as served:
        repo.run(*ASK, env=served.env)
    assert served.requests == []
