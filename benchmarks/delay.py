"""A loopback proxy that makes a local server feel remote."""

import asyncio
import contextlib
import math
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def delayed(port: int, round_trip: float, bits: float = math.inf) -> Iterator[int]:
    """Yield a port that reaches `port`, over a line that carries so many bits a second each way.

    Each direction takes half the round trip, and opening a connection takes a whole one.
    """
    loop = asyncio.new_event_loop()
    free = {"up": 0.0, "down": 0.0}  # when the line will have carried all that it was given

    async def forward(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, way: str) -> None:
        with contextlib.suppress(OSError):
            while chunk := await reader.read(1 << 14):
                free[way] = max(free[way], loop.time()) + 8 * len(chunk) / bits
                await asyncio.sleep(free[way] - loop.time())  # connections take turns
                loop.call_later(round_trip / 2, writer.write, chunk)
        loop.call_later(round_trip / 2, writer.close)

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.sleep(round_trip)
        await asyncio.gather(forward(reader, far_writer, "up"), forward(far_reader, writer, "down"))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(serve, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(server.close)
