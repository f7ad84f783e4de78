"""A static host on loopback, and what a test or a benchmark does on its pages."""

import contextlib
import gzip
import http.server
import mimetypes
import threading
from urllib.parse import unquote, urlsplit

UNDER = "/some/~course/"  # a site must work under any path
TEXT = (".html", ".css", ".js", ".svg")


@contextlib.contextmanager
def hosted(folder):
    """Serve a folder, compressing text as hosts do. Yields the port."""

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            name = unquote(urlsplit(self.path).path)
            path = folder / name.removeprefix(UNDER)
            if not name.startswith(UNDER) or ".." in name or not path.is_file():
                return self.send_error(404)
            content = path.read_bytes()
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "text/plain")
            if path.suffix in TEXT:
                content = gzip.compress(content, compresslevel=6)
                self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            with contextlib.suppress(OSError):  # the page was closed
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def address(port, page=""):
    return f"http://127.0.0.1:{port}{UNDER}{page}"
