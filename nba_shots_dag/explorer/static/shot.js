// Plays a shot and one of its similar plays side by side, in step, with the releases lined up.

import { Scene } from "./scene.js";

const PAUSE_AT_RELEASE_MS = 700;
const byId = (id) => document.getElementById(id);
const slider = byId("time");
const plays = [...byId("plays").querySelectorAll("a")];
const scenes = new Map();
let seconds = 0;
let frameRequest = null;

async function load(address) {
  const response = await fetch(address).catch(() => {
    throw new Error("The explorer has stopped. Start it again with nba-shots explore.");
  });
  const content = await response.json();
  if (!response.ok) throw new Error(content.error);
  return content;
}

function seek(time) {
  seconds = time;
  slider.value = time;
  byId("seconds").value = `${time > 0 ? "+" : ""}${time.toFixed(1)} s`;
  for (const scene of scenes.values()) scene.draw(time);
}

function fitTimeline() {
  const times = [...scenes.values()].flatMap((scene) => scene.times);
  const [start, end] = [Math.min(...times), Math.max(...times)];
  Object.assign(slider, { min: start.toFixed(2), max: end.toFixed(2) });
  byId("release-mark").style.setProperty("--at", -start / (end - start || 1));
  seek(seconds);
}

function pause() {
  cancelAnimationFrame(frameRequest);
  frameRequest = null;
  byId("play").textContent = "Play";
}

/** From the start if it stands at the release or the end, and otherwise from where it stands. */
function play() {
  if (seconds === 0 || seconds >= +slider.max) seek(+slider.min);
  byId("play").textContent = "Pause";
  let last = performance.now();
  frameRequest = requestAnimationFrame(function advance(now) {
    if (now > last) {
      const later = seconds + ((now - last) / 1000) * byId("speed").value;
      const releasing = seconds < 0 && later >= 0;
      last = releasing ? now + PAUSE_AT_RELEASE_MS : now;
      seek(releasing ? 0 : Math.min(later, +slider.max));
    }
    if (seconds >= +slider.max) pause();
    else frameRequest = requestAnimationFrame(advance);
  });
}

/** Fills a stage with the play that its caption names. The replay never waits for the attention. */
async function fill(stage, ownSide) {
  const caption = stage.querySelector(".caption");
  const note = stage.querySelector(".attention");
  const root = stage.querySelector(".scene");
  // The coach may have stepped on before an answer arrives.
  const fail = (error) => caption.isConnected && (note.textContent = error.message);
  const { sound } = caption.dataset;
  note.textContent = sound ? "Working out the attention…" : "";
  try {
    const replay = await load(`${caption.dataset.address}/replay.json`);
    const flip = replay.side * ((await ownSide) ?? replay.side);
    if (!caption.isConnected) return undefined;
    const scene = new Scene(root, replay, flip);
    scenes.set(stage, scene);
    fitTimeline();
    if (!sound) return replay.side;
    load(`${caption.dataset.address}/attention.json`).then((shares) => {
      if (!caption.isConnected) return;
      scene.showAttention(shares);
      const most = shares.slice(0, 3).map((s) => `${s.name} ${Math.round(100 * s.attention)}%`);
      note.textContent = `Most attention: ${most.join(", ")}`;
    }, fail);
    return replay.side;
  } catch (error) {
    if (fail(error)) root.replaceChildren();
    return undefined;
  }
}

const ownSide = fill(byId("own"));
const current = () => plays.findIndex((link) => link.hasAttribute("aria-current"));

function showBeside(link) {
  if (!link) return;
  for (const each of plays) each.toggleAttribute("aria-current", each === link);
  const caption = link.nextElementSibling.content.cloneNode(true);
  byId("beside").querySelector(".caption").replaceWith(caption);
  byId("previous").disabled = link === plays[0];
  byId("next").disabled = link === plays.at(-1);
  fill(byId("beside"), ownSide);
}

function stepTo(link) {
  if (!link) return;
  showBeside(link);
  link.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", link.href);
}

const previous = () => stepTo(plays[current() - 1]);
const next = () => stepTo(plays[current() + 1]);
const toggle = () => (frameRequest === null ? play() : pause());
const stopAt = (time) => (pause(), seek(time));

showBeside(plays[current()]);
for (const link of plays) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    stepTo(link);
  });
}
byId("previous")?.addEventListener("click", previous);
byId("next")?.addEventListener("click", next);
byId("play").addEventListener("click", toggle);
byId("to-release").addEventListener("click", () => stopAt(0));
slider.addEventListener("input", () => stopAt(+slider.value));
byId("filters").addEventListener("change", (event) => event.currentTarget.requestSubmit());
for (const layer of ["attention", "paths"]) {
  byId(`show-${layer}`).addEventListener("change", ({ target }) => {
    document.body.classList.toggle(`without-${layer}`, !target.checked);
  });
}
addEventListener("keydown", (event) => {
  const action = { ArrowLeft: previous, ArrowRight: next, " ": toggle }[event.key];
  const ownsKey = event.key === " " ? "input, select, button" : "input, select";
  if (!action || event.altKey || event.metaKey || event.target.matches(ownsKey)) return;
  event.preventDefault();
  action();
});
