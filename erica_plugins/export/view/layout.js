// Maps each node to an x and a y from 0 to 1. Edges pull and nodes repel; nothing is random.
function layOut(graph) {
  const ROUNDS = 200;
  const places = new Map(graph.nodes.map((node, index) =>
    [node, { x: Math.sqrt(index + 1) * Math.cos(index * 2.4), y: Math.sqrt(index + 1) * Math.sin(index * 2.4) }]));
  const nodes = [...places.values()];
  const links = graph.edges.map(({ head, tail }) => ({ head: places.get(head), tail: places.get(tail) }));
  for (let round = 0; round < ROUNDS; round++) {
    // A pull to the middle keeps unconnected parts in sight.
    for (const node of nodes) {
      node.dx = -0.5 * node.x;
      node.dy = -0.5 * node.y;
    }
    for (let i = 0; i < nodes.length; i++) {
      for (let j = 0; j < i; j++) push(nodes[i], nodes[j], repulsion);
    }
    for (const link of links) push(link.head, link.tail, attraction);
    const limit = 1 - round / ROUNDS;
    for (const node of nodes) {
      const step = Math.min(0.2, limit / (Math.hypot(node.dx, node.dy) || 1));
      node.x += step * node.dx;
      node.y += step * node.dy;
    }
  }
  for (const axis of ["x", "y"]) {
    const values = nodes.map((node) => node[axis]);
    const low = Math.min(...values) - 0.01;
    const high = Math.max(...values) + 0.01;
    for (const node of nodes) node[axis] = (node[axis] - low) / (high - low);
  }
  return places;
}

const repulsion = (length) => 1 / length;
const attraction = (length) => -0.3 * length;

function push(first, second, force) {
  const x = first.x - second.x;
  const y = first.y - second.y;
  const length = Math.sqrt(x * x + y * y) + 1e-3;
  const share = force(length) / length;
  first.dx += share * x;
  first.dy += share * y;
  second.dx -= share * x;
  second.dy -= share * y;
}
