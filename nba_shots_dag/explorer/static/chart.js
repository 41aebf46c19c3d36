// Filters a shot chart and its list together, and lights up a shot in both.

const filters = document.getElementById("filters");
const tip = document.getElementById("tip");
const chart = document.querySelector(".chart");
const list = document.querySelector("#shots tbody");
const byShot = (elements) => new Map([...elements].map((each) => [each.dataset.shot, each]));
const rows = byShot(list.rows);
const dots = byShot(chart.querySelectorAll("a"));
// Laying out a season's rows at once takes seconds, so the list grows as it is scrolled.
const ROWS_AT_A_TIME = 250;
let unlisted = [];

function listMore() {
  for (const row of unlisted.splice(0, ROWS_AT_A_TIME)) row.hidden = false;
}

function mean(values) {
  if (!values.length) return "–";
  return (values.reduce((sum, value) => sum + value) / values.length).toFixed(2);
}

function applyFilters() {
  const wanted = [...new FormData(filters)].filter(([, value]) => value);
  const shown = [];
  unlisted = [];
  for (const [shot, row] of rows) {
    const passes = wanted.every(([name, value]) => row.dataset[name] === value);
    row.hidden = true;
    dots.get(shot)?.toggleAttribute("hidden", !passes);
    if (passes) unlisted.push(row);
    if (passes && row.dataset.scored) shown.push(row.dataset);
  }
  listMore();
  const rated = shown.filter((shot) => shot.expected);
  document.getElementById("shown").textContent = shown.length.toLocaleString("en");
  document.getElementById("expected").textContent = mean(rated.map((shot) => +shot.expected));
  document.getElementById("actual").textContent = mean(shown.map((shot) => +shot.scored));
}

function light(event) {
  const shot = event.target.closest("[data-shot]")?.dataset.shot;
  for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
  if (event.type !== "pointerleave") {
    for (const each of [rows.get(shot), dots.get(shot)]) each?.classList.add("lit");
  }
}

function showTip(event) {
  const row = rows.get(event.target.closest("a")?.dataset.shot);
  tip.hidden = !row;
  if (!row) return;
  const [when, who, kind, result, expected] = [...row.cells].map((cell) => cell.textContent);
  const rating = row.dataset.expected ? `${expected} expected points` : expected;
  tip.textContent = `${who} · ${when}\n${result} · ${kind}\n${rating}`;
  tip.style.left = `${event.clientX}px`;
  tip.style.top = `${event.clientY}px`;
}

for (const area of [chart, list]) {
  area.addEventListener("pointerover", light);
  area.addEventListener("pointerleave", light);
}
chart.addEventListener("pointermove", showTip);
chart.addEventListener("pointerleave", showTip);
list.addEventListener("click", (event) => {
  if (!event.target.closest("a")) event.target.closest("tr").querySelector("a").click();
});
list.closest(".scroll").addEventListener("scroll", ({ target }) => {
  if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) listMore();
});
filters.addEventListener("change", applyFilters);
// Going back restores the choices after this script has run.
addEventListener("pageshow", applyFilters);
