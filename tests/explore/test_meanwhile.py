import asyncio

from teachkit.explore import Explorer, Slider
from teachkit.explore.engine import live


def test_work_for_idle_moments_is_done_once_and_gives_way_to_frames():
    done, controls = [], {"x": Slider("x", [0, 1, 2])}

    async def use():
        def first():
            done.append("first")
            picture._on_message(None, {"wanted": [[2]], "received": None}, None)

        chores = [first, lambda: done.append("second")]
        explorer = Explorer(lambda ax, x: "", [repr], controls, "Nothing.", meanwhile=chores)
        picture = live.Picture(explorer, [])
        picture.send = lambda message: done.append(message["position"])
        for wanted in ([[1]], [[0]]):
            picture._take_request(wanted, None)
            await picture._task
        picture.close()

    asyncio.run(use())
    assert done == [[1], "first", [2], "second", [0]]
