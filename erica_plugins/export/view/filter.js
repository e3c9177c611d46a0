// Which triples the controls keep, and the words that say so.

// A correct triple that the slider hides counts as missed.
function verdictOf(triple, threshold) {
  if (triple.isMissed) return "missed";
  if (triple.score < threshold) return triple.correct ? "missed" : null;
  return triple.correct === undefined ? "" : triple.correct ? "correct" : "wrong";
}

function searchText(triple) {
  const names = [triple.head, triple.tail].flatMap((node) => [...(node?.names ?? [])]);
  return (triple.searchText ??= [folded(`${triple.cells.join(" ")} ${triple.relation}`), ...names].join("\n"));
}

function filtered(triples, { threshold, search, relation, verdict, nodes }) {
  const words = folded(search).split(" ").filter(Boolean);
  return triples.filter((triple) => {
    triple.verdict = verdictOf(triple, threshold);
    return triple.verdict !== null && (!verdict || triple.verdict === verdict)
      && (!relation || triple.name === relation)
      && (!nodes.size || nodes.has(triple.head) || nodes.has(triple.tail))
      && words.every((word) => searchText(triple).includes(word));
  });
}

// The scores are of what the other controls keep: F1 of the wrong triples alone would be 0.
function summary(scope, shown, choices) {
  const part = shown.length < scope.triples.length ? `${shown.length} of ` : "";
  const count = part + counted(scope.triples.length, "triple");
  if (!scope.hasLabels) return count;
  const judged = filtered(scope.triples, { ...choices, verdict: "" });
  const [correct, wrong, missed] = ["correct", "wrong", "missed"]
    .map((verdict) => judged.filter((triple) => triple.verdict === verdict).length);
  const f1 = (200 * correct) / (2 * correct + wrong + missed || 1);
  return `${part && `${count}; `}${correct} correct, ${wrong} wrong, ${missed} missed: F1 ${f1.toFixed(1)}`;
}

function whyEmpty(scope, { threshold, search, relation, verdict, nodes }) {
  if (!scope.sources.length) return "There are no documents to show.";
  if (!scope.nodes.length) return "No triples: no entities were found in the text. The bundled models read English.";
  if (!scope.triples.length) return "No triples were found between these entities. A run with a lower --threshold may find some.";
  const demands = [
    nodes.size && `the entity “${[...nodes][0].name}”`,
    search.trim() && `the filter “${search.trim()}”`,
    relation && `the relation “${relation}”`,
    verdict && `the mark “${verdict}”`,
    threshold && `a score of ${threshold.toFixed(2)} or more`,
  ];
  return `No triple matches ${demands.filter(Boolean).join(" and ")}.`;
}

function floorNote(triples, threshold) {
  const lowest = triples.reduce((low, triple) => Math.min(low, triple.score ?? Infinity), Infinity);
  const floor = threshold === undefined ? lowest : Number(threshold);
  if (floor < 0.01 || floor === Infinity) return "";
  const score = (Math.floor(100 * floor + 1e-6) / 100).toFixed(2);
  const subject = threshold === undefined ? "This page has" : "The run kept";
  return `${subject} no score below ${score}, so the slider starts to act there. For more triples, extract with a lower --threshold.`;
}
