"""An HTTP store in memory. The file `mode` says how it misbehaves, and `requests` is its log."""

import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

entries = {}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        mode = Path("mode").read_text()
        login = self.headers.get("Authorization", "")
        with open("requests", "a") as log:
            print(self.command, self.path, login, self.headers["x-amz-security-token"], file=log)
        writes = self.command == "PUT"
        while Path("mode").read_text() in ("hangs", "hangs on writes" if writes else "hangs"):
            time.sleep(0.02)
        if mode == "slow":
            time.sleep(1.5)
        if mode == "refuses":
            return self.send(403, f"<Code>{login}</Code>".encode())
        if mode == "redirects":
            return self.send(302, b"")
        if mode == "login page":
            return self.send(200, b"<html>Log in</html>")
        if writes and mode == "full":
            return self.send(507, b"")
        if writes:
            entries[self.path] = body
            return self.send(201, b"")
        if self.path not in entries:
            return self.send(404, b"")
        if mode == "fails on the first entry" and self.path == next(iter(entries)):
            return self.send(500, b"")
        entry = entries[self.path]
        if mode == "damages":
            entry = entry[:20] + bytes([entry[20] ^ 1]) + entry[21:]
        if mode == "mixes up":
            entry = next(other for path, other in entries.items() if path != self.path)
        claimed = {"cuts off": len(entry) + 1, "oversized": 1 << 40}.get(mode, len(entry))
        return self.send(200, entry, claimed)

    def send(self, status, body, claimed=None):
        self.send_response(status)
        self.send_header("Content-Length", claimed or len(body))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


ThreadingHTTPServer.request_queue_size = 128
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
