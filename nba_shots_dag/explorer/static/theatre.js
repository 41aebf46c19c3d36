// A page of replays. Its list fills the last stage: a similar play beside a shot, with the two
// releases lined up, or the one stage of a playlist, which plays its clips one after another.

import { load, Stage } from "./stage.js";
import { Transport } from "./transport.js";

const CLIP_BEFORE_S = 6;
const CLIP_AFTER_S = 4;
const NUDGE_S = 0.1;
const byId = (id) => document.getElementById(id);
const isPlaylist = "playlist" in byId("theatre").dataset;
const plays = [...document.querySelectorAll("a.play")];
const current = () => plays.findIndex((link) => link.hasAttribute("aria-current"));
const stages = [...document.querySelectorAll(".stage")].map(
  (panel) => new Stage(panel, (seconds) => transport.stopAt(seconds)),
);
const transport = new Transport(
  (seconds) => stages.forEach((stage) => stage.draw(seconds)),
  () => isPlaylist && stepTo(plays[current() + 1], true),
);

function applyChoices() {
  for (const box of document.querySelectorAll("[data-layer]")) {
    document.body.classList.toggle(`without-${box.dataset.layer}`, !box.checked);
  }
  if (byId("show-attention")?.checked) stages.forEach((stage) => stage.showAttention());
  const scenes = stages.map((stage) => stage.scene).filter(Boolean);
  const isCut = byId("whole-possession")?.checked === false;
  transport.span(
    Math.max(Math.min(0, ...scenes.map(({ start }) => start)), isCut ? -CLIP_BEFORE_S : -Infinity),
    Math.min(Math.max(0, ...scenes.map(({ end }) => end)), isCut ? CLIP_AFTER_S : Infinity),
  );
}

async function fill(stage) {
  const isFilled = await stage.fill(stages[0]);
  if (isFilled) applyChoices();
  return isFilled;
}

/** Scrolls the list alone, as `scrollIntoView` would move the page too. */
function markInList(link) {
  for (const each of plays) each.toggleAttribute("aria-current", each === link);
  const list = byId("plays");
  const lowest = link.offsetTop + link.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), link.offsetTop);
  byId("previous").ariaDisabled = link === plays[0];
  byId("next").ariaDisabled = link === plays.at(-1);
  const next = plays[plays.indexOf(link) + 1]?.nextElementSibling.content.firstElementChild;
  if (next) load(`${next.dataset.address}/replay.json`);
}

async function stepTo(link, byItself = false) {
  if (!link) return;
  const stage = stages.at(-1);
  const goesOn = isPlaylist && (byItself || transport.playing);
  if (isPlaylist) transport.pause();
  markInList(link);
  history.replaceState(null, "", link.href);
  stage.part("caption").replaceWith(link.nextElementSibling.content.cloneNode(true));
  if (!byItself) stage.part("floor-view").scrollIntoView({ block: "nearest" });
  if (!(await fill(stage)) || !isPlaylist) return;
  transport.stopAt(-Infinity);
  if (goesOn) transport.play();
}

const step = (by) => () => stepTo(plays[current() + by]);
const nudge = (by) => () => transport.stopAt(transport.seconds + by);
const KEYS = {
  " ": () => transport.toggle(),
  ",": nudge(-NUDGE_S),
  ".": nudge(NUDGE_S),
  ArrowLeft: plays.length ? step(-1) : nudge(-NUDGE_S),
  ArrowRight: plays.length ? step(1) : nudge(NUDGE_S),
};

stages.forEach(fill);
if (plays.length) markInList(plays[current()]);
for (const link of plays) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    stepTo(link);
  });
}
byId("previous")?.addEventListener("click", step(-1));
byId("next")?.addEventListener("click", step(1));
byId("choices").addEventListener("change", applyChoices);
// A box that was ticked with the pointer gives Space back to the replay.
let isPointedAt = false;
byId("choices").addEventListener("pointerdown", () => (isPointedAt = true));
addEventListener("keydown", (event) => {
  if (isPointedAt && event.key !== "Tab" && event.target.type === "checkbox") event.target.blur();
  isPointedAt = false;
  const isTyping = event.target.closest("form, dialog");
  const isTicking = event.key === " " && document.activeElement.type === "checkbox";
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey || isTyping || isTicking) return;
  event.preventDefault();
  KEYS[event.key]();
});
