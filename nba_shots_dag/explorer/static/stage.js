// One panel of a page: a play's caption, its court, and its story as buttons.

import { Scene } from "./scene.js";

const STOPPED = "The explorer has stopped. Start it again with nba-shots explore.";
const loading = new Map();

/** The JSON at an address. It is asked for once, unless that fails. */
export function load(address) {
  const ask = async () => {
    const response = await fetch(address).catch(() => Promise.reject(new Error(STOPPED)));
    const content = await response.json();
    if (!response.ok) throw new Error(content.error);
    return content;
  };
  if (!loading.has(address)) {
    loading.set(address, ask());
    loading.get(address).catch(() => loading.delete(address));
  }
  return loading.get(address);
}

export class Stage {
  scene = null;

  /** `jump` gets the time of a step of the story that was clicked. */
  constructor(panel, jump) {
    Object.assign(this, { panel, jump });
    this.part = (name) => panel.querySelector(`.${name}`);
  }

  /**
   * Loads the play that the caption names, on the same side of the floor as `other`'s.
   * False if the coach has stepped on meanwhile.
   */
  async fill(other) {
    const caption = this.part("caption");
    const replayOf = ({ dataset }) => load(`${dataset.address}/replay.json`);
    const [own, others] = await Promise.allSettled([caption, other.part("caption")].map(replayOf));
    if (!caption.isConnected) return false;
    const replay = own.value;
    const flip = replay && others.value ? replay.side * others.value.side : 1;
    this.scene = replay ? new Scene(this.part("floor-view"), replay, flip) : null;
    if (!replay) {
      for (const name of ["scene", "status"]) this.part(name).replaceChildren();
      this.part("gap").textContent = own.reason.message;
    }
    this.part("story").replaceChildren(...(replay?.story ?? []).map((step) => this.#button(step)));
    this.part("attention").textContent = "";
    return true;
  }

  #button({ from_s, kind, words }) {
    const button = Object.assign(document.createElement("button"), { textContent: words });
    Object.assign(button.dataset, { kind, seconds: from_s });
    button.addEventListener("click", () => this.jump(from_s));
    return button;
  }

  draw(seconds) {
    this.scene?.draw(seconds);
    const story = this.part("story");
    const latest = [...story.children].findLast((step) => step.dataset.seconds <= seconds + 1e-6);
    if (latest?.hasAttribute("aria-current")) return;
    for (const step of story.children) step.toggleAttribute("aria-current", step === latest);
    story.scrollTop = latest ? latest.offsetTop + latest.offsetHeight - story.clientHeight : 0;
  }

  /** Only a shot that the model rates has attention. */
  async showAttention() {
    const [{ scene }, { dataset }, note] = [this, this.part("caption"), this.part("attention")];
    if (!scene || !dataset.rated) return;
    note.textContent = "Working out the attention…";
    const words = await load(`${dataset.address}/attention.json`).then(
      (shares) => {
        scene.showAttention(shares);
        const most = shares.slice(0, 3).map((s) => `${s.name} ${Math.round(100 * s.attention)}%`);
        return `The model looks most at ${most.join(", ")}`;
      },
      (error) => error.message,
    );
    if (scene === this.scene) note.textContent = words;
  }
}
