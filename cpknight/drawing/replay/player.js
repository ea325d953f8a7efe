
// The controls: which run is shown, at which moment, and whether time is passing.

const byId = (id) => document.getElementById(id);
const [position, speed] = [byId("position"), byId("speed")];
const startButtons = [...document.querySelectorAll('#chooser [role="button"]')];
const SECONDS_TO_FILL_THE_BOARD = 30;

let run;
let moment;
let animation = null;

// Moment 0 is before the first step, and the moment after the last step shows the result.
const lastMoment = (run) => run.steps + 1;

function sceneAt(run, moment) {
  if (moment === lastMoment(run)) return [run.ending, "The result"];
  if (moment === 0) return ["", run.recorded ? "Before the search" : "Before the first step"];
  return scene(run, moment);
}

function show(wanted) {
  const last = lastMoment(run);
  moment = Math.max(0, Math.min(wanted, last));
  const [markup, commentary] = sceneAt(run, moment);
  byId("scene").innerHTML = markup;
  byId("commentary").textContent = commentary;
  byId("counter").textContent = `${moment.toLocaleString("en")} / ${last.toLocaleString("en")}`;
  byId("legend").hidden = moment < last;
  position.value = moment;
  position.setAttribute("aria-valuetext", commentary);
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  byId("play").textContent = "Play";
}

function play() {
  if (moment === lastMoment(run)) show(0);
  byId("play").textContent = "Pause";
  let previous;
  let due = 0;
  animation = requestAnimationFrame(function tick(now) {
    // A hidden tab gets no frames, and should not leap ahead when it comes back.
    due += (Math.min(now - (previous ?? now), 250) / 1000) * speed.value;
    previous = now;
    if (due >= 1) show(moment + Math.floor(due));
    due %= 1;
    if (moment === lastMoment(run)) pause();
    else animation = requestAnimationFrame(tick);
  });
}

function jump(wanted) {
  pause();
  show(wanted);
}

function changeSpeed(notches) {
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + notches, speed.length - 1));
}

function legendEntry([meaning, colour]) {
  const entry = document.createElement("li");
  entry.textContent = meaning;
  entry.style.setProperty("--colour", colour);
  return entry;
}

function choose(number) {
  run = data.runs[number];
  startButtons.forEach((button, other) => button.setAttribute("aria-pressed", other === number));
  byId("headline").textContent = run.headline;
  byId("headline").dataset.status = run.status;
  byId("findings").textContent = run.findings.join("\n");
  byId("capped").hidden = !run.capped;
  byId("capped").textContent =
    `The record is capped at ${run.events.length.toLocaleString("en")} events. ` +
    "The search went on from there, and the replay skips to its result.";
  byId("legend").replaceChildren(...run.legend.map(legendEntry));
  position.max = lastMoment(run);
  jump(Infinity);
}

function chooseAndPlay(number) {
  choose(number);
  if (run.events.length && !matchMedia("(prefers-reduced-motion: reduce)").matches) play();
}

const buttons = {
  first: () => jump(0),
  back: () => jump(moment - 1),
  play: () => (animation === null ? play() : pause()),
  forward: () => jump(moment + 1),
  last: () => jump(Infinity),
};
const keys = {
  Home: buttons.first,
  ArrowLeft: buttons.back,
  " ": buttons.play,
  ArrowRight: buttons.forward,
  End: buttons.last,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
position.addEventListener("input", () => jump(position.valueAsNumber));
startButtons.forEach((button, number) => {
  button.addEventListener("click", () => chooseAndPlay(number));
  button.addEventListener("keydown", (event) => event.key === "Enter" && chooseAndPlay(number));
});
document.addEventListener("keydown", (event) => {
  const isBrowserShortcut = event.ctrlKey || event.metaKey || event.altKey;
  const worksAControl = event.key === " " && event.target.matches("button, select");
  if (isBrowserShortcut || worksAControl || !(event.key in keys)) return;
  event.preventDefault();
  keys[event.key]();
});

choose(0);
const isFastEnough = ({ value }) => value > 1 && points.length / value <= SECONDS_TO_FILL_THE_BOARD;
speed.selectedIndex = [...speed.options].findIndex(isFastEnough);
