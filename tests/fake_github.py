"""GitHub on loopback: one repository with one pull request, its REST API and its git server.

With GitHub's OpenAPI description at hand, every API request is checked against it.
"""

import json
import os
import re
import subprocess
import threading
from base64 import b64encode
from functools import reduce
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jsonschema

import outside
from helpers import Repo

NAME, NUMBER, TOKEN, BOT = "acme/skills", 7, "not-a-real-token-4f9a", "github-actions[bot]"
BASIC = b64encode(f"x-access-token:{TOKEN}".encode()).decode()


class FakeGitHub:
    def __init__(self, folder):
        self.origin = Repo.create(folder / NAME, {})
        self.origin.git("config", "receive.denyCurrentBranch", "ignore")
        self.origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.origin.git("config", "uploadpack.allowFilter", "true")
        self.comments, self.review_comments, self.requests, self.faults = [], [], [], []
        self.source, self.login, self.read_only = NAME, BOT, False
        self.mishaps = []
        """For the next API requests: (method, status, headers, still takes effect)."""
        self.before_push = lambda: None
        self._folder, self._ids = folder, iter(range(100, 10**6))
        self._environment = dict(os.environ)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def tip(self, ref):
        return self.origin.git("rev-parse", ref).strip()

    def commit_to(self, branch, files):
        """`topic` is the pull request's branch, and starts from `main`."""
        known = self.origin.git("branch", "--list", branch)
        self.origin.git("checkout", "-qf", *([] if known else ["-b"]), branch)
        self.origin.git("clean", "-qfd")
        return self.origin.write(files).commit()

    def merge(self):
        """The test merge that a `pull_request` run checks out."""
        self.origin.git("checkout", "-qf", "--detach", "main")
        self.origin.git("merge", "-q", "--no-ff", "-m", "Merge", "topic")
        self.origin.git("update-ref", f"refs/pull/{NUMBER}/merge", "HEAD")
        return self.tip("HEAD")

    def pull(self):
        head = {"sha": self.tip("topic"), "ref": "topic", "repo": {"full_name": self.source}}
        return {"number": NUMBER, "head": head, "base": {"sha": self.tip("main"), "ref": "main"}}

    def add_comment(self, body, login):
        number = next(self._ids)
        address = f"{self.url}/repos/{NAME}/issues/comments/{number}"
        self.comments.append({"id": number, "url": address, "body": body, "user": {"login": login}})
        return self.comments[-1]

    @property
    def writes(self):
        return [method for method, _ in self.requests if method != "GET"]

    def api(self, method, path, query, body):
        self.requests.append((method, path))
        if outside.OPENAPI:
            _check_request(outside.schema(outside.OPENAPI), method, path, query, body)
        if self.read_only and method != "GET":
            return 403, {"message": "Resource not accessible by integration"}, {}
        if self.mishaps and self.mishaps[0][0] == method:
            _, status, headers, takes_effect = self.mishaps.pop(0)
            if takes_effect:
                self._answer(method, path, query, body)
            return status, {"message": "Try again"}, headers
        status, content = self._answer(method, path, query, body)
        if not isinstance(content, list):
            return status, content, {}
        size, page = int(query.get("per_page", 30)), int(query.get("page", 1))
        following = f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        links = {"Link": following} if page * size < len(content) else {}
        return status, content[(page - 1) * size : page * size], links

    def _answer(self, method, path, query, body):
        if body and len(body.get("body", "")) > 65_536:
            return 422, {"message": "Body is too long"}
        match method, path.removeprefix(f"/repos/{NAME}").strip("/").split("/"):
            case "GET", ["user"]:
                is_bot = self.login.endswith("[bot]")
                return (
                    (403, {"message": "Not accessible"}) if is_bot else (200, {"login": self.login})
                )
            case "GET", ["issues", "7", "comments"]:
                return 200, self.comments
            case "POST", ["issues", "7", "comments"]:
                return 201, self.add_comment(body["body"], self.login)
            case "PATCH" | "DELETE", ["issues", "comments", number]:
                (comment,) = (each for each in self.comments if each["id"] == int(number))
                comment.update(body) if body else self.comments.remove(comment)
                return (200, comment) if body else (204, b"")
            case "GET", ["pulls"]:
                return 200, [self.pull()] * (query["head"] == f"{self.source.split('/')[0]}:topic")
            case "GET", ["pulls", "7", "files"]:
                return 200, self._files()
            case "GET", ["pulls", "7", "comments"]:
                return 200, self.review_comments
            case "POST", ["pulls", "7", "reviews"]:
                assert (body["commit_id"], body["event"]) == (self.tip("topic"), "COMMENT")
                if not all(map(self._is_in_one_hunk, body["comments"])):
                    return 422, {"message": "Line could not be resolved"}
                self.review_comments += [
                    c | {"user": {"login": self.login}} for c in body["comments"]
                ]
                return 200, {"id": next(self._ids)}
        raise AssertionError(f"unexpected request: {method} {path}")

    def _files(self):
        names = self.origin.git("diff", "--name-only", "--diff-filter=d", "-z", "main...topic")
        return [
            {
                "filename": name,
                "sha": self.tip(f"topic:{name}"),
                "patch": "@@"
                + self.origin.git("diff", "main...topic", "--", name).partition("\n@@")[2],
            }
            for name in names.split("\0")[:-1]
        ]

    def _is_in_one_hunk(self, comment):
        patch = "".join(
            each["patch"] for each in self._files() if each["filename"] == comment["path"]
        )
        first, last = comment.get("start_line", comment["line"]), comment["line"]
        hunks = re.findall(r"(?m)^@@ \S+ \+(\d+),?(\d*)", patch)
        return any(int(at) <= first <= last < int(at) + int(size or 1) for at, size in hunks)

    def git(self, method, path, query, headers, data):
        if query == "service=git-receive-pack":
            if self.read_only:
                return (
                    403,
                    b"Write access to repository not granted.",
                    {"Content-Type": "text/plain"},
                )
            self.before_push()
        request = {
            "GIT_PROJECT_ROOT": str(self._folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "x-access-token",
            "REQUEST_METHOD": method,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": headers.get("Git-Protocol", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"],
            input=data,
            env=self._environment | request,
            capture_output=True,
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return 200, content, dict(line.split(": ", 1) for line in head.decode().splitlines())


class _Handler(BaseHTTPRequestHandler):
    def handle_request(self):
        try:
            status, content, headers = self._response()
        except Exception as error:
            self.server.hub.faults.append(error)
            status, content, headers = 400, b"", {}
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def _response(self):
        hub, (_, _, path, query, _) = self.server.hub, urlsplit(self.path)
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if path.startswith(f"/{NAME}/"):
            assert self.headers.get_all("Authorization") == [f"basic {BASIC}"]
            return hub.git(self.command, path, query, self.headers, data)
        assert self.headers["Authorization"] == f"token {TOKEN}"
        body = json.loads(data) if data else None
        status, content, headers = hub.api(self.command, path, dict(parse_qsl(query)), body)
        is_raw = isinstance(content, bytes)
        return status, content if is_raw else json.dumps(content).encode(), headers

    do_GET = do_POST = do_PATCH = do_DELETE = handle_request

    def log_message(self, *args):
        pass


def _check_request(api, method, path, query, body):
    def resolved(part):
        return reduce(dict.get, part["$ref"].split("/")[1:], api) if "$ref" in part else part

    fitting = [
        each for each in api["paths"] if re.fullmatch(re.sub(r"\{.*?\}", "[^/]+", each), path)
    ]
    operation = api["paths"][min(fitting, key=lambda each: each.count("{"))][method.lower()]
    parameters = map(resolved, operation.get("parameters", []))
    known = {each["name"]: each["schema"] for each in parameters if each["in"] == "query"}
    for name, value in query.items():
        jsonschema.validate(int(value) if known[name]["type"] == "integer" else value, known[name])
    if body is not None or operation.get("requestBody", {}).get("required"):
        jsonschema.validate(
            body, _closed(operation["requestBody"]["content"]["application/json"]["schema"])
        )


def _closed(schema):
    """The description allows any other key, which would let a misspelt one pass."""
    if "items" in schema:
        return schema | {"items": _closed(schema["items"])}
    if "properties" not in schema:
        return schema
    properties = {name: _closed(each) for name, each in schema["properties"].items()}
    return schema | {"properties": properties, "additionalProperties": False}
