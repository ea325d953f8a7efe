
// A walk that grows and retreats.

const shadeOf = (step) => data.shades[Math.floor((step * data.shades.length) / points.length)];

function stepNumbers(trail) {
  const isLegible = legibleNodes();
  return trail.map((node, step) => (isLegible(node) ? numberedDisc(node, step + 1, shadeOf(step)) : "")).join("");
}

closeUp = (run) => (sizes.legible ? "" : stepNumbers(run.order ?? run.events));

function walk(trail) {
  const stretch = Math.ceil(points.length / data.shades.length);
  let lines = "";
  for (let step = 0; step < trail.length; step += stretch) {
    lines += route(trail.slice(step, step + stretch + 1), shadeOf(step), data.detours);
  }
  return lines + stepNumbers(trail);
}

function scene(run, count) {
  const { trail, latest, next } = stateAfter(run, count);
  if (count > run.events.length) {
    const lastMove = route(run.closing, shadeOf(trail.length - 1), data.detours);
    return [lastMove + walk(trail) + ring(trail[0], colours.ink), `Back to ${names[trail[0]]}, which closes the tour`];
  }
  const isDeadEnd = latest >= 0 && (next < 0 || (run.stuck && count === run.events.length));
  const leap = latest >= 0 ? bridge(trail.slice(-2), data.detours) : "";
  const markup = leap + walk(trail) + (trail.length ? ring(trail.at(-1), isDeadEnd ? colours.alarm : colours.ink) : "");
  if (latest >= 0) return [markup, `Step ${trail.length}: ${names[latest]}${isDeadEnd ? ", a dead end" : ""}`];
  return [markup + cross(~latest), run.restarts ? "Clear the board, to start again" : `Retreat from ${names[~latest]}`];
}
