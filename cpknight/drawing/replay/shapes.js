// The shapes of which each puzzle makes its scenes. A scene is SVG markup, and a sentence about it.
// The markup is made of numbers and colours alone; names go only into the sentence, which is shown as text.

const data = JSON.parse(document.getElementById("data").textContent);
const { points, names, sizes, colours } = data;

function stroke(path, colour, width, opacity = 1) {
  return `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" opacity="${opacity}"/>`;
}

function dots(nodes, colour, diameter, opacity = 1) {
  return stroke(nodes.map((node) => `M${points[node]}h0`).join(""), colour, diameter, opacity);
}

function ring(node, colour) {
  const [x, y] = points[node];
  const radius = Math.max(8, sizes.disc / 2 + 4);
  return `<circle cx="${x}" cy="${y}" r="${radius}" fill="none" stroke="${colour}" stroke-width="3"/>`;
}

function cross(node) {
  const arm = Math.max(3, sizes.disc / 3);
  const arms = `m${-arm},${-arm}l${2 * arm},${2 * arm}m0,${-2 * arm}l${-2 * arm},${2 * arm}`;
  return stroke(`M${points[node]}${arms}`, colours.alarm, 3);
}

function numberedDisc(node, number, colour) {
  const [x, y] = points[node];
  const disc = sizes.isMap ? Math.max(sizes.disc, 20) : sizes.disc;
  const size = disc * (number < 1000 ? 0.46 : 1.3 / String(number).length);
  const style = `font-size="${size}" font-weight="600" text-anchor="middle" fill="#fff"`;
  return `${dots([node], colour, disc)}<text x="${x}" y="${y + 0.35 * size}" ${style}>${number}</text>`;
}

// A detour is a move round an edge of the board, or to another layer.
function route(nodes, colour, detours, width = sizes.line) {
  let straight = "";
  let thin = "";
  nodes.slice(1).forEach((node, step) => {
    const detour = detours[[nodes[step], node]];
    if (detour) thin += detour;
    else straight += `M${points[nodes[step]]} ${points[node]}`;
  });
  return `<g class="lines">${stroke(thin, colour, 0.6 * width, 0.55)}${stroke(straight, colour, width)}</g>`;
}

// From where a move leaves the board to where it comes back, if it does.
function bridge(move, detours) {
  const [, , exitX, exitY, entryX, entryY] = detours[move]?.match(/-?\d+/g) ?? [];
  if (entryX === undefined) return "";
  return `<g stroke-dasharray="2 7">${stroke(`M${exitX} ${exitY} ${entryX} ${entryY}`, colours.ink, 2)}</g>`;
}

// The nodes that are occupied after some events, oldest first. An event is a node, or ~node to leave it.
function stateAfter(run, count) {
  const occupied = new Set();
  let timesEmptied = 0;
  for (const event of run.events.slice(0, count)) {
    if (event >= 0) occupied.add(event);
    else if (occupied.delete(~event) && !occupied.size) timesEmptied++;
  }
  return { trail: [...occupied], timesEmptied, latest: run.events[count - 1], next: run.events[count] };
}

// What the finished picture leaves out for want of room, and shows from close up. A puzzle's scene may say.
let closeUp = () => "";
