// Draws triples as a graph. Zooming spreads the nodes and keeps their size, so more labels fit.
class GraphView {
  static MOST_NODES = 400;
  static MOST_EDGES = 1500;
  static MOST_FITTING_ZOOM = 6;

  constructor(onNode, onEdge) {
    const svg = byId("graph");
    Object.assign(this, { svg, onNode, onEdge, nodes: [], edges: [], drawn: new Set() });
    this.camera = new Camera(svg, () => this.place());
    byId("zoom-in").onclick = () => this.camera.zoomBy(1.5);
    byId("zoom-out").onclick = () => this.camera.zoomBy(1 / 1.5);
    byId("fit").onclick = () => this.fit();
    new ResizeObserver(() => this.place()).observe(svg);
  }

  // Each document keeps its layout and its zoom, whatever the controls hide.
  open(scope) {
    this.scope = scope;
    scope.places ??= layOut(GraphView.fitting(scope.triples));
    this.places = scope.places;
    this.camera.view = scope.view ??= Camera.start();
  }

  // The first triples that fit, with an edge for each pair of nodes.
  static fitting(triples) {
    const [nodes, edges] = [new Set(), new Map()];
    for (const triple of triples) {
      const { head, tail } = triple;
      if (!head || !tail) continue;
      const key = [head.number, tail.number].sort().join();
      const isFull = nodes.size + !nodes.has(head) + !nodes.has(tail) > GraphView.MOST_NODES;
      if (isFull || (edges.size >= GraphView.MOST_EDGES && !edges.has(key))) continue;
      if (!edges.has(key)) edges.set(key, { head, tail, triples: [] });
      edges.get(key).triples.push(triple);
      nodes.add(head).add(tail);
    }
    return { nodes: [...nodes], edges: [...edges.values()] };
  }

  show(triples) {
    const graph = GraphView.fitting(triples);
    Object.assign(this, graph, { drawn: new Set(graph.edges.flatMap((edge) => edge.triples)) });
    const hasAll = (places) => this.nodes.every((node) => places.has(node));
    this.places = [this.scope.places, this.places].find(hasAll) ?? layOut(graph);
    for (const node of this.nodes) node.degree = 0;
    for (const edge of this.edges) [edge.head, edge.tail].forEach((node) => node.degree++);
    // The busiest nodes have the first choice of room for their labels.
    this.nodes.sort((first, second) => second.degree - first.degree);
    byId("edges").replaceChildren(...this.edges.map((edge) => this.drawEdge(edge)));
    byId("nodes").replaceChildren(...this.nodes.map((node) => this.drawNode(node)).reverse());
    this.drawLegend();
  }

  // `chosen` is a set of nodes and triples.
  light(chosen) {
    for (const node of this.nodes) {
      node.shape.classList.toggle("chosen", chosen.has(node));
      if (chosen.has(node)) byId("nodes").append(node.shape);
    }
    for (const edge of this.edges) {
      const triple = edge.triples.find((candidate) => chosen.has(candidate));
      const others = edge.triples.length - 1;
      edge.shape.classList.toggle("chosen", Boolean(triple));
      edge.label.textContent = shortened((triple ?? edge.triples[0]).name) + (others ? ` +${others}` : "");
      edge.labelWidth = textWidth(edge.label.textContent, triple ? 11.5 : 10);
      if (triple) byId("edges").append(edge.shape);
    }
    this.place();
  }

  fit() {
    this.camera.frame(this.placesOf(this.nodes), GraphView.MOST_FITTING_ZOOM);
    this.camera.view.isUsers = false;
    this.place();
  }

  // After a change of the filter. A zoom that the user chose stays, unless it would show nothing.
  follow() {
    const places = this.placesOf(this.nodes);
    if (!this.camera.view.isUsers) this.fit();
    else if (!places.some((place) => this.camera.sees(place))) this.centre(places, this.camera.view.zoom);
  }

  reveal({ head, tail }) {
    const places = this.placesOf([head, tail]);
    if (!places.every((place) => this.camera.sees(place))) this.centre(places, this.camera.view.zoom);
  }

  centre(places, zoom) {
    this.camera.frame(places, zoom);
    this.place();
  }

  placesOf(nodes) {
    return nodes.map((node) => this.places.get(node)).filter(Boolean);
  }

  drawNode(node) {
    const scale = this.nodes.length > 80 ? 0.7 : 1;
    node.radius = scale * (5 + Math.min(8, 1.5 * Math.sqrt(node.degree)));
    node.shape = shape("g", {});
    node.label = shape("text", {}, shortened(node.name));
    node.labelWidth ??= textWidth(node.label.textContent, 12);
    node.shape.append(shape("title", {}, node.name), shape("circle", { r: node.radius, fill: colourOf(node.type) }), node.label);
    node.shape.onclick = () => this.onNode(node);
    return node.shape;
  }

  drawEdge(edge) {
    const arrows = {};
    for (const triple of edge.triples) {
      arrows[triple.head === edge.head ? "marker-end" : "marker-start"] = "url(#arrow)";
    }
    edge.kind = kindOf(edge.triples);
    edge.shape = shape("g", { class: edge.kind });
    edge.lines = [{ class: "target" }, { class: "first", ...arrows }, { class: "second" }].map((line) => shape("line", line));
    edge.label = shape("text", {});
    const words = edge.triples.map((triple) => triple.cells.join(" ") + (triple.verdict && ` (${triple.verdict})`));
    edge.shape.append(shape("title", {}, words.join("\n")), ...edge.lines, edge.label);
    edge.shape.onclick = () => this.onEdge(edge.triples);
    return edge.shape;
  }

  drawLegend() {
    const types = [...new Set(this.scope.nodes.map((node) => node.type))].filter(Boolean).map((type) => {
      const sample = element("span", type);
      sample.style.background = colourOf(type);
      return sample;
    });
    const kinds = Object.entries(EDGE_KINDS).filter(([kind]) =>
      (kind === "implied" ? this.edges.some((edge) => edge.kind === kind) : this.scope.hasLabels === Boolean(kind)));
    const lines = kinds.map(([kind, meaning]) => {
      const [sample, picture] = [element("span", meaning), shape("svg", { class: kind })];
      picture.append(...["first", "second"].map((name) => shape("line", { class: name, x1: 0, y1: 4, x2: 26, y2: 4 })));
      sample.prepend(picture);
      return sample;
    });
    byId("legend").replaceChildren(...types, ...lines);
  }

  place() {
    const points = this.nodes.map((node) => this.camera.project(this.places.get(node)));
    const size = this.svg.getBoundingClientRect();
    this.nodes.forEach((node, index) => {
      Object.assign(node, points[index]);
      node.shape.setAttribute("transform", `translate(${node.left} ${node.top})`);
    });
    for (const { head, tail, lines } of this.edges) {
      const length = Math.hypot(tail.left - head.left, tail.top - head.top) || 1;
      const [x, y] = [(tail.left - head.left) / length, (tail.top - head.top) / length];
      const ends = {
        x1: head.left + x * head.radius, y1: head.top + y * head.radius,
        x2: tail.left - x * tail.radius, y2: tail.top - y * tail.radius,
      };
      for (const line of lines) setAttributes(line, ends);
    }
    placeLabels(this.nodes, this.edges, size);
  }
}

const EDGE_KINDS = {
  "": "relation, from head to tail",
  correct: "correct", wrong: "wrong", missed: "missed", mixed: "partly correct", implied: "implied",
};

function kindOf(triples) {
  if (triples.every((triple) => triple.implied)) return "implied";
  const verdicts = new Set(triples.map((triple) => triple.verdict));
  if (verdicts.size > 1 && verdicts.has("correct")) return "mixed";
  return verdicts.has("wrong") ? "wrong" : triples[0].verdict;
}
