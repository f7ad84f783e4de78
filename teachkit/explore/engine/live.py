"""The live view: stock ipywidgets controls, and a picture whose frames are drawn ahead.

The browser lists the frames it lacks, nearest first, and swaps in those it has without asking.
Each new list replaces the last, so no backlog can form however fast a slider moves.
"""

import asyncio
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets
import traitlets
from IPython import get_ipython

from teachkit.explore.engine.controls import Choice, Slider
from teachkit.saving import LIVE, WIDGET_VIEW

if TYPE_CHECKING:
    from teachkit.explore.engine.explorer import Explorer, Position

Output = tuple[dict[str, Any], dict[str, Any]]  # data and metadata, each by MIME type

VIEW = Path(__file__).with_name("view")
WORKER = ThreadPoolExecutor(1)  # for explorers' `prepare`; its thread starts on first use

# For each cell: which run of it last showed explorers, and the widgets that run made.
_by_cell: dict[str, tuple[str, list[ipywidgets.Widget]]] = {}


class Picture(anywidget.AnyWidget):
    """The kernel's half of the picture. The browser's is in view/."""

    _esm = "\n".join(path.read_text(encoding="utf-8") for path in sorted(VIEW.glob("*.js")))
    _css = (VIEW / "view.css").read_text(encoding="utf-8")
    setup = traitlets.Dict().tag(sync=True)
    controls = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, explorer: "Explorer", controls: list[ipywidgets.Widget]) -> None:
        super().__init__(setup=explorer.setup(), controls=[each.model_id for each in controls])
        self._explorer = explorer
        self._loop = asyncio.get_running_loop()
        self._task: asyncio.Task[None] | None = None
        self._wanted: deque[Position] = deque()
        self._chores = deque(explorer.meanwhile)
        self._sent: deque[tuple[int, Position]] = deque([(0, [])], maxlen=200)
        self.on_msg(self._on_message)

    def _on_message(self, _: Any, request: dict[str, Any], __: Any) -> None:
        # Widget messages may arrive on another thread while a cell is drawing, and matplotlib
        # is not thread-safe. The main thread's event loop runs only between cells.
        self._loop.call_soon_threadsafe(self._take_request, request["wanted"], request["received"])

    def _take_request(self, wanted: "list[Position]", received: int | None) -> None:
        on_the_way = [at for serial, at in self._sent if received is not None and serial > received]
        self._wanted = deque(position for position in wanted if position not in on_the_way)
        if self._task is None or self._task.done():
            self._task = self._loop.create_task(self._serve())

    async def _serve(self) -> None:
        while (self._wanted or self._chores) and self.comm is not None:
            if not self._wanted:
                await self._loop.run_in_executor(WORKER, self._chores.popleft())
                continue
            position = self._wanted.popleft()
            frame = await self._frame(position)
            serial = self._sent[-1][0] + 1
            self._sent.append((serial, position))
            self.send({"serial": serial, "position": position, "frame": frame})
            await asyncio.sleep(0.003)  # let a waiting cell, or a newer request, go first

    async def _frame(self, position: "Position") -> dict[str, Any]:
        explorer = self._explorer
        try:
            if explorer.prepare is not None:
                work = partial(explorer.prepare, **explorer.values(position))
                await self._loop.run_in_executor(WORKER, work)
            return explorer.frame(position)
        except Exception as error:
            caption = f"This picture could not be drawn. {type(error).__name__}: {error}"
            return {"layers": [], "caption": caption, "failed": True}


def in_kernel() -> bool:
    """Whether there is a kernel to answer a widget."""
    return hasattr(get_ipython(), "kernel")


def explorer_widget(explorer: "Explorer") -> ipywidgets.VBox:
    """The controls above the picture. Call this on the kernel's main thread."""
    controls = list(map(_control_widget, explorer.controls.values(), explorer.start))
    picture, row = Picture(explorer, controls), ipywidgets.Box(controls).add_class("tk-controls")
    return ipywidgets.VBox([row, picture]).add_class("tk-explorer")


def show(widget: ipywidgets.Widget, still: Output) -> Output:
    """Add a widget to an output. It is shown in the still's place until its cell is run again."""
    shell: Any = get_ipython()
    _replace_last_run(shell.kernel.get_parent(), widget)
    data, metadata = still
    for each in _family(widget):
        if isinstance(each, anywidget.AnyWidget):  # on Colab, it names the manager that it needs
            metadata = metadata | each._repr_mimebundle_()[1]  # type: ignore[index]
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return data | {WIDGET_VIEW: view}, metadata | LIVE


def close(widget: ipywidgets.Widget) -> None:
    """Close a widget, and all that it holds."""
    for each in _family(widget):
        for owned in (each, each.layout, getattr(each, "style", each)):
            owned.close()


def _family(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _family(child)


def _control_widget(control: Slider, index: int) -> ipywidgets.Widget:
    kind = ipywidgets.ToggleButtons if isinstance(control, Choice) else ipywidgets.SelectionSlider
    options = [(label, i) for i, label in enumerate(control.labels)]
    return kind(description=control.label, options=options, value=index)


def _replace_last_run(request: dict[str, Any], widget: ipywidgets.Widget) -> None:
    """Close what an earlier run of this cell made: ipywidgets would keep it forever."""
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    last_run, earlier = _by_cell.get(cell, (run, []))
    while last_run != run and earlier:
        close(earlier.pop(0))
    _by_cell[cell] = run, [*earlier, widget]
