"""A loopback server that speaks Gemini's, Ollama's and OpenAI's documented protocols, from a script."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SIGNATURE = "c2lnbmVkLXRob3VnaHQ="
MODELS = {"gemini": "gemini-3.5-flash", "ollama": "ollama_chat/qwen3", "openai": "openai/gpt-4o-mini"}


@dataclass
class Step:
    text: str = ""
    call: str = ""
    args: dict = field(default_factory=dict)
    thought: str = ""
    cut: bool = False
    status: int = 200
    error: str = ""
    delay: float = 0
    headers: dict = field(default_factory=dict)
    details: list = field(default_factory=list)


def ollama_model(*capabilities, context=40_960, architecture="qwen3", **more):
    """As /api/show describes one."""
    about = {"general.architecture": architecture, f"{architecture}.context_length": context}
    return {"capabilities": list(capabilities), "template": "tools", "model_info": about, **more}


def texts_of(request):
    """Each message of a request, the instruction first, in any of the three protocols."""
    if "contents" in request:
        contents = (request["systemInstruction"], *request["contents"])
        return ["".join(part.get("text", "") for part in each["parts"]) for each in contents]
    contents = (each.get("content") or "" for each in request["messages"])
    return [each if isinstance(each, str) else "".join(part["text"] for part in each) for each in contents]


class Provider:
    """Answers each request with the next step, and repeats the last one. `script` may also be a function."""

    def __init__(self):
        self.script = [Step("Fine.")]
        self.requests = []
        self.other_paths = []
        self.keys = []
        self.ollama_models = {"qwen3": ollama_model("completion", "tools")}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"provider": self}))
        self._server.handle_error = lambda *_: None  # clients are killed on purpose
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def environment(self):
        return {
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GOOGLE_API_KEY": "loopback-key",
            "OLLAMA_API_BASE": self.url,
            "OPENAI_API_BASE": f"{self.url}/v1",
            "OPENAI_API_KEY": "loopback-key",
        }

    @property
    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def next_step(self, body):
        self.requests.append(body)
        if callable(self.script):
            return self.script(body)
        return self.script.pop(0) if len(self.script) > 1 else self.script[0]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.provider.other_paths.append(self.path)
        models = [{"name": f"{name}:latest", **about} for name, about in self.provider.ollama_models.items()]
        self._send(self.provider.script[0].status, json.dumps({"models": models} if self.path == "/api/tags" else {}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            self.provider.other_paths.append(self.path)
            name = body.get("model") or body["name"]
            about = self.provider.ollama_models.get(name)
            return self._send(200 if about else 404, json.dumps(about or {"error": f"model '{name}' not found"}))
        self.provider.keys.append(self.headers["x-goog-api-key"] or self.headers["Authorization"])
        step = self.provider.next_step(body)
        time.sleep(step.delay)
        if step.status != 200:
            error = {"code": step.status, "message": step.error, "details": step.details}
            body = {"error": step.error if self.path == "/api/chat" else error}
            return self._send(step.status, json.dumps(body), headers=step.headers)
        is_stream = "stream" in self.path or body.get("stream")
        half = len(step.text) // 2
        pieces = [(step.text[:half], False)] * bool(is_stream and half) + [
            (step.text[half if is_stream else 0 :], True)
        ]
        shape = _ollama if self.path == "/api/chat" else _openai if "completions" in self.path else _gemini
        chunks = [json.dumps(shape(step, text, is_last, is_stream)) for text, is_last in pieces]
        if is_stream and shape is not _ollama:
            events = [f"data: {chunk}\n\n" for chunk in [*chunks, *["[DONE]"] * (shape is _openai)]]
            return self._send(200, "".join(events), "text/event-stream")
        return self._send(200, "\n".join(chunks) + "\n")

    def _send(self, status, text, kind="application/json", headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _gemini(step, text, is_last, is_stream):
    parts = [{"text": step.thought, "thought": True}] * bool(step.thought) + [{"text": text}] * bool(text)
    if step.call and is_last:
        parts.append({"functionCall": {"name": step.call, "args": step.args}, "thoughtSignature": SIGNATURE})
    ending = {"finishReason": step.error or ("MAX_TOKENS" if step.cut else "STOP")} if is_last else {}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return {"candidates": [{"content": {"role": "model", "parts": parts}, **ending}], "usageMetadata": usage}


def _ollama(step, text, is_last, is_stream):
    message = {"role": "assistant", "content": text, **({"thinking": step.thought} if step.thought else {})}
    if step.call and is_last:
        message["tool_calls"] = [{"function": {"name": step.call, "arguments": step.args}}]
    ending = {"done_reason": "length" if step.cut else "stop", "prompt_eval_count": 1, "eval_count": 1}
    return {
        "model": "qwen3",
        "created_at": "2026-01-01T00:00:00Z",
        "message": message,
        "done": is_last,
        **(ending if is_last else {}),
    }


def _openai(step, text, is_last, is_stream):
    message = {"role": "assistant", "content": text}
    if step.call and is_last:
        function = {"name": step.call, "arguments": json.dumps(step.args)}
        message["tool_calls"] = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
    reason = "length" if step.cut else "tool_calls" if step.call else "stop"
    choice = {"index": 0, "delta" if is_stream else "message": message, "finish_reason": reason if is_last else None}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    kind = "chat.completion.chunk" if is_stream else "chat.completion"
    return {"id": "1", "object": kind, "created": 1, "model": "gpt-4o-mini", "choices": [choice], "usage": usage}
