// The clock that all replays of a page share, and the bar that drives it.

const HOLD_AT_KEY_MOMENT_MS = 700;
const SPEEDS = new Map([[1, "1×"], [0.5, "½×"], [0.25, "¼×"]]);
const byId = (id) => document.getElementById(id);

export class Transport {
  seconds = 0;
  #start = 0;
  #end = 0;
  #speed = 1;
  #frameRequest = null;
  // A page opens on the key moment as a still, so the first play is from the start.
  #untouched = true;

  /** `draw` gets the seconds from the key moment, and `ended` is told when play runs out. */
  constructor(draw, ended) {
    Object.assign(this, { draw, ended });
    byId("play").addEventListener("click", () => this.toggle());
    byId("to-start").addEventListener("click", () => this.stopAt(this.#start));
    byId("to-key").addEventListener("click", () => this.stopAt(0));
    byId("time").addEventListener("input", ({ target }) => this.stopAt(+target.value));
    byId("speed").addEventListener("click", ({ target }) => {
      this.#speed = SPEEDS.has(this.#speed / 2) ? this.#speed / 2 : 1;
      target.textContent = SPEEDS.get(this.#speed);
    });
    addEventListener("resize", () => this.seek(this.seconds));
  }

  get playing() {
    return this.#frameRequest !== null;
  }

  span(start, end) {
    [this.#start, this.#end] = [start, end];
    Object.assign(byId("time"), { min: start.toFixed(2), max: end.toFixed(2) });
    byId("key-mark").style.setProperty("--at", -start / (end - start || 1));
    this.seek(this.seconds);
  }

  seek(seconds) {
    this.seconds = Math.min(Math.max(seconds, this.#start), this.#end);
    byId("time").value = this.seconds;
    byId("seconds").value = `${this.seconds > 0 ? "+" : ""}${this.seconds.toFixed(1)} s`;
    this.draw(this.seconds);
  }

  stopAt(seconds) {
    this.#untouched = false;
    this.pause();
    this.seek(seconds);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  pause() {
    cancelAnimationFrame(this.#frameRequest);
    this.#frameRequest = null;
    byId("play").textContent = "Play";
  }

  play() {
    this.pause();
    if (this.#untouched || this.seconds >= this.#end) this.seek(this.#start);
    this.#untouched = false;
    byId("play").textContent = "Pause";
    let last = performance.now();
    const advance = (now) => {
      if (now > last) {
        // A tab in the background gets no frames, and should not skip what it missed.
        const later = this.seconds + Math.min((now - last) / 1000, 0.25) * this.#speed;
        const reachesKey = this.seconds < 0 && later >= 0;
        last = reachesKey ? now + HOLD_AT_KEY_MOMENT_MS : now;
        this.seek(reachesKey ? 0 : later);
      }
      if (this.seconds < this.#end || now < last) {
        this.#frameRequest = requestAnimationFrame(advance);
      } else {
        this.pause();
        this.ended();
      }
    };
    this.#frameRequest = requestAnimationFrame(advance);
  }
}
