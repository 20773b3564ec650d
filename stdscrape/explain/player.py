"""The classroom page's style and script. The script writes only text, never markup."""

PLAYER_STYLE = """
* { box-sizing: border-box }
body { font: 16px/1.35 system-ui, sans-serif; margin: 0 .7rem; color: #1b1b1b; overflow-wrap: anywhere }
h1 { font-size: 1.15em; margin: .3em 0 } h2 { font-size: 1em; margin: .3em 0 .1em }
h2 small { font-weight: normal } h2 small * { padding: 0 .3em; white-space: nowrap }
nav { display: flex; flex-wrap: wrap; gap: .3em } #slider { flex: 1 4em; min-width: 0 }
button { font: inherit } nav button { padding: .25em .45em } h2 button { font-size: .75em; padding: 0 .3em }
/* The player fills the window. A step with many repairs takes room from the panes, and then runs on below. */
#player { display: flex; flex-direction: column; min-height: calc(100vh - 3em); min-height: calc(100svh - 3em) }
#step { min-height: 7em; margin: .4em 0 } #step :first-child { font-weight: bold }
main { flex: 1; display: grid; grid-template-columns: 5fr 2fr 5fr; gap: 0 .7em }
section { display: flex; flex-direction: column; min-width: 0 }
#source, #stack, #tree { font: .875em/1.45 monospace; margin: 0; padding: .3em; background: #f5f5f2;
  flex: 1 0 6.5em; overflow: auto; contain: strict }
#source { white-space: pre-wrap } #source span { cursor: pointer }
#source div { contain: content; padding-left: 6ch }
[data-line]::before { content: attr(data-line); display: inline-block; min-width: 6ch; margin-left: -6ch;
  padding-right: 1ch; box-sizing: border-box; text-align: right; color: #6b6b6b }
[data-size]::after { content: attr(data-size) " characters"; font-style: italic }
/* A row's padding is its indentation, with a guide line drawn for each level. */
#tree div { padding-left: calc(var(--depth) * var(--level)); background-repeat: no-repeat;
  background-image: repeating-linear-gradient(to right, #bbb 0 1px, transparent 1px var(--level));
  background-size: calc(var(--depth) * var(--level)) 100% }
.repaired { background-color: #ffe08a } .closed { background-color: #e9d0f5 } .open { font-weight: bold }
.now, .now summary { background-color: #bfdbfe }
@media (max-width: 700px), (max-height: 500px) { body { font-size: 13px } h1 { font-size: 1em } }
@media (max-width: 700px) {
  main { grid-template: 1fr auto 1fr / 100% } #stack { flex-basis: 3.5em } nav button { padding: .45em }
  #stack div { display: inline-block; margin-right: 1ch }
}
"""

PLAYER_SCRIPT = """
"use strict";
const byId = id => document.getElementById(id);
const {before, steps} = JSON.parse(byId("steps").textContent);
const tokens = [...byId("source").querySelectorAll("span")];
const repairSteps = steps.flatMap((step, index) => step.repairs.map(() => index));
// Elements are known by number, and 0 is the document. Each has a list of children and a list of one tag.
const lists = {children: [], tag: [], stack: []}, list = (part, id) => lists[part][id] ??= [];
const undo = [];
let at = -1, reach = 100;  // the step, and how many rows are drawn on each side of the changed one

function change([part, id, keep, added]) {  // returns the change that undoes this one
  const removed = list(part, id).splice(keep);
  for (const item of added) list(part, id).push(item);
  return [part, id, keep, removed];
}

function row(text, kind = "") {
  const div = document.createElement("div");
  div.textContent = text;
  div.className = kind;
  return div;
}

// What this step added, moved or closed. An element is named by its number, and a leaf by its parent and place.
function changedNodes() {
  const added = new Set(), closed = new Set();
  steps[at].changes.forEach(([part, id, keep, items], number) => {
    const removed = new Set(undo[at][number][3]);
    if (part == "tag") added.add(id);
    if (part == "stack") removed.forEach(element => closed.add(element));
    if (part == "children") items.forEach((item, offset) => {
      if (typeof item != "number") added.add(`${id} ${keep + offset}`);
      else if (!removed.has(item)) added.add(item);  // else it only made way for another
    });
  });
  list("stack", 0).forEach(element => closed.delete(element));
  return {added, closed};
}

// The tree's rows from the last to the first, since the parser works near the end.
// Of a large element inside `shortened`, only the start can be drawn, so the rest is skipped.
function* rowsBackwards({added, closed}, shortened) {
  const open = new Set(list("stack", 0)), path = [{id: 0, place: list("children", 0).length}];
  while (path.length) {
    const parent = path.at(-1), {id} = parent, children = list("children", id), depth = path.length - 1;
    const isNew = () => added.size > 0 && added.has(`${id} ${parent.place}`);
    let child = children[--parent.place];
    if (child === undefined) {
      path.pop();
      const kind = added.has(id) ? "now" : closed.has(id) ? "closed" : "";
      if (id) yield {id, text: list("tag", id)[0], depth: depth - 1, kind, isOpen: open.has(id)};
    } else if (typeof child == "number") {
      const isShort = parent.isShort || child == shortened, count = list("children", child).length;
      path.push({id: child, isShort, place: isShort ? Math.min(count, 3 * reach) : count});
    } else if (typeof child == "string") {
      const kind = isNew() ? "now" : "";
      while (typeof children[parent.place - 1] == "string") child = children[--parent.place] + child;
      if (kind || child.trim()) yield {text: `"${child}"`, depth, kind};
    } else {
      yield {text: child[0], depth, kind: isNew() ? "now" : ""};
    }
  }
}

// Only the rows around the change are drawn. That is the last node added, or else the outermost one closed.
function drawTree() {
  const changed = changedNodes(), rows = [], [outermost] = changed.added.size ? [] : changed.closed;
  const isFocus = next => outermost ? next.id == outermost : next.kind == "now" || !changed.added.size;
  let focus;
  for (const next of rowsBackwards(changed, outermost)) {
    if (focus === undefined && isFocus(next)) focus = rows.length;
    if (rows.push(next) > focus + reach + 1) break;
  }
  focus ??= 0;
  const drawn = rows.slice(Math.max(0, focus - reach), focus + reach + 1).reverse();
  const least = drawn.reduce((depth, next) => Math.min(depth, next.depth), Infinity);
  const most = drawn.reduce((depth, next) => Math.max(depth, next.depth), 0);
  const tree = byId("tree"), divs = new DocumentFragment();
  for (const next of drawn) {
    next.div = divs.appendChild(row(next.text, next.kind + (next.isOpen ? " open" : "")));
    next.div.style.setProperty("--depth", next.depth - least);
  }
  // Levels narrow so that the deepest row still has half of the pane.
  tree.style.setProperty("--level", Math.min(14, tree.clientWidth / 2 / Math.max(1, most - least)) + "px");
  tree.replaceChildren(divs);
  byId("more").disabled = drawn.length == rows.length;
  for (const div of tree.querySelectorAll(".now, .closed")) reveal(tree, div);  // as many as will fit
  if (rows.length) reveal(tree, rows[focus].div);
}

// Scroll a pane no more than it takes to show a part. Of one that is too tall, the top is shown.
function reveal(pane, part) {
  const top = part.getBoundingClientRect().top - pane.getBoundingClientRect().top, height = part.offsetHeight;
  const margin = Math.max(0, Math.min(40, (pane.clientHeight - height) / 2));
  pane.scrollTop += Math.min(top - margin, Math.max(0, top + height + margin - pane.clientHeight));
}

function drawStep() {
  const {token, modes, rule, repairs} = steps[at], first = repairSteps.indexOf(at) + 1;
  byId("step").replaceChildren(
    row(`Step ${at + 1} of ${steps.length}: ${token}`),
    row(modes && `Mode: ${modes}. Rule: ${rule}`),
    ...repairs.map((text, n) => row(`Repair ${first + n} of ${repairSteps.length}: ${text}`, "repaired")));
  const open = list("stack", 0), names = open.slice(-100).map(id => list("tag", id)[0].split(/[< >]/)[1]);
  if (open.length > 100) names.unshift(`(${open.length - 100} more)`);
  byId("stack").replaceChildren(...names.map(name => row(name)));
  byId("stack").scrollTop = byId("stack").scrollHeight;
  byId("slider").value = at;
}

function go(target, isClicked = false) {
  target = Math.max(0, Math.min(steps.length - 1, target));
  tokens[at]?.classList.remove("now");
  while (at < target) undo.push(steps[++at].changes.map(change));
  for (; at > target; at--) undo.pop().reverse().forEach(change);
  tokens[at].classList.add("now");
  drawStep();  // first, as its height sets that of the panes
  drawTree();
  if (isClicked) return;  // what was clicked is in view already
  reveal(byId("source"), tokens[at]);
  scrollTo(0, 0);
}

const moves = {
  first: () => go(0), back: () => go(at - 1), next: () => go(at + 1), last: () => go(steps.length),
  previous: () => go(repairSteps.findLast(index => index < at) ?? at),
  repair: () => go(repairSteps.find(index => index > at) ?? at),
  more: () => { reach *= 4; drawTree(); },
};
const keys = {home: "first", arrowleft: "back", arrowright: "next", end: "last", p: "previous", r: "repair"};
for (const id in moves) byId(id).onclick = moves[id];
onkeydown = event => {
  const move = moves[keys[event.key.toLowerCase()]];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move();
};
onresize = drawTree;
byId("slider").max = steps.length - 1;
byId("slider").oninput = event => go(+event.target.value);
tokens.forEach((token, index) => token.onclick = () => go(index, true));
for (const button of document.querySelectorAll("li button")) button.onclick = () => go(+button.value);
before.forEach(change);
go(0);
"""
