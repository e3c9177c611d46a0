// The controls and the table of triples, and what is chosen in all three panes.
const ROWS_AT_A_TIME = 300;
const byId = (id) => document.getElementById(id);
const scripts = Array.from(document.querySelectorAll("script[data-name]"));
const state = {};
const textView = new TextView(chooseNode);
const graphView = new GraphView(byId("graph"), chooseNode, chooseTriple);

// Entities with the same id are one node, in whichever of the documents they are.
function read(chosenScripts) {
  const linked = new Map();
  let count = 0;
  return chosenScripts.map((script) => {
    const result = JSON.parse(script.textContent);
    const nodes = result.entities.map(({ name, type, id }) => {
      const node = linked.get(id) ?? { name, type, id, number: count++ };
      if (id) linked.set(id, node);
      return node;
    });
    const source = { name: script.dataset.name, result, nodes };
    source.triples = [...result.relations, ...(result.missed ?? [])].map((triple) => {
      const [head, tail] = [nodes[triple.head], nodes[triple.tail]];
      const cells = [triple.head_name ?? head.name, triple.name ?? triple.relation, triple.tail_name ?? tail.name];
      return { ...triple, source, head, tail, cells, name: cells[1], words: cells.join(" ") };
    });
    return source;
  });
}

function openDocument() {
  const index = byId("document").value;
  state.sources = read(index === "all" ? scripts : [scripts[index]]);
  state.triples = state.sources.flatMap((source) => source.triples);
  state.triples.sort((first, second) => (second.score ?? -1) - (first.score ?? -1));
  state.hasGold = state.sources.some((source) => source.result.missed);
  state.node = state.triple = null;
  byId("verdict").hidden = !state.hasGold;
  if (!state.hasGold) byId("verdict").value = "";
  textView.show(state.sources[0]);
  update(true);
}

// A correct triple that the slider hides counts as missed.
function verdictOf(triple, threshold) {
  if (triple.score === undefined) return "missed";
  if (triple.score < threshold) return triple.correct ? "missed" : null;
  return triple.correct === undefined ? "" : triple.correct ? "correct" : "wrong";
}

function update(anew) {
  const threshold = Number(byId("threshold").value);
  const [search, wanted] = [byId("search").value.trim().toLowerCase(), byId("verdict").value];
  for (const triple of state.triples) triple.verdict = verdictOf(triple, threshold);
  const live = state.triples.filter((triple) => triple.verdict !== null);
  state.shown = live.filter((triple) =>
    (!wanted || triple.verdict === wanted) && triple.words.toLowerCase().includes(search)
    && (!state.node || triple.head === state.node || triple.tail === state.node));
  byId("threshold-value").textContent = threshold.toFixed(2);
  byId("summary").textContent = summary(live);
  const drawn = graphView.show(state.shown, anew);
  const part = drawn < state.shown.length ? `The graph has ${drawn} of ${state.shown.length} triples. ` : "";
  const hint = state.node ? `Only ${shortened(state.node.name)}: click it again to see all.` : "Scroll to zoom, drag to move, click an entity to see its triples.";
  byId("graph-note").textContent = part + hint;
  byId("triples").tBodies[0].replaceChildren();
  addRows();
}

function summary(live) {
  if (!state.hasGold) return `${live.length} ${live.length === 1 ? "triple" : "triples"}`;
  const count = (verdict) => live.filter((triple) => triple.verdict === verdict).length;
  const [correct, wrong, missed] = ["correct", "wrong", "missed"].map(count);
  const f1 = (200 * correct) / (2 * correct + wrong + missed || 1);
  return `${correct} correct, ${wrong} wrong, ${missed} missed: F1 ${f1.toFixed(1)}`;
}

function addRows() {
  const body = byId("triples").tBodies[0];
  for (const triple of state.shown.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME)) {
    const row = Object.assign(body.insertRow(), { className: triple.verdict, tabIndex: 0, triple });
    row.append(...[...triple.cells, triple.score?.toFixed(2) ?? "", triple.verdict].map((cell) => element("td", cell)));
    row.onclick = () => chooseTriple(triple);
    row.onkeydown = (event) => event.key === "Enter" && chooseTriple(triple);
  }
  byId("more").hidden = body.rows.length === state.shown.length;
  light();
}

function chooseTriple(triple) {
  state.triple = state.triple === triple ? null : triple;
  textView.show(triple.source);
  light();
  byId("triples").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function chooseNode(node) {
  state.node = state.node === node ? null : node;
  state.triple = null;
  if (!textView.source.nodes.includes(node)) {
    textView.show(state.sources.find((source) => source.nodes.includes(node)));
  }
  update(true);
}

function light() {
  const { triple, node } = state;
  const chosen = new Set(triple ? [triple, triple.head, triple.tail] : [node]);
  textView.light(chosen, triple?.evidence ?? []);
  graphView.choose(chosen);
  for (const row of byId("triples").tBodies[0].rows) row.classList.toggle("chosen", row.triple === triple);
}

scripts.forEach((script, index) => byId("document").add(new Option(script.dataset.name, index)));
if (scripts.length > 1) byId("document").add(new Option(`All ${scripts.length} documents`, "all"), 0);
byId("document").value = "0";
byId("document").onchange = openDocument;
byId("threshold").oninput = () => update(false);
byId("search").oninput = byId("verdict").oninput = () => update(true);
byId("more").onclick = addRows;
if (scripts.length) openDocument();
