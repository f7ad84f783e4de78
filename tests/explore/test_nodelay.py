import os
import subprocess
import sys

from lab import free_port

# A real server, with only the settings that installing teachkit made, and a client of its kernel.
SERVER = """
import gc, socket, sys
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler
from tornado.websocket import websocket_connect

server = ServerApp.instance()
server.initialize(["--ip=127.0.0.1", f"--port={sys.argv[1]}", "--allow-root"])

async def connect():
    kernel = await server.kernel_manager.start_kernel()
    path = f"api/kernels/{kernel}/channels?token={server.identity_provider.token}"
    client = await websocket_connect(f"ws://127.0.0.1:{server.port}/{path}")
    await client.read_message()
    [handler] = [each for each in gc.get_objects() if type(each) is KernelWebsocketHandler]
    wire = handler.ws_connection.stream.socket
    print(bool(wire.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)), "numpy" in sys.modules)
    await server.kernel_manager.shutdown_all(now=True)

server.io_loop.run_sync(connect, timeout=60)
"""


def test_the_server_holds_no_message_back_and_loads_no_library_for_that(tmp_path):
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-c", SERVER, str(free_port())]
    run = subprocess.run(command, env=os.environ | folders, capture_output=True, text=True)
    assert run.stdout.split() == ["True", "False"], run.stderr
