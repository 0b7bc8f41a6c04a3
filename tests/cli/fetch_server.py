"""Serves a folder on loopback for fetch.sh, and prints its port.

The first part of a URL's path says how to misbehave, as in /truncate/a.hako.
"""

import collections
import gzip
import http.server
import pathlib
import sys
import threading
import urllib.parse

FOLDER = pathlib.Path(sys.argv[1])
requests = collections.Counter()
three_at_once = threading.Barrier(3, timeout=20)


class Handler(http.server.BaseHTTPRequestHandler):
    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        _, mode, quoted = self.path.split("/", 2)
        file = FOLDER / urllib.parse.unquote(quoted)
        requests[self.path] += 1
        if not file.is_file():
            return self.reply(404)
        body = file.read_bytes()
        if mode == "flaky":
            mode = {1: "busy", 2: "truncate"}.get(requests[self.path], "plain")
        if mode == "together":
            three_at_once.wait()

        if mode in ("truncate", "stall"):
            self.reply(200, body[: len(body) // 2], {"Content-Length": len(body)})
            if mode == "stall":
                pathlib.Path("stalled").touch()
                self.rfile.read()
        elif mode == "drop" and quoted == "a.hako":
            self.close_connection = True
        elif mode == "redirect":
            self.reply(302, headers={"Location": f"/plain/{quoted}"})
        elif mode == "circle":
            self.reply(302, headers={"Location": self.path})
        elif mode == "local":
            self.reply(302, headers={"Location": file.resolve().as_uri()})
        elif mode == "busy":
            self.reply(503)
        elif mode == "gzip":
            self.reply(200, gzip.compress(body), {"Content-Encoding": "gzip"})
        else:
            self.reply(200, body + (b"!" if mode == "altered" else b""))

    def log_message(self, *_):
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 64


server = Server(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
