// Times pictures from inside the page. A picture counts at the first display frame that holds it.
() => {
  let images = 0;
  const picture = () =>
    document.querySelector(".tk-picture")?.dataset.position ??
    document.querySelector(".bqplot path.line")?.getAttribute("d") ??
    [...document.querySelectorAll(".jp-OutputArea img")].filter((image) => image.complete)
      .map((image) => (image.serial ??= ++images) + image.src)[0]; // a redraw may look the same
  const watch = (window.watch = { changes: [], pressed: 0, picture });
  let last = picture();
  const look = () => {
    const now = picture();
    if (now && now !== last) watch.changes.push(performance.now()), (last = now);
    if (window.watch === watch) requestAnimationFrame(look); // until the next stopwatch starts
  };
  look();
  addEventListener("keydown", (event) => (watch.pressed = event.timeStamp), true);

  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const waiting = () => document.querySelector('.tk-picture[data-state="waiting"]');

  // Milliseconds from the last key to its picture, or null if the picture stays the same.
  watch.step = async () => {
    for (let waited = 0; waited < 3000; waited += 25) {
      await pause(25);
      if (watch.changes.at(-1) > watch.pressed && !waiting()) {
        await pause(40);
        return watch.changes.at(-1) - watch.pressed;
      }
    }
    return null;
  };

  // Move a control by one stop. A slider turns back at each end, and buttons go round.
  const move = (control) => {
    const handle = control.querySelector(".noUi-handle");
    if (handle) {
      const now = Number(handle.ariaValueNow), most = Number(handle.ariaValueMax);
      if (!handle.key || now === 0 || now === most)
        handle.key = now < most / 2 ? "ArrowRight" : "ArrowLeft";
      handle.dispatchEvent(new KeyboardEvent("keydown", { key: handle.key, bubbles: true }));
    } else {
      const button = control.querySelector(".mod-active");
      watch.pressed = performance.now();
      (button.nextElementSibling ?? button.parentNode.firstElementChild).click();
    }
  };

  // Time a control just after the one before it has moved: too soon for anything to be drawn ahead.
  watch.surprise = async (index) => {
    const controls = [...document.querySelectorAll(".tk-controls > *")];
    move(controls.at(index - 1));
    await pause(50);
    move(controls[index]);
    return watch.step();
  };

  // Make 60 moves a second. Returns the pictures a second, and how long the last one took.
  const sixty = async (move) => {
    let ended;
    const began = performance.now();
    for (let i = 1; i <= 180; i++) {
      await pause(began + (i * 1000) / 60 - performance.now());
      ended = performance.now();
      move(i);
    }
    await pause(2000);
    const during = watch.changes.filter((time) => time > began && time <= ended);
    return [(1000 * during.length) / (ended - began), watch.changes.at(-1) - ended];
  };

  // Drag the first slider to and fro, one stop at a time.
  watch.drag = async (stops, from) => {
    const handle = document.querySelector(".jp-OutputArea .noUi-handle");
    const track = handle.closest(".noUi-base").getBoundingClientRect();
    const send = (type, stop) => {
      const clientX = track.x + (track.width * stop) / (stops - 1);
      const options = { bubbles: true, buttons: 1, clientX, clientY: track.y };
      handle.dispatchEvent(new MouseEvent(type, options));
    };
    send("mousedown", from);
    let stop = from, direction = 1;
    return sixty((i) => {
      if (stop + direction < 0 || stop + direction >= stops) direction *= -1;
      send("mousemove", (stop += direction));
      if (i === 180) send("mouseup", stop);
    });
  };

  // Drag the point that is held down the axes, never to the same place twice.
  watch.dragPoint = () => {
    const axes = document.querySelector(".tk-axes"), box = axes.getBoundingClientRect();
    return sixty((i) => {
      const place = { clientX: box.x + box.width / 2, clientY: box.y + (box.height * i) / 200 };
      axes.dispatchEvent(new PointerEvent("pointermove", { isPrimary: true, ...place }));
    });
  };
}
