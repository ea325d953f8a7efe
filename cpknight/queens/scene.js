// Pieces that are put down and taken off.

function scene(run, count) {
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
