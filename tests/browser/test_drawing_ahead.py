from teachkit.explore import Explorer, Slider
from teachkit.explore.engine.live import VIEW

# The view alone, with a source that only notes what it is asked for.
MOVES = """(setup) => {
    const at = [0, 0], requests = [];
    const sliders = at.map((_, c) => ({ get: () => at[c] }));
    const request = (wanted) => requests.push(wanted.map(String));
    const view = new View(document.body, setup, sliders, { request });
    view.receive([1, 0], setup.first);
    for (const stop of [1, 0]) (at[0] = stop), view.moved(0);
    view.close();
    return requests;
}"""


def test_a_move_calls_off_the_frames_around_the_old_position_once(browser):
    controls = {name: Slider(name, [0, 1]) for name in "ab"}
    explorer = Explorer(lambda ax, a, b: "", [repr], controls, "Nothing.")
    page = browser.new_page()
    for name in ("drag.js", "view.js"):
        page.add_script_tag(path=VIEW / name)
    assert page.evaluate(MOVES, explorer.setup()) == [["1,0", "0,1"], []]
    page.close()
