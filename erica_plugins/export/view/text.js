// Shows a document's text, with its entities coloured by type.
class TextView {
  constructor(onNode) {
    Object.assign(this, { onNode, pane: byId("reading"), marks: [], sentences: [] });
  }

  show(source) {
    if (this.source === source) return;
    if (this.source) this.source.scrollTop = this.pane.scrollTop;
    this.source = source;
    const { sentences, entities } = source.result;
    const letters = lettersOf(source);
    const owners = new Int32Array(letters.length).fill(-1);
    const mentions = entities.flatMap((entity, index) => entity.mentions.map((m) => ({ ...m, index })));
    // Where mentions nest, the inner one shows.
    mentions.sort((first, second) => second.end - second.start - (first.end - first.start));
    for (const mention of mentions) owners.fill(mention.index, mention.start, mention.end);

    const body = document.createDocumentFragment();
    this.marks = [];
    const append = (parent, start, end) => {
      for (let next = start + 1; next <= end; next++) {
        if (next < end && owners[next] === owners[start]) continue;
        const run = letters.slice(start, next).join("");
        parent.append(owners[start] < 0 ? run : this.mark(run, source.nodes[owners[start]]));
        start = next;
      }
    };
    let position = 0;
    this.sentences = sentences.map(({ start, end, page }, index) => {
      append(body, position, start);
      const sentence = body.appendChild(element("span"));
      if (page && page !== sentences[index - 1]?.page) sentence.dataset.page = page;
      append(sentence, start, (position = end));
      return sentence;
    });
    append(body, position, letters.length);
    byId("text").replaceChildren(body);
    byId("title").textContent = source.name;
    this.pane.scrollTop = source.scrollTop ?? 0;
  }

  mark(text, node) {
    const mark = element("mark", text, { title: [node.name, node.type, node.id].filter(Boolean).join(" · ") });
    mark.style.background = colourOf(node.type);
    mark.onclick = () => this.onNode(node);
    this.marks.push({ mark, node });
    return mark;
  }

  light(chosen, triple) {
    const proofs = triple?.proofs.filter((proof) => proof.source === this.source) ?? [];
    const evidence = new Set(proofs.flatMap((proof) => proof.evidence));
    for (const { mark, node } of this.marks) mark.classList.toggle("chosen", chosen.has(node));
    this.sentences.forEach((sentence, index) => sentence.classList.toggle("evidence", evidence.has(index)));
  }

  // Brings the evidence into sight, as much as fits, or else a mention of the chosen entity.
  revealChosen() {
    const evidence = this.pane.querySelectorAll(".evidence");
    const marks = Array.from(this.pane.querySelectorAll("mark.chosen"));
    const { top, bottom } = this.pane.getBoundingClientRect();
    const isSeen = (box) => box.bottom > top && box.top < bottom;
    if (!evidence.length && marks.some((mark) => isSeen(mark.getBoundingClientRect()))) return;
    this.reveal(evidence[evidence.length - 1]);
    this.reveal(evidence[0] ?? marks[0]);
  }

  reveal(target) {
    reveal(this.pane, target, byId("title").offsetHeight);
  }
}
