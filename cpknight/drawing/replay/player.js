
// The controls: which run is shown, at which moment, and whether time is passing.

const byId = (id) => document.getElementById(id);
const [position, speed] = [byId("position"), byId("speed")];
const startButtons = [...document.querySelectorAll('#chooser [role="button"]')];
const SECONDS_FOR_A_RUN = 30;
const LETTERS_READ_A_SECOND = 25;

let run;
let moment;
let animation = null;
let hasChosenSpeed = false;

// Moment 0 is before the first step. After the last come the steps of the argument, or else the result.
const lastMoment = () => run.steps + Math.max(1, run.argument.length);
const argumentStep = () => run.argument[moment - run.steps - 1];

function currentScene() {
  if (argumentStep()) return argumentStep().toReversed();
  if (moment > run.steps) return [run.ending + closeUp(run), "The result"];
  if (moment > 0) return scene(run, moment);
  return ["", run.recorded ? "Before the search" : "Before the first step"];
}

function show(wanted) {
  moment = clamp(wanted, 0, lastMoment());
  const event = moment <= run.steps ? run.events[moment - 1] : undefined;
  if (event !== undefined) follow(event < 0 ? ~event : event);
  paint();
}

function paint() {
  const [markup, commentary] = currentScene();
  byId("scene").innerHTML = markup;
  keepSizes();
  byId("commentary").textContent = commentary;
  byId("counter").textContent = `${moment.toLocaleString("en")} / ${lastMoment().toLocaleString("en")}`;
  byId("argument").querySelectorAll("button").forEach((button, step) => {
    button.setAttribute("aria-current", moment === run.steps + step + 1);
  });
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", moment === 0);
  for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", moment === lastMoment());
  position.value = moment;
  position.setAttribute("aria-valuetext", commentary);
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  byId("play").textContent = "Play";
}

// An argument goes at the pace of reading, however fast the search before it went.
function momentsPerSecond() {
  return argumentStep() ? 1 / (1 + argumentStep()[0].length / LETTERS_READ_A_SECOND) : Number(speed.value);
}

function play() {
  if (moment === lastMoment()) show(0);
  byId("play").textContent = "Pause";
  let previous;
  let due = 0;
  animation = requestAnimationFrame(function tick(now) {
    // A hidden tab gets no frames, and should not leap ahead when it comes back.
    due += (Math.min(now - (previous ?? now), 250) / 1000) * momentsPerSecond();
    previous = now;
    if (due >= 1) {
      show(Math.min(moment + Math.floor(due), Math.max(moment, run.steps) + 1));
      due = argumentStep() ? 0 : due % 1;
    }
    if (moment === lastMoment()) pause();
    else animation = requestAnimationFrame(tick);
  });
}

function jump(wanted) {
  pause();
  show(wanted);
}

function changeSpeed(notches) {
  speed.selectedIndex = clamp(speed.selectedIndex + notches, 0, speed.length - 1);
  hasChosenSpeed = true;
}

function stopEntry(name) {
  const entry = document.createElement("li");
  entry.appendChild(document.createElement("bdi")).textContent = name;
  return entry;
}

function legendEntry([meaning, colour]) {
  const entry = document.createElement("li");
  entry.textContent = meaning;
  entry.style.setProperty("--colour", colour);
  return entry;
}

function argumentEntry([sentence], step) {
  const entry = document.createElement("li");
  const button = entry.appendChild(document.createElement("button"));
  button.textContent = sentence;
  button.addEventListener("click", () => {
    jump(run.steps + step + 1);
    bringPlayerIntoView();
  });
  return entry;
}

function choose(number) {
  run = data.runs[number];
  startButtons.forEach((button, other) => button.setAttribute("aria-pressed", other === number));
  byId("headline").textContent = run.headline;
  document.querySelector("h1").hidden = run.headline.includes(document.title);
  byId("headline").dataset.status = run.status;
  byId("findings").textContent = run.findings.join("\n");
  byId("capped").hidden = !run.capped;
  byId("capped").textContent =
    `The record is capped at ${run.events.length.toLocaleString("en")} events. ` +
    "The search went on from there, and the replay skips to its result.";
  byId("argument").replaceChildren(...run.argument.map(argumentEntry));
  byId("stops").replaceChildren(...run.stops.map(stopEntry));
  byId("legend").replaceChildren(...run.legend.map(legendEntry));
  const isFastEnough = ({ value }) => value > 1 && run.steps / value <= SECONDS_FOR_A_RUN;
  const suitable = [...speed.options].find(isFastEnough) ?? speed.options[speed.length - 1];
  if (!hasChosenSpeed) speed.value = suitable.value;
  position.max = lastMoment();
  jump(Infinity);
}

function bringPlayerIntoView() {
  const isOut = (id) => {
    const { top, bottom } = byId(id).getBoundingClientRect();
    return top < 0 || bottom > innerHeight;
  };
  if (["stage", "controls"].some(isOut)) byId("headline").scrollIntoView();
}

// Each start that is chosen is a place in the browser's history, so that its Back goes to the one before.
function goTo(number) {
  if (data.runs[number] !== run) history.pushState(number, "");
  choose(number);
}

function chooseAndPlay(number) {
  goTo(number);
  bringPlayerIntoView();
  if (lastMoment() > 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches) play();
}

// The run to open on: the shortest search, and one that finds a solution if any does.
function shortestRun() {
  const fails = ({ status }) => !["feasible", "optimal"].includes(status);
  return data.runs.indexOf(data.runs.toSorted((one, other) => fails(one) - fails(other) || one.steps - other.steps)[0]);
}

const buttons = {
  first: () => jump(0),
  back: () => jump(moment - 1),
  play: () => (animation === null ? play() : pause()),
  forward: () => jump(moment + 1),
  last: () => jump(Infinity),
  "zoom-in": () => zoomBy(2),
  "zoom-out": () => zoomBy(1 / 2),
  fit: () => zoomBy(0),
};

// Space plays whichever control has the focus; Enter works that control. On a start square, it plays that square.
function onSpace(event) {
  const number = startButtons.indexOf(event.target);
  if (number >= 0 && data.runs[number] !== run) goTo(number);
  if (number >= 0) bringPlayerIntoView();
  buttons.play();
}

const PAN_PIXELS = 80;
const keys = {
  " ": onSpace,
  Home: buttons.first,
  End: buttons.last,
  ArrowLeft: buttons.back,
  ArrowRight: buttons.forward,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  i: buttons["zoom-in"],
  o: buttons["zoom-out"],
  0: buttons.fit,
};
const keysWithShift = {
  ArrowLeft: () => panBy(-PAN_PIXELS, 0),
  ArrowRight: () => panBy(PAN_PIXELS, 0),
  ArrowUp: () => panBy(0, -PAN_PIXELS),
  ArrowDown: () => panBy(0, PAN_PIXELS),
  I: keys.i,
  O: keys.o,
};

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
speed.addEventListener("change", () => (hasChosenSpeed = true));
position.addEventListener("input", () => jump(position.valueAsNumber));
startButtons.forEach((button, number) => {
  button.addEventListener("click", () => chooseAndPlay(number));
  button.addEventListener("keydown", (event) => event.key === "Enter" && chooseAndPlay(number));
});
document.addEventListener("keydown", (event) => {
  const action = (event.shiftKey && keysWithShift[event.key]) || keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});
// Firefox clicks a focused button when Space comes up, whatever became of its going down.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
// A large board shows its numbers only from close up.
picture.addEventListener("look", () => (sizes.legible ? keepSizes() : paint()));

const chooseFromHistory = () => choose(data.runs[history.state] ? history.state : shortestRun());
addEventListener("popstate", chooseFromHistory);
chooseFromHistory();
