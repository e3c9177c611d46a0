// The table of triples. Tab and the arrow keys move between rows; Enter or Space chooses one.
class TableView {
  static ROWS_AT_A_TIME = 300;

  constructor(onTriple) {
    Object.assign(this, { onTriple, pane: byId("listing"), table: byId("triples"), body: byId("triples").tBodies[0] });
    byId("more").onclick = () => {
      const first = this.body.rows.length;
      this.addRows(first + TableView.ROWS_AT_A_TIME);
      this.body.rows[first].focus({ preventScroll: true });
    };
    this.body.addEventListener("click", (event) => onTriple(event.target.closest("tr").triple));
    this.body.addEventListener("keydown", (event) => this.press(event));
  }

  press(event) {
    const row = event.target;
    const { rows } = this.body;
    const next = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling, Home: rows[0], End: rows[rows.length - 1] }[event.key];
    if (next) {
      next.focus({ preventScroll: true });
      this.reveal(next.triple);
    } else if (event.key === "Enter" || event.key === " ") this.onTriple(row.triple);
    else return;
    event.preventDefault();
  }

  open(scope) {
    this.remember();
    Object.assign(this, { scope, place: (scope.place ??= { rows: TableView.ROWS_AT_A_TIME, top: 0 }), left: undefined });
    const names = ["Head", "Relation", "Tail", ...(scope.sources.length > 1 ? ["Document"] : []), "Score"];
    const cells = names.map((name) => element("th", name, { className: name.toLowerCase() }));
    this.table.tHead.rows[0].replaceChildren(...cells, element("th", "", { className: "verdict" }));
    this.table.classList.toggle("labelled", scope.hasLabels);
  }

  // A filter may shorten the table. Unless the user scrolls meanwhile, the old place comes back.
  remember() {
    if (this.left !== undefined && this.pane.scrollTop !== this.left) this.place.top = this.pane.scrollTop;
  }

  show(triples) {
    this.remember();
    this.triples = triples;
    this.body.replaceChildren();
    this.addRows(this.place.rows);
    this.pane.scrollTop = this.place.top;
    this.left = this.pane.scrollTop;
  }

  addRows(total) {
    this.place.rows = Math.max(this.place.rows, total);
    for (const triple of this.triples.slice(this.body.rows.length, total)) {
      const row = element("tr", "", { className: `${triple.verdict}${triple.implied ? " implied" : ""}`, tabIndex: 0, triple });
      row.append(...triple.cells.map((cell) => element("td", cell)));
      if (this.scope.sources.length > 1) row.append(this.documentCell(triple));
      row.append(element("td", triple.score?.toFixed(2) ?? ""), element("td", triple.verdict));
      row.classList.toggle("chosen", triple === this.chosen);
      this.body.append(row);
    }
    byId("more").hidden = this.body.rows.length === this.triples.length;
  }

  documentCell(triple) {
    const names = [...new Set(triple.proofs.map((proof) => proof.source.name))];
    const text = names.length > 3 ? `${names.slice(0, 2).join(", ")} and ${names.length - 2} more` : names.join(", ");
    const cell = element("td", "", { className: "document" });
    for (const folder of text.split(/(?<=\/)/)) cell.append(folder, element("wbr"));
    return cell;
  }

  light(chosen) {
    this.chosen = chosen;
    for (const row of this.body.rows) row.classList.toggle("chosen", row.triple === chosen);
  }

  reveal(triple) {
    const index = this.triples.indexOf(triple);
    this.addRows(index + 1);
    reveal(this.pane, this.body.rows[index], this.table.tHead.offsetHeight);
  }
}
