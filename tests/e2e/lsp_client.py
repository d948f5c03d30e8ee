"""An editor's side of the Language Server Protocol, for `vfrc lsp`."""

import itertools
import json
import os
import re
import select
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from runner import HANG_SECONDS, Vfrc

CAPABILITIES = {
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True}},
        "rename": {"prepareSupport": True},
    }
}
LINE_END = re.compile(r"\r\n|\r|\n")


class Refusal(Exception):
    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(f"{error['code']}: {error['message']}")


def position_of(text: str, offset: int) -> dict[str, int]:
    lines = LINE_END.split(text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text: str, position: dict[str, int]) -> int:
    start = [0, *(end.end() for end in LINE_END.finditer(text))][position["line"]]
    return start + len(text[start:].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le"))


def text_in(text: str, span: dict[str, Any]) -> str:
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text: str, edits: list[dict[str, Any]]) -> str:
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][key]) for key in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


class Client:
    def __init__(self, vfrc: Vfrc) -> None:
        self.vfrc = vfrc
        self.process = vfrc.start("lsp", "--stdio")
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin.buffer, self.process.stdout.fileno()  # type: ignore
        self.pending = b""
        self.numbers = itertools.count(1)
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.news: dict[str, Any] = {}
        self.log: list[str] = []

    def send_bytes(self, content: bytes) -> None:
        self.input.write(content)
        self.input.flush()

    def send(self, message: object) -> None:
        content = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))

    def receive(self) -> Any:
        while True:
            header = re.match(rb"Content-Length: (\d+)\r\n\r\n", self.pending)
            if header and len(self.pending) >= (end := header.end() + int(header[1])):
                break
            assert select.select([self.output], [], [], HANG_SECONDS)[0], "the server is silent"
            more = os.read(self.output, 1 << 20)
            assert more, f"the server ended: {self.process.communicate()[1]}"
            self.pending += more
        message, self.pending = json.loads(self.pending[header.end() : end].decode()), self.pending[end:]
        assert message["jsonrpc"] == "2.0"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.news[message["params"]["uri"]] = message["params"]
        if message.get("method") == "window/logMessage":
            self.log.append(message["params"]["message"])
        return message

    def response(self) -> Any:
        while "id" not in (message := self.receive()):
            pass
        return message

    def notify(self, method: str, **params: Any) -> None:
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def request(self, method: str, **params: Any) -> Any:
        number = next(self.numbers)
        self.send({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        response = self.response()
        assert response["id"] == number
        if "error" in response:
            raise Refusal(response["error"])
        return response["result"]

    def initialize(self) -> Any:
        result = self.request("initialize", processId=None, rootUri=None, capabilities=CAPABILITIES)
        self.notify("initialized")
        return result

    def finish(self, status: int) -> None:
        """Ends the input. A sanitizer's findings show in the status and on stderr."""
        errors = self.process.communicate(timeout=HANG_SECONDS)[1]
        assert (self.process.returncode, errors) == (status, "")

    def shut_down(self) -> None:
        assert self.request("shutdown") is None
        self.notify("exit")
        self.finish(0)

    def open(self, text: str, name: str = "a.cave") -> str:
        """The file on disk is left empty, so that only the editor's text can give an answer."""
        return self.open_uri(self.vfrc.write(name, "").as_uri(), text)

    def open_uri(self, uri: str, text: str) -> str:
        self.texts[uri], self.versions[uri] = text, 1
        document = {"uri": uri, "languageId": "vfr_cave", "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        return uri

    def change(self, uri: str, text: str) -> None:
        self.texts[uri] = text
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def diagnostics(self, uri: str, until: Callable[[Any], object] = lambda _: True) -> Any:
        """Waits for those of the present text that meet a condition."""
        while True:
            news = self.news.get(uri)
            if news and news.get("version") == self.versions.get(uri) and until(news["diagnostics"]):
                return news["diagnostics"]
            self.receive()

    def ask(self, method: str, uri: str, offset: int | None = None, **params: Any) -> Any:
        if offset is not None:
            params["position"] = position_of(self.texts[uri], offset)
        return self.request(f"textDocument/{method}", textDocument={"uri": uri}, **params)

    def open_marked(self, marked: str, name: str = "a.cave") -> tuple[str, int]:
        """Opens a text in which `|` is the cursor."""
        return self.open(marked.replace("|", ""), name), marked.index("|")
