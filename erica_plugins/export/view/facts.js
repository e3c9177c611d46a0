// The documents as nodes and triples. One `id` is one node, and one `fact` is one triple.
const PRONOUN = /^(i|me|my|we|us|our|you|your|he|him|his|she|her|hers|it|its|they|them|their|theirs|who|whose|which|that|this)$/;
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", "’": "'" };

function folded(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f\u00ad]/g, "").toLowerCase();
  return bare.replace(/[øłđðħıßæœþ’]/g, (letter) => PLAIN_LETTERS[letter]).replace(/\s+/g, " ");
}

class Facts {
  constructor(scripts) {
    this.nodes = new Map();
    this.triples = new Map();
    this.sources = scripts.map((script, index) =>
      this.read(script.dataset.name || `Document ${index + 1}`, JSON.parse(script.textContent)));
    this.isMerged = this.sources.some((source) => source.result.merged);
  }

  read(name, given) {
    const result = { entities: [], relations: [], ...given };
    const source = { name, result };
    source.nodes = result.entities.map((entity) => this.node(entity, source));
    const missed = (result.missed ?? []).map((label) => ({ ...label, isMissed: true }));
    source.triples = [...result.relations, ...missed].map((relation) => this.triple(relation, source));
    return source;
  }

  node(entity, source) {
    const key = entity.id || entity;
    if (!this.nodes.has(key)) {
      const { name, type, id } = entity;
      this.nodes.set(key, { name, type, id, source, number: this.nodes.size, names: new Set([folded(name)]) });
    }
    const node = this.nodes.get(key);
    for (const name of [entity.name, ...(entity.aliases ?? []), ...entity.mentions.map((mention) => mention.text)]) {
      if (name === "US" || !PRONOUN.test(name.toLowerCase())) node.names.add(folded(name));
    }
    return node;
  }

  triple(relation, source) {
    const key = relation.fact ?? relation;
    if (!this.triples.has(key)) {
      const [head, tail] = [source.nodes[relation.head], source.nodes[relation.tail]];
      const name = relation.name ?? relation.relation;
      const cells = [relation.head_name ?? head.name, name, relation.tail_name ?? tail.name];
      this.triples.set(key, { ...relation, head, tail, name, cells, proofs: [] });
    }
    const triple = this.triples.get(key);
    triple.proofs.push({ source, score: relation.score, evidence: relation.evidence ?? [] });
    if (relation.score > triple.score) triple.score = relation.score;
    return triple;
  }

  // What the page shows at a time: one document, or all.
  scope(sources) {
    const triples = [...new Set(sources.flatMap((source) => source.triples))];
    triples.sort((first, second) => (second.score ?? -1) - (first.score ?? -1));
    const nodes = [...new Set(sources.flatMap((source) => source.nodes))];
    return { sources, triples, nodes, hasLabels: sources.some((source) => source.result.missed) };
  }

  // Unmerged documents each have their own node for an entity. Its name finds the others.
  alike(node, scope) {
    const isAlike = (other) => other.source !== node.source && !(other.id && node.id)
      && (other.type === node.type || !other.type || !node.type)
      && (other.names.has(folded(node.name)) || node.names.has(folded(other.name)));
    return new Set([node, ...(this.isMerged ? [] : scope.nodes.filter(isAlike))]);
  }
}

// Offsets count code points, and JavaScript's strings do not.
const lettersOf = (source) => (source.letters ??= Array.from(source.result.text));
