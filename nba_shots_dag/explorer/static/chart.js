// Lights up a shot in both the chart and its list, and describes the one under the pointer.

const tip = document.getElementById("tip");
const chart = document.querySelector(".chart");
const list = document.querySelector("#shots tbody");

function light({ type, target }) {
  const link = target.closest("tr")?.querySelector("a") ?? target.closest("a");
  for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
  if (!link || type === "pointerleave") return;
  for (const each of document.querySelectorAll(`[href="${CSS.escape(link.getAttribute("href"))}"]`)) {
    (each.closest("tr") ?? each).classList.add("lit");
  }
}

function showTip({ target, clientX, clientY }) {
  tip.textContent = target.closest("a")?.ariaLabel;
  tip.hidden = !tip.textContent;
  Object.assign(tip.style, { left: `${clientX}px`, top: `${clientY}px` });
}

for (const area of [chart, list]) {
  area.addEventListener("pointerover", light);
  area.addEventListener("pointerleave", light);
}
chart.addEventListener("pointermove", showTip);
chart.addEventListener("pointerleave", showTip);
list.addEventListener("click", ({ target }) => {
  if (!target.closest("a")) target.closest("tr").querySelector("a").click();
});

const similar = document.getElementById("similar-players");
if (similar) similar.innerHTML = await (await fetch(similar.dataset.address)).text();
