// The controls, and what is chosen in all the panes.
const CONTROLS = ["document", "threshold", "search", "relation", "verdict"];
const facts = new Facts(Array.from(document.querySelectorAll("script[data-name]")));
const scopes = new Map();
const state = { nodes: new Set(), triple: null };
const textView = new TextView(chooseNode);
const proofView = new ProofView(chooseNode, showSentence);
const tableView = new TableView((triple) => chooseTriple(state.triple === triple ? null : triple));
// Each click on an edge takes the next of its triples, and then none.
const graphView = new GraphView(chooseNode, (triples) => chooseTriple(triples[triples.indexOf(state.triple) + 1] ?? null));

function openDocument(relation = byId("relation").value) {
  const key = byId("document").value;
  if (!scopes.has(key)) scopes.set(key, facts.scope(key === "all" ? facts.sources : facts.sources.slice(key, Number(key) + 1)));
  const scope = scopes.get(key);
  Object.assign(state, { scope, nodes: new Set(), triple: null });
  byId("verdict").hidden = !scope.hasLabels;
  if (!scope.hasLabels) byId("verdict").value = "";
  const names = [...new Set(scope.triples.map((triple) => triple.name))].sort((first, second) => first.localeCompare(second));
  byId("relation").replaceChildren(new Option("All relations", ""), ...names.map((name) => new Option(name, name, false, name === relation)));
  if (scope.sources.length) textView.show(scope.sources[0]);
  tableView.open(scope);
  graphView.open(scope);
  refilter();
}

function update() {
  const { scope, nodes } = state;
  const values = Object.fromEntries(CONTROLS.map((id) => [id, byId(id).value]));
  const choices = { ...values, threshold: Number(values.threshold), nodes };
  const shown = (state.shown = filtered(scope.triples, choices));
  if (!shown.includes(state.triple)) state.triple = null;
  byId("threshold-value").textContent = choices.threshold.toFixed(2);
  byId("summary").textContent = summary(scope, shown, choices);
  Object.assign(byId("empty"), { hidden: shown.length > 0, textContent: shown.length ? "" : whyEmpty(scope, choices) });
  const [node] = nodes;
  const others = nodes.size > 1 ? ` and ${counted(nodes.size - 1, "namesake")}` : "";
  Object.assign(byId("only"), { hidden: !node, textContent: node ? `Only ${shortened(node.name)}${others} ✕` : "" });
  tableView.show(shown);
  draw(shown);
  light();
  keep(values);
}

function refilter() {
  update();
  graphView.follow();
}

function draw(triples) {
  graphView.show(triples);
  const [drawn, all] = [graphView.drawn.size, state.shown.length];
  byId("graph-note").textContent = (drawn < all ? `The graph has ${drawn} of ${all} triples. ` : "")
    + "Scroll or pinch to zoom, drag to move, click an entity for its triples.";
}

function chooseTriple(triple) {
  state.triple = triple;
  if (!triple) return light();
  const sources = triple.proofs.map((proof) => proof.source).filter((source) => state.scope.sources.includes(source));
  if (!sources.includes(textView.source)) textView.show(sources[0]);
  if (triple.head && triple.tail && !graphView.drawn.has(triple)) draw([triple, ...state.shown.filter((other) => other !== triple)]);
  light();
  textView.revealChosen();
  tableView.reveal(triple);
  graphView.reveal(triple);
}

function chooseNode(node) {
  // A source of a merged fact may have opened another document's text.
  if (node && !state.scope.nodes.includes(node)) {
    byId("document").value = "all";
    openDocument();
  }
  state.nodes = !node || state.nodes.has(node) ? new Set() : facts.alike(node, state.scope);
  state.triple = null;
  if (state.nodes.size && !textView.source.nodes.includes(node)) {
    textView.show(state.scope.sources.find((source) => source.nodes.includes(node)));
  }
  refilter();
  textView.revealChosen();
}

function showSentence(source, index) {
  textView.show(source);
  light();
  textView.reveal(textView.sentences[index]);
}

function light() {
  const { triple, nodes } = state;
  const chosen = triple ? new Set([triple, triple.head, triple.tail]) : nodes;
  textView.light(chosen, triple);
  graphView.light(chosen);
  tableView.light(triple);
  proofView.show(triple);
}

// The controls come back with Back and with a reload. A frame must leave the history alone.
function keep(values) {
  try {
    if (window === top) history.replaceState(values, "");
  } catch {
    // Safari refuses more than 100 of these in 30 seconds.
  }
}

function start() {
  const { sources, isMerged } = facts;
  if (sources.length > 1) byId("document").add(new Option(`All ${sources.length} documents`, "all"));
  sources.forEach((source, index) => byId("document").add(new Option(source.name, index)));
  const first = isMerged && sources.length > 1 ? "all" : "0";
  const kept = (window === top && history.state) || {};
  for (const id of CONTROLS) if (id in kept) byId(id).value = kept[id];
  if (!kept.document || !byId("document").value) byId("document").value = first;
  byId("floor").textContent = floorNote([...facts.triples.values()], document.body.dataset.threshold);
  byId("floor").hidden = !byId("floor").textContent;
  byId("document").onchange = () => openDocument();
  byId("threshold").oninput = update;
  for (const id of ["search", "relation", "verdict"]) byId(id).oninput = refilter;
  byId("only").onclick = () => chooseNode(null);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") state.triple ? chooseTriple(null) : chooseNode(null);
  });
  openDocument(kept.relation);
}

start();
