"""Judges for tests: a scripted OpenAI-compatible server on loopback, and an agent's form."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from skillzip_lint.modes.judges.exam import KNOWN

VERDICTS = "skillzip-verdicts.lock"
_RIGHT = {
    tuple(passage.text for passage in question.about): "equivalent" if may_go else "unrelated"
    for question, may_go in KNOWN.items()
}


def judge(pair="equivalent", type="rule", guard="none"):
    """One that passes the exam, and then gives these answers, or what they make of a question."""

    def answer(question):
        if known := _RIGHT.get((question.get("first"), question.get("second"))):
            return known
        given = pair if "first" in question else guard if "section" in question else type
        return given(question) if callable(given) else given

    return answer


def filled(repo, answer):
    form = repo.report("review")
    for question in form["questions"]:
        question["answer"] = answer(question)
    return json.dumps(form)


def review(repo, by="agent", **answers):
    """Fills in the open questions as a coding agent would."""
    done = repo.run("review", "--answers", "-", "--by", by, stdin=filled(repo, judge(**answers)))
    assert done.code == 0, done.err
    return repo


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return 200, {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


def answering(answer):
    def reply(request):
        questions = json.loads(request["messages"][1]["content"])
        return completion(json.dumps({label: answer(each) for label, each in questions.items()}))

    return reply


def after_the_exam(reply):
    """A server that passes the exam, which is the first request, and then replies so."""
    replies = iter([answering(judge())])
    return lambda request: next(replies, reply)(request)


@contextmanager
def server(reply):
    """`reply(request)` gives a status and a body: JSON, bytes, or an iterator of bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            served.requests.append(request | {"key": self.headers["Authorization"]})
            status, body = reply(request)
            body = json.dumps(body).encode() if isinstance(body, dict) else body
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

        def log_message(self, *args):
            pass

    served = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    served.requests, served.handle_error = [], lambda *args: None
    served.url = f"http://127.0.0.1:{served.server_port}/v1"
    served.env = {"OPENAI_BASE_URL": served.url, "OPENAI_API_KEY": "sk-test-0123456789"}
    threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield served
    finally:
        served.shutdown()
        served.server_close()
