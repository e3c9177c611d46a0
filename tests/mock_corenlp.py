"""A local server that answers in the JSON of CoreNLP's documented API."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse


def annotate(text):
    """A line is a sentence, and its first three words are a triple. Offsets count UTF-16 units."""

    def units(offset):
        return len(text[:offset].encode("utf-16-le")) // 2

    sentences = []
    for line in re.finditer(r".+", text):
        words = list(re.compile(r"[^\s.]+").finditer(text, *line.span()))
        tokens = [
            {"characterOffsetBegin": units(w.start()), "characterOffsetEnd": units(w.end())}
            for w in words
        ]
        triple = {}
        for index, (slot, word) in enumerate(zip(SLOTS, words, strict=False)):
            triple |= {slot: word[0], f"{slot}Span": [index, index + 1]}
        sentences.append({"tokens": tokens, "openie": [triple] if len(words) > 2 else []})
    return json.dumps({"sentences": sentences}).encode()


SLOTS = ("subject", "relation", "object")


class MockCoreNlp(ThreadingHTTPServer):
    """It hangs after `answers_left` requests. `reply` replaces its status and body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers_left = float("inf")
        self.reply = None
        self.properties = []
        self.stopped = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stop()

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.properties += map(json.loads, parse_qs(urlparse(self.path).query)["properties"])
        self.server.answers_left -= 1
        if self.server.answers_left < 0:
            self.server.stopped.wait()
            return
        status, body = self.server.reply or (200, annotate(text))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
