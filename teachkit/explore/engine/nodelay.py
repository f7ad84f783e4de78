"""A Jupyter server extension that sends each of a kernel's messages to the browser at once.

The server leaves Nagle's algorithm on, so a message waits until the one before it has been
acknowledged. Every frame follows a "busy" message, and browsers delay that acknowledgment by
up to 40 ms. Installing teachkit turns the extension on; see `shared-data` in pyproject.toml.
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    usual: Any = settings["kernel_websocket_connection_class"]

    class NoDelay(usual):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = NoDelay
