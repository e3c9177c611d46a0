// Which part of the graph is in sight. The wheel or two fingers zoom, and a drag moves.
class Camera {
  static DRAG_PIXELS = 4;

  constructor(svg, onMove) {
    Object.assign(this, { svg, onMove, pointers: new Map(), view: Camera.start() });
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp((-event.deltaY * (event.deltaMode ? 30 : 1)) / 400), this.pointOf(event));
    }, { passive: false });
    svg.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.pointers.clear();
      if (event.button === 0) this.pointers.set(event.pointerId, this.pointOf(event));
      this.isDragging = this.pointers.size > 1;
    });
    addEventListener("pointermove", (event) => this.follow(event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => this.pointers.delete(event.pointerId));
    svg.addEventListener("click", (event) => {
      if (this.isDragging) event.stopPropagation();
      this.isDragging = false;
    }, { capture: true });
  }

  static start() {
    return { zoom: 1, left: 0, top: 0, isUsers: false };
  }

  pointOf(event) {
    const box = this.svg.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  follow(event) {
    const [from, to] = [this.pointers.get(event.pointerId), this.pointOf(event)];
    if (!from || !(this.isDragging ||= distance(from, to) > Camera.DRAG_PIXELS)) return;
    const other = [...this.pointers.values()].find((point) => point !== from);
    this.pointers.set(event.pointerId, to);
    this.view.left += (to.x - from.x) / this.pointers.size;
    this.view.top += (to.y - from.y) / this.pointers.size;
    if (!other) return this.zoomBy(1, to);
    this.zoomBy(distance(to, other) / distance(from, other) || 1, { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
  }

  zoomBy(wanted, { x, y } = { x: this.svg.clientWidth / 2, y: this.svg.clientHeight / 2 }) {
    const { view } = this;
    const factor = Math.min(Math.max(wanted, 0.5 / view.zoom), 100 / view.zoom);
    Object.assign(view, { left: x + (view.left - x) * factor, top: y + (view.top - y) * factor, zoom: view.zoom * factor, isUsers: true });
    this.onMove();
  }

  // Where a place from 0 to 1 is on the screen. The margins leave room for labels.
  project({ x, y }, { zoom, left, top } = this.view) {
    const [width, height] = [this.svg.clientWidth, this.svg.clientHeight];
    const side = Math.min(70, width / 8);
    return { left: left + zoom * (side + x * (width - 2 * side)), top: top + zoom * (40 + y * (height - 70)) };
  }

  sees(place) {
    const { left, top } = this.project(place);
    return left > 0 && left < this.svg.clientWidth && top > 0 && top < this.svg.clientHeight;
  }

  // Centres the places, and zooms as far as they allow, up to `most`.
  frame(places, most) {
    if (!places.length) return;
    const [xs, ys] = ["x", "y"].map((axis) => places.map((place) => place[axis]));
    const [low, high] = [Math.min, Math.max].map((end) => ({ x: end(...xs), y: end(...ys) }));
    const zoom = Math.min(most, 1 / (high.x - low.x), 1 / (high.y - low.y));
    const middle = this.project({ x: (low.x + high.x) / 2, y: (low.y + high.y) / 2 }, { zoom, left: 0, top: 0 });
    const centre = this.project({ x: 0.5, y: 0.5 }, Camera.start());
    Object.assign(this.view, { zoom, left: centre.left - middle.left, top: centre.top - middle.top });
  }
}

const distance = (first, second) => Math.hypot(first.x - second.x, first.y - second.y);
