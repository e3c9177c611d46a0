// Makes and moves the page's elements. Users' text is only ever a text node or an attribute.
const byId = (id) => document.getElementById(id);
const hues = new Map([["PER", 210], ["ORG", 28], ["LOC", 135], ["TIME", 275], ["NUM", 180], ["MISC", 340]]);
let otherTypes = 0;

function colourOf(type) {
  if (!hues.has(type)) hues.set(type, (200 + 137.5 * otherTypes++) % 360);
  return `hsl(${hues.get(type)} 75% 84%)`;
}

function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS(byId("graph").namespaceURI, tag);
  made.textContent = text;
  setAttributes(made, attributes);
  return made;
}

function setAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
}

// `scrollIntoView` would also move the window, and the notebook around it.
function reveal(pane, target, covered = 0) {
  if (!target) return;
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  const above = inner.top - outer.top - covered - 8;
  const below = inner.bottom - outer.bottom + 8;
  if (above < -8 || below > 8) pane.scrollTop += Math.min(above, Math.max(below, 0));
}

function shortened(name) {
  const letters = Array.from(name);
  return letters.length > 26 ? letters.slice(0, 25).join("") + "…" : name;
}

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
