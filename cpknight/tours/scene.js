// A walk that grows and retreats.

function scene(run, count) {
  const { trail, latest, next } = stateAfter(run, count);
  const shadeOf = (step) => data.shades[Math.floor((step * data.shades.length) / points.length)];
  const stretch = Math.ceil(points.length / data.shades.length);
  let markup = "";
  for (let step = 0; step < trail.length; step += stretch) {
    markup += route(trail.slice(step, step + stretch + 1), shadeOf(step), data.detours);
  }
  if (sizes.legible) markup += trail.map((node, step) => numberedDisc(node, step + 1, shadeOf(step))).join("");
  if (trail.length) markup += ring(trail.at(-1), next < 0 ? colours.alarm : colours.ink);
  if (latest < 0) return [markup + cross(~latest), `Retreat from ${names[~latest]}`];
  return [markup, `Step ${trail.length}: ${names[latest]}${next < 0 ? ", a dead end" : ""}`];
}
