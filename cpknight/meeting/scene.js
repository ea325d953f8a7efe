// The pieces' searches, or else their routes.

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
  const lines = walked.map((stops, piece) => route(stops, pieceColour(piece), run.detours[piece]));
  const ends = walked.flatMap((stops, piece) =>
    [stops[0], stops.at(-1)].map((node) => numberedDisc(node, piece + 1, pieceColour(piece))),
  );
  return [[...lines, ...ends].join(""), `After move ${count}`];
}

const scene = (run, count) => (run.recorded ? spreadingScene : routesScene)(run, count);
