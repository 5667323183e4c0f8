"""A scripted model server that speaks the chat completions protocol over real HTTP.

    with ModelServer() as server:
        server.script({"name": "Pay"}, failure(429), said("not JSON"))  # in this order
        server.otherwise = lambda asked: {"name": asked.user[:5]}       # and after those
        model = server.model()              # or start a daemon with `server.env`

A reply is a dict (the answer), a `Reply`, or a function from `Asked` to either.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from alloyd.domain.model_calls import Endpoint
from alloyd.llm.client import ModelClient

NAME = "scripted"


@dataclass
class Reply:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "application/json"})
    after: threading.Event | None = None
    """It is held back until this is set, or the server closes."""


@dataclass
class Asked:
    body: dict
    headers: dict
    path: str = ""

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def fields(self):
        """The properties of the schema that the answer must have."""
        named = self.body.get("response_format", {}).get("json_schema", {})
        return named.get("schema", {}).get("properties", {})


def said(content, finish_reason="stop", refusal=None, after=None):
    text = json.dumps(content) if isinstance(content, dict) else content
    message = {"role": "assistant", "content": text, "refusal": refusal}
    body = {
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }
    return Reply(json.dumps(body), after=after)


def called(*calls, text=None):
    """A reply that calls tools, each given as (name, arguments)."""
    made = [
        {
            "id": f"call_{n}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(given)},
        }
        for n, (name, given) in enumerate(calls)
    ]
    body = json.loads(said(text, "tool_calls").body)
    body["choices"][0]["message"]["tool_calls"] = made
    return Reply(json.dumps(body))


def drafting(wording, joins=False, splits=False):
    """Answers the three agents of a draft: every node gets `wording`, and all may be regrouped."""

    def reply(asked):
        if "goal" in asked.fields:
            return {"goal": "Get it done."}
        draft = json.loads(asked.user.rpartition("The workflow:")[2])
        ids = [node["id"] for node in draft["nodes"]]
        if "work" in asked.fields:
            steps = [step for node in draft["nodes"] for step in node["steps"]]
            return {"work": [], "join": ids * joins, "split": steps * splits}
        about = [{"parameter": p, "description": "a place on the map"} for p in draft["parameters"]]
        return {"nodes": [{"node": id_, **wording} for id_ in ids], "parameters": about}

    return reply


def failure(status, message="It failed.", retry_after="0.01"):
    headers = {"Content-Type": "application/json", "Retry-After": retry_after}
    return Reply(json.dumps({"error": {"message": message}}), status, headers)


def html(status):
    headers = {"Content-Type": "text/html", "Retry-After": "0.01"}
    return Reply("<html><h1>Bad gateway</h1></html>", status, headers)


def silence():
    return Reply(after=threading.Event())


class ModelServer:
    def __init__(self):
        self.asked = []
        self.pages = {}
        self.otherwise = failure(404, "Nothing more is scripted.")
        self._script = deque()
        self._closed = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.env = {"ALLOY_MODEL": NAME, "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "none"}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies):
        self._script.extend(replies)

    def model(self, key="", context=128_000, **options):
        return ModelClient(Endpoint(model=NAME, url=self.url, context=context), key, **options)

    def heard(self):
        """Everything that was sent, as one text."""
        return json.dumps([each.body for each in self.asked], ensure_ascii=False)

    def reply_to(self, asked):
        self.asked.append(asked)
        reply = self._script.popleft() if self._script else self.otherwise
        reply = reply(asked) if callable(reply) else reply
        reply = said(reply) if isinstance(reply, dict) else reply
        while reply.after and not reply.after.wait(0.02) and not self._closed.is_set():
            pass
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self.server.owner.pages.get(self.path, failure(404)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.owner.reply_to(Asked(body, headers, self.path)))

    def _send(self, reply):
        data = reply.body.encode()
        try:
            self.send_response(reply.status)
            for name, value in {**reply.headers, "Content-Length": str(len(data))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The client gave up waiting.

    def log_message(self, *_):
        pass
