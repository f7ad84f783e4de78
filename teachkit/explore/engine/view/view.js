// Shows the frame for the controls' position, and asks for those nearby. Python draws them all.
// It knows nothing of Jupyter. The files in this folder are joined into one module by live.py.

const KEPT = 500; // frames in the cache
const AHEAD = 160; // frames asked for at once
const REST_MS = 100; // a slider this still may be let go for another
const FOLLOW_MS = 400; // how far the picture may trail a dragged point before it fades
const PATIENCE_MS = 3000;
const LAYER_STYLE = `<style>
  svg { width: 100%; height: 100%; display: block; }
  :host(.tk-covered) #covered { display: none; }
</style>`;

// Every position one control away, nearest first, with the control that last moved favored.
function nearby(position, sizes, moved) {
  const found = [[0, position]];
  sizes.forEach((size, c) => {
    for (let i = 0; i < size; i++) {
      const distance = Math.abs(i - position[c]) * (c === moved ? 1 : 3);
      if (distance) found.push([distance, position.map((at, d) => (d === c ? i : at))]);
    }
  });
  return found.sort((a, b) => a[0] - b[0]).slice(0, AHEAD).map((pair) => pair[1]);
}

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const svgSource = (svg) => "data:image/svg+xml," + encodeURIComponent(svg);

// `setup` is what Explorer.setup() returns.
// `sliders` has {get(), set(index), focus()} for each control. Call `moved(c)` when one changes.
// `source` has {request(positions), silent}: it passes frames to `receive`, and `silent` is what to
// say if none comes. Each request replaces the last.
class View {
  constructor(el, setup, sliders, source) {
    Object.assign(this, { setup, source, controls: [...sliders], last: 0, asked: [] });
    this.sizes = setup.controls.map((control) => control.labels.length);
    this.cache = new Map([[String(setup.start), setup.first]]);
    this.picture = add(el, "div", { className: "tk-picture", role: "img", ariaLabel: setup.about });
    this.caption = add(el, "div", { className: "tk-caption", role: "status" });
    this.panels = setup.panels.map(({ background, covered, axes }) => {
      const panel = add(this.picture, "div", { className: "tk-panel" });
      const image = add(panel, "img", { alt: "", src: svgSource(covered ?? background) });
      // A shadow root keeps each layer's SVG ids and styles to itself.
      const layer = add(panel, "div", { className: "tk-layer" }).attachShadow({ mode: "open" });
      const surface = add(panel, "div", { className: "tk-axes" });
      surface.style.inset = axes.map((margin) => `${100 * margin}%`).join(" ");
      return { image, layer, surface };
    });
    if (setup.cover) {
      this.cover = add(el, "div", { className: "tk-cover" });
      add(this.cover, "span", { textContent: `${setup.cover} Pick an answer above, or` });
      const show = add(this.cover, "button", { className: "tk-button", textContent: "Show" });
      show.onclick = () => (this.uncover(), this.controls[0].focus());
    }
    if (setup.points) this.controls.push(placePoints(this));
    dragControls(this);
    this.show();
    this.ask(true);
  }

  get position() {
    return this.controls.map((control) => control.get());
  }

  moved(c) {
    const dragging = c === this.sizes.length;
    this.last = c;
    if (dragging && this.picture.dataset.state === "current") this.follow();
    this.show();
    this.ask(false);
    clearTimeout(this.resting);
    // Frames drawn ahead would be in the way of a point that moves on, and of no use after it.
    this.resting = setTimeout(() => this.ask(true), dragging ? FOLLOW_MS : REST_MS);
  }

  receive(position, frame) {
    const here = this.position;
    this.cache.set(String(position), frame);
    if (this.cache.size > KEPT) this.cache.delete(this.cache.keys().next().value);
    if (String(position) === String(here)) this.show();
    else if (!this.cache.has(String(here)) && this.sizes.every((_, c) => position[c] === here[c])) {
      // Only the points differ. They cannot be drawn ahead, so the picture trails the pointer.
      this.paint(position, frame);
      this.follow();
      this.show();
    }
  }

  stop(message) {
    this.stopped = message;
    this.show();
  }

  uncover() {
    if (!this.cover) return;
    this.cover.remove();
    this.cover = null;
    this.setup.panels.forEach(({ background, covered }, i) => {
      if (covered) this.panels[i].image.src = svgSource(background);
    });
    this.show();
    this.onUncover?.();
  }

  close() {
    this.stopped = true;
    [this.resting, this.waiting, this.following].forEach(clearTimeout);
  }

  follow() {
    clearTimeout(this.following);
    this.following = setTimeout(() => ((this.following = null), this.show()), FOLLOW_MS);
  }

  paint(position, frame) {
    if (frame === this.shown) return;
    this.panels.forEach(({ layer }, i) => (layer.innerHTML = LAYER_STYLE + (frame.layers[i] ?? "")));
    this.picture.dataset.position = position;
    this.shown = frame;
  }

  show() {
    const position = this.position;
    const frame = this.cache.get(String(position));
    if (frame) this.paint(position, frame);
    for (const { layer } of this.panels) layer.host.classList.toggle("tk-covered", !!this.cover);
    const trailing = this.following && this.last === this.sizes.length;
    const missing = this.stopped ? "stopped" : trailing ? "following" : "waiting";
    this.picture.dataset.state = !frame ? missing : frame.failed ? "failed" : "current";
    clearTimeout(this.waiting);
    if (this.stopped) this.say(this.stopped, true);
    else if (this.shown) this.say(this.shown.caption, this.shown.failed);
    if (!frame && !this.stopped)
      this.waiting = setTimeout(() => this.say(this.source.silent, true), PATIENCE_MS);
  }

  // A message is about the view itself, so it is neither covered nor faded.
  say(words, isMessage = false) {
    this.caption.classList.toggle("tk-message", isMessage);
    const text = this.cover && !isMessage ? "" : words;
    if (this.caption.textContent !== text) this.caption.textContent = text;
  }

  ask(everything) {
    const here = this.position;
    const wanted = nearby(here, this.sizes, this.last).filter((at) => {
      const key = String(at), frame = this.cache.get(key);
      if (frame) this.cache.delete(key), this.cache.set(key, frame); // mark it as recent
      return !frame && (everything || at.every((i, c) => c === this.last || i === here[c]));
    });
    // An empty request calls off the last one, whose frames would be in the way of the next move.
    const outstanding = this.asked.some((at) => !this.cache.has(String(at)));
    if ((wanted.length || outstanding) && !this.stopped) this.source.request(wanted);
    this.asked = wanted;
  }
}
