// Draws triples as a graph. Zooming spreads the nodes and keeps their size, so more labels fit.
class GraphView {
  static MOST_NODES = 400;
  static MOST_EDGES = 1500;

  constructor(svg, onNode, onTriple) {
    Object.assign(this, { svg, onNode, onTriple, nodes: [], edges: [], chosen: new Set() });
    svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      const box = svg.getBoundingClientRect();
      const [x, y] = [event.clientX - box.left, event.clientY - box.top];
      const factor = Math.max(Math.exp(-event.deltaY / 400), 0.5 / this.zoom);
      this.left = x + (this.left - x) * factor;
      this.top = y + (this.top - y) * factor;
      this.zoom *= factor;
      this.place();
    }, { passive: false });
    svg.addEventListener("pointermove", (event) => {
      if (!event.buttons) return;
      this.left += event.movementX;
      this.top += event.movementY;
      this.place();
    });
    addEventListener("resize", () => this.place());
  }

  // Shows the first triples that fit, and returns how many. With `anew` it lays them out again.
  show(triples, anew) {
    const nodes = new Set();
    const edges = new Map();
    let drawn = 0;
    for (const triple of triples) {
      if (!triple.head || !triple.tail) continue;
      if (nodes.size >= GraphView.MOST_NODES || edges.size >= GraphView.MOST_EDGES) break;
      const key = [triple.head.number, triple.tail.number].sort().join();
      if (!edges.has(key)) edges.set(key, { head: triple.head, tail: triple.tail, triples: [] });
      edges.get(key).triples.push(triple);
      nodes.add(triple.head).add(triple.tail);
      drawn++;
    }
    [this.nodes, this.edges] = [[...nodes], [...edges.values()]];
    if (anew || this.nodes.some((node) => !this.placed.has(node))) {
      layOut(this.nodes, this.edges);
      Object.assign(this, { placed: nodes, zoom: 1, left: 0, top: 0 });
    }
    for (const node of this.nodes) node.degree = 0;
    for (const edge of this.edges) [edge.head, edge.tail].forEach((node) => node.degree++);
    this.nodes.sort((first, second) => second.degree - first.degree);
    this.svg.querySelector("#edges").replaceChildren(...this.edges.map((edge) => this.drawEdge(edge)));
    // The busiest nodes keep their labels, so they go on top.
    this.svg.querySelector("#nodes").replaceChildren(...this.nodes.map((node) => this.drawNode(node)).reverse());
    this.choose(this.chosen);
    return drawn;
  }

  // `chosen` is a set of nodes and triples.
  choose(chosen) {
    this.chosen = chosen;
    for (const node of this.nodes) node.shape.classList.toggle("chosen", chosen.has(node));
    for (const edge of this.edges) {
      const triple = edge.triples.find((candidate) => chosen.has(candidate));
      const others = edge.triples.length - 1;
      edge.shape.classList.toggle("chosen", Boolean(triple));
      edge.label.textContent = shortened((triple ?? edge.triples[0]).name) + (others ? ` +${others}` : "");
    }
    this.place();
  }

  drawNode(node) {
    node.radius = 5 + Math.min(8, 1.5 * Math.sqrt(node.degree));
    node.shape = shape("g", {});
    node.label = shape("text", { y: node.radius + 13 }, shortened(node.name));
    node.shape.append(shape("title", {}, node.name), shape("circle", { r: node.radius, fill: colourOf(node.type) }), node.label);
    node.shape.onclick = () => this.onNode(node);
    return node.shape;
  }

  drawEdge(edge) {
    const verdicts = new Set(edge.triples.map((triple) => triple.verdict));
    const arrows = {};
    for (const triple of edge.triples) {
      arrows[triple.head === edge.head ? "marker-end" : "marker-start"] = "url(#arrow)";
    }
    edge.shape = shape("g", { class: verdicts.size === 1 ? edge.triples[0].verdict : "" });
    edge.lines = [shape("line", arrows), shape("line", { class: "target" })];
    edge.label = shape("text", {});
    edge.shape.append(shape("title", {}, edge.triples.map((triple) => triple.words).join("\n")), ...edge.lines, edge.label);
    edge.shape.onclick = () => this.onTriple(edge.triples[0]);
    return edge.shape;
  }

  // A label is hidden where it would cover one that matters more.
  place() {
    const { width, height } = this.svg.getBoundingClientRect();
    const labels = [];
    for (const node of this.nodes) {
      node.left = this.left + this.zoom * (80 + node.x * (width - 160));
      node.top = this.top + this.zoom * (30 + node.y * (height - 85));
      node.shape.setAttribute("transform", `translate(${node.left} ${node.top})`);
      labels.push({ owner: node, x: node.left, y: node.top + node.radius + 13, letter: 6.6 });
    }
    for (const edge of this.edges) {
      const { head, tail } = edge;
      const length = Math.hypot(tail.left - head.left, tail.top - head.top) || 1;
      const [x, y] = [(tail.left - head.left) / length, (tail.top - head.top) / length];
      const ends = {
        x1: head.left + x * head.radius, y1: head.top + y * head.radius,
        x2: tail.left - x * tail.radius, y2: tail.top - y * tail.radius,
      };
      for (const line of edge.lines) setAttributes(line, ends);
      const middle = { x: (head.left + tail.left) / 2, y: (head.top + tail.top) / 2 };
      setAttributes(edge.label, middle);
      labels.push({ owner: edge, ...middle, letter: 5.6 });
    }
    const isChosen = (label) => label.owner.shape.classList.contains("chosen");
    const shown = this.nodes.map((node) => ({ x: node.left, y: node.top + 4, half: node.radius, dot: true }));
    for (const label of labels.sort((first, second) => isChosen(second) - isChosen(first))) {
      label.half = (label.letter * label.owner.label.textContent.length) / 2;
      const covers = (other) => !(other.dot && label.owner.radius)
        && Math.abs(other.y - label.y) < 13 && Math.abs(other.x - label.x) < other.half + label.half + 4;
      const isCrowded = !isChosen(label) && shown.some(covers);
      label.owner.shape.classList.toggle("crowded", isCrowded);
      if (!isCrowded) shown.push(label);
    }
  }
}

function shape(tag, attributes, text = "") {
  const element = document.createElementNS(document.getElementById("graph").namespaceURI, tag);
  element.textContent = text;
  setAttributes(element, attributes);
  return element;
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

function shortened(name) {
  const letters = Array.from(name);
  return letters.length > 26 ? letters.slice(0, 25).join("") + "…" : name;
}
