// Puts each label where it covers no dot and no label that matters more, or else hides it.
const LABEL_HEIGHT = 14;
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

function placeLabels(nodes, edges, { width, height }) {
  const taken = nodes.map((node) => ({ x: node.left, y: node.top, across: node.radius, down: node.radius }));
  const isFree = (box) => !taken.some((other) =>
    Math.abs(other.x - box.x) < other.across + box.across && Math.abs(other.y - box.y) < other.down + box.down);
  const isInside = (box) => Math.abs(box.x - width / 2) + box.across < width / 2 && Math.abs(box.y - height / 2) + box.down < height / 2;
  const isChosen = (owner) => owner.shape.classList.contains("chosen");
  for (const owner of [...nodes, ...edges].sort((first, second) => isChosen(second) - isChosen(first))) {
    const size = { across: owner.labelWidth / 2 + 1.5, down: LABEL_HEIGHT / 2 };
    const near = (owner.radius ? besideNode : alongEdge)(owner, size);
    // What is chosen must have its label, so that may stand further off.
    const shifts = isChosen(owner) ? [0, -1, 1, -2, 2] : [0];
    const boxes = shifts.flatMap((lines) => near.map(([x, y]) => ({ x, y: y + lines * LABEL_HEIGHT, ...size })));
    const inside = boxes.filter(isInside);
    const free = (inside.length ? inside : boxes).find(isFree);
    const box = free ?? inside[0] ?? boxes[0];
    const isShown = Boolean(free) || isChosen(owner);
    setAttributes(owner.label, { x: box.x - (owner.left ?? 0), y: box.y - (owner.top ?? 0) + 4 });
    owner.shape.classList.toggle("crowded", !isShown);
    if (isShown) taken.push(box);
  }
}

function besideNode({ left, top, radius }, { across, down }) {
  const [x, y] = [radius + across + 1, radius + down + 1];
  const sides = [[0, y], [0, -y], [x, 0], [-x, 0], [across, y], [-across, y], [across, -y], [-across, -y],
    [x, down], [-x, down], [x, -down], [-x, -down]];
  return sides.map(([right, below]) => [left + right, top + below]);
}

function alongEdge({ head, tail }) {
  return [0.5, 0.35, 0.65].map((share) => [head.left + share * (tail.left - head.left), head.top + share * (tail.top - head.top)]);
}
