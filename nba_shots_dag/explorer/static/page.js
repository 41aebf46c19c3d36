// What every page does: the form of filters, and staying in place when the same page is narrowed.

const PLACE = "place";

for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => document.getElementById(button.dataset.opens).showModal());
}

function keepPlace() {
  sessionStorage.setItem(PLACE, JSON.stringify([location.pathname, scrollY]));
}

document.getElementById("filters")?.addEventListener("formdata", ({ formData }) => {
  for (const name of new Set(formData.keys())) {
    const values = formData.getAll(name).filter(Boolean);
    formData.delete(name);
    for (const value of values) formData.append(name, value);
  }
  keepPlace();
});
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.pathname === location.pathname) keepPlace();
});
// Going back restores a form as it was left, which is not what the page then shows.
addEventListener("pageshow", () => {
  for (const form of document.forms) form.reset();
  document.querySelector("dialog[open]")?.close();
});

const [path, top] = JSON.parse(sessionStorage.getItem(PLACE)) ?? [];
sessionStorage.removeItem(PLACE);
if (path === location.pathname && !location.hash) scrollTo({ top });
