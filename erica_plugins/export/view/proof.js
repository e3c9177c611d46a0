// Lists every sentence behind the chosen triple, with its document, page and score.
class ProofView {
  constructor(onNode, onSentence) {
    Object.assign(this, { onNode, onSentence, pane: byId("proof") });
  }

  show(triple) {
    if (this.triple === triple) return;
    this.triple = triple;
    this.pane.replaceChildren(triple ? this.heading(triple) : element("p", "Choose a row or an edge to read all its evidence here."));
    this.pane.scrollTop = 0;
    const proofs = [...(triple?.proofs ?? [])].sort((first, second) => second.score - first.score);
    for (const { source, score, evidence } of proofs) {
      const pages = [...new Set(evidence.map((index) => source.result.sentences[index].page))].filter(Boolean);
      const details = [source.name, pages.length && `p. ${pages.join(", ")}`, score !== undefined && `score ${score.toFixed(2)}`];
      this.pane.append(element("h3", details.filter(Boolean).join(" · ")));
      for (const index of evidence) this.pane.append(this.quote(source, index));
      if (!evidence.length) this.pane.append(element("p", "No sentence is given as evidence."));
    }
  }

  heading({ head, tail, cells, implied }) {
    const heading = element("h2");
    heading.append(this.entity(head, cells[0]), ` ${cells[1]} `, this.entity(tail, cells[2]));
    if (implied) heading.append(" (implied by other facts)");
    return heading;
  }

  entity(node, name) {
    if (!node) return name;
    const button = element("button", name, { title: "Show this entity's triples", onclick: () => this.onNode(node) });
    button.style.background = colourOf(node.type);
    return button;
  }

  quote(source, index) {
    const { start, end } = source.result.sentences[index];
    const onclick = () => this.onSentence(source, index);
    return element("button", lettersOf(source).slice(start, end).join(""), { className: "quote", title: "Show it in the text", onclick });
  }
}
