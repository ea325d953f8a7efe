// What the board shows at each moment of a run. A scene is SVG markup, and a sentence about it.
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
  const size = sizes.disc * Math.min(0.46, 1.3 / String(number).length);
  const style = `font-size="${size}" font-weight="600" text-anchor="middle" fill="#fff"`;
  return `${dots([node], colour, sizes.disc)}<text x="${x}" y="${y + 0.35 * size}" ${style}>${number}</text>`;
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
  return stroke(thin, colour, 0.6 * width, 0.55) + stroke(straight, colour, width);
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

function tourScene(run, count) {
  const { trail, latest, next } = stateAfter(run, count);
  const shadeOf = (step) => colours.tour[Math.floor((step * colours.tour.length) / points.length)];
  const stretch = Math.ceil(points.length / colours.tour.length);
  let markup = "";
  for (let step = 0; step < trail.length; step += stretch) {
    markup += route(trail.slice(step, step + stretch + 1), shadeOf(step), data.detours[0]);
  }
  if (sizes.legible) markup += trail.map((node, step) => numberedDisc(node, step + 1, shadeOf(step))).join("");
  if (trail.length) markup += ring(trail.at(-1), next < 0 ? colours.alarm : colours.ink);
  if (latest < 0) return [markup + cross(~latest), `Retreat from ${names[~latest]}`];
  return [markup, `Step ${trail.length}: ${names[latest]}${next < 0 ? ", a dead end" : ""}`];
}

function queensScene(run, count) {
  const { trail, latest } = stateAfter(run, count);
  const attacked = new Set(trail.flatMap((node) => data.attacks[node] ?? []));
  let markup = dots([...attacked], colours.alarm, 0.22 * sizes.pitch, 0.35);
  for (const node of trail) {
    const calm = data.placed.includes(node) ? colours.series[0] : colours.ink;
    const colour = attacked.has(node) ? colours.alarm : calm;
    markup += `<g transform="translate(${points[node]})" color="${colour}">${data.glyph}</g>`;
  }
  if (latest < 0) return [markup + cross(~latest), `Take the ${data.piece} off ${names[~latest]}`];
  return [markup, `Put a ${data.piece} on ${names[latest]}${attacked.has(latest) ? ", under attack" : ""}`];
}

const pieceColour = (piece) => colours.series[piece % colours.series.length];

// Each piece's search spreads over the board, which is then cleared for the next.
function spreadingScene(run, count) {
  const { trail, timesEmptied: piece, latest } = stateAfter(run, count);
  const markup = dots(trail, pieceColour(piece), 0.45 * sizes.pitch, 0.7);
  if (latest < 0) return [markup, "Clear the board for the next piece"];
  return [markup + ring(latest, colours.ink), `The search for piece ${piece + 1} reaches ${names[latest]}`];
}

function routesScene(run, count) {
  const walked = run.routes.map((stops) => stops.slice(0, count + 1));
  const lines = walked.map((stops, piece) => route(stops, pieceColour(piece), data.detours[piece]));
  const ends = walked.flatMap((stops, piece) =>
    [stops[0], stops.at(-1)].map((node) => numberedDisc(node, piece + 1, pieceColour(piece))),
  );
  return [[...lines, ...ends].join(""), `After move ${count}`];
}

// Moment 0 is before the first event, and the moment after the last event shows the result.
function lastMoment(run) {
  return 1 + run.routes.reduce((most, stops) => Math.max(most, stops.length - 1), run.events.length);
}

function sceneAt(run, moment) {
  if (moment === lastMoment(run)) return [run.ending, "The result"];
  if (moment === 0) return ["", run.recorded ? "Before the search" : "Before the first step"];
  if (run.routes.length) return routesScene(run, moment);
  return { tour: tourScene, queens: queensScene, meeting: spreadingScene }[data.kind](run, moment);
}
