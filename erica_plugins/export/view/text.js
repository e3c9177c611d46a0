// Shows a document's text with its entities coloured by type. Users' text is only ever a text node.
const hues = new Map([["PER", 210], ["ORG", 28], ["LOC", 135], ["TIME", 275], ["NUM", 180], ["MISC", 340]]);
let otherTypes = 0;

function colourOf(type) {
  if (!hues.has(type)) hues.set(type, (200 + 137.5 * otherTypes++) % 360);
  return `hsl(${hues.get(type)} 75% 84%)`;
}

function element(tag, text = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

class TextView {
  constructor(onNode) {
    this.onNode = onNode;
  }

  show(source) {
    if (this.source === source) return;
    this.source = source;
    const { text, sentences, entities } = source.result;
    // Offsets count code points, and JavaScript's strings do not.
    const letters = Array.from(text);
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
    this.sentences = sentences.map(({ start, end }) => {
      append(body, position, start);
      const sentence = body.appendChild(element("span"));
      append(sentence, start, (position = end));
      return sentence;
    });
    append(body, position, letters.length);
    document.getElementById("text").replaceChildren(body);
    document.getElementById("title").textContent = source.name;
    const types = new Set(entities.map((entity) => entity.type).filter(Boolean));
    document.getElementById("legend").replaceChildren(...Array.from(types, (type) => {
      const sample = element("span", type);
      sample.style.background = colourOf(type);
      return sample;
    }));
  }

  mark(text, node) {
    const mark = element("mark", text);
    mark.style.background = colourOf(node.type);
    mark.title = [node.name, node.type, node.id].filter(Boolean).join(" · ");
    mark.onclick = () => this.onNode(node);
    this.marks.push({ mark, node });
    return mark;
  }

  light(chosen, evidence) {
    for (const { mark, node } of this.marks) mark.classList.toggle("chosen", chosen.has(node));
    this.sentences.forEach((sentence, index) => sentence.classList.toggle("evidence", evidence.includes(index)));
    const text = document.getElementById("text");
    (text.querySelector(".evidence") ?? text.querySelector(".chosen"))?.scrollIntoView({ block: "nearest" });
  }
}
