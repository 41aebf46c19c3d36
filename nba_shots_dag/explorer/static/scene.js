// One play on one court, drawn at any time from its key moment. Lengths are in feet.

const TRAIL_S = 2;
const PASS_STAYS_S = 1.5;
const SCREEN_SHOWS_S = 0.8;
const PLAYER_RADIUS_FT = 1.05;
const MARGIN_FT = 2.5;
const SMALLEST_NAME_PX = 10;
// The view holds the whole court while the ball is in the back court, and then closes in.
const ZOOM_S = 1.2;

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function add(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return parent.appendChild(set(element, attributes));
}

const line = (points) => points.map(([x, y]) => `${x},${y}`).join(" ");
const show = (element, shown) => element.toggleAttribute("hidden", !shown);

function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** Whether a name above this spot would sooner lie on another player than one below it. */
function isCrowdedAbove(spot, players) {
  const others = players.filter((other) => other && other !== spot);
  const room = (dy) =>
    Math.min(...others.map(([x, y]) => Math.hypot((x - spot[0]) / 2, y - spot[1] - dy)));
  return room(-2) < Math.min(room(2), 3.5);
}

export class Scene {
  /** Draws `replay` into the element `floor`, mirrored if `flip` is -1. */
  constructor(floor, replay, flip) {
    Object.assign(this, { floor, replay, flip, times: replay.times_s });
    const { court, gaps, players } = replay;
    this.start = Math.min(this.times[0], ...gaps.map((gap) => gap.from_s));
    this.end = Math.max(this.times.at(-1), ...gaps.map((gap) => gap.to_s));
    this.svg = floor.querySelector("svg");
    const root = floor.querySelector(".scene");
    root.replaceChildren();
    const halves = [{}, { transform: `rotate(180 ${court.mid_court_x_ft} 0)` }];
    for (const part of ["floor", "paint", "lines"]) {
      for (const half of halves) add(root, "path", { class: part, d: court[part], ...half });
    }
    const [halos, lines, bodies, labels] = Array.from({ length: 4 }, () => add(root, "g"));
    const ball = { name: "Ball", short_name: "", role: "ball", path: replay.ball, man: [] };
    this.movers = [...players, ball].map((mover) => {
      const { role } = mover;
      const group = add(bodies, "g", { class: role });
      add(group, "title").textContent = mover.name;
      const label = add(labels, "text", { class: role });
      label.textContent = mover.short_name;
      return {
        ...mover,
        path: mover.path.map((spot) => spot && [spot[0], flip * spot[1], spot[2] ?? 0]),
        estimated: new Set(mover.estimated),
        group,
        label,
        body: add(group, "circle", { class: "body" }),
        halo: add(halos, "circle", { class: `${role} halo`, r: 0 }),
        trail: add(lines, "polyline", { class: `${role} trail` }),
        matchup: add(lines, "polyline", { class: "matchup" }),
      };
    });
    // Whoever the play is about stays on top of a crowd, under the ball.
    bodies.append(this.movers[0].group, this.movers.at(-1).group);
    this.handler = add(bodies, "circle", { class: "handler" });
    const marks = { pass: [lines, "polyline", "pass"], ball_screen: [bodies, "rect", "screen"] };
    this.marks = replay.story
      .filter((step) => step.kind in marks)
      .map((step) => {
        const [layer, tag, name] = marks[step.kind];
        return { ...step, element: add(layer, tag, { class: name }) };
      });
    this.backCourtTimes = this.times.filter((_, at) => replay.ball[at]?.[0] > court.mid_court_x_ft);
    this.bounds = this.#bounds();
  }

  /** The court, and as much around it as shows whoever throws the ball in. */
  #bounds() {
    const { court, handler } = this.replay;
    const spots = handler.map((place, frame) => this.movers[place]?.path[frame]).filter(Boolean);
    const [xs, ys] = [spots.map(([x]) => x), spots.map(([, y]) => Math.abs(y))];
    const baseline = court.view[0];
    return {
      left: Math.min(baseline, ...xs) - MARGIN_FT,
      middle: court.mid_court_x_ft + MARGIN_FT,
      right: Math.max(2 * court.mid_court_x_ft - baseline, ...xs) + MARGIN_FT,
      side: Math.max(court.sideline_y_ft, ...ys) + MARGIN_FT,
    };
  }

  /** A halo's area, outside the player's own dot, is his share of the attention. */
  showAttention(shares) {
    for (const { player_id, attention } of shares.filter((share) => share.player_id !== 0)) {
      const mover = this.movers.find(({ id }) => (id ?? null) === player_id);
      mover?.halo.setAttribute("r", Math.sqrt(PLAYER_RADIUS_FT ** 2 + 36 * attention));
    }
  }

  #gapAt(seconds) {
    return this.replay.gaps.find(({ from_s, to_s }) => {
      const [opens, closes] = [from_s < this.times[0], to_s > this.times.at(-1)];
      return (opens || from_s < seconds) && (closes || seconds < to_s);
    });
  }

  #frameAt(seconds) {
    return Math.max(0, this.times.findLastIndex((time) => time <= seconds));
  }

  /** Where a mover is, or null if he is not seen. Nobody glides across a gap. */
  #spot({ path }, seconds) {
    const frame = this.#frameAt(seconds);
    const [here, next] = [path[frame], path[frame + 1]];
    if (!here || !next || this.#gapAt(seconds)) return here;
    const [from, to] = this.times.slice(frame);
    const part = Math.max(0, (seconds - from) / (to - from));
    return here.map((feet, axis) => feet + part * (next[axis] - feet));
  }

  /** Sets the view, and gives the size of a name that can be read in it. */
  #aim(seconds) {
    const { left, middle, right, side } = this.bounds;
    const apart = Math.min(...this.backCourtTimes.map((time) => Math.abs(time - seconds)));
    const wide = this.replay.whole_court ? 1 : Math.max(0, 1 - apart / ZOOM_S);
    const needed = middle - left + (right - middle) * wide * wide * (3 - 2 * wide);
    const fitting = (2 * side * this.svg.clientWidth) / this.svg.clientHeight;
    const width = Math.max(needed, Math.min(fitting, right - left));
    set(this.svg, { viewBox: [left, -side, width, 2 * side].join(" ") });
    const feetPerPixel = Math.max(width / this.svg.clientWidth, (2 * side) / this.svg.clientHeight);
    return Math.max(1.3, SMALLEST_NAME_PX * feetPerPixel);
  }

  draw(seconds) {
    const { times, movers, replay } = this;
    const nameSize = this.#aim(Math.min(Math.max(seconds, times[0]), times.at(-1)));
    const radius = Math.max(PLAYER_RADIUS_FT, 0.55 * nameSize);
    this.svg.style.fontSize = `${nameSize}px`;
    const frame = this.#frameAt(seconds);
    const resumed = replay.gaps.findLast((gap) => gap.to_s <= times[frame])?.to_s ?? -Infinity;
    const first = times.findIndex((time) => time >= Math.max(resumed, times[frame] - TRAIL_S));
    const spots = movers.map((mover) => this.#spot(mover, seconds));
    for (const [place, mover] of movers.entries()) {
      const { group, halo, label, trail, matchup } = mover;
      const [spot, man] = [spots[place], spots[mover.man[frame]]];
      for (const each of [group, halo, label, trail]) show(each, spot);
      show(matchup, spot && man);
      if (!spot) continue;
      const [x, y, z] = spot;
      group.classList.toggle("estimated", mover.estimated.has(frame));
      for (const each of [halo, group, label]) set(each, { transform: `translate(${x} ${y})` });
      const below = isCrowdedAbove(spot, spots.slice(0, -1));
      set(label, { y: below ? radius + nameSize + 0.2 : -radius - 0.7 });
      set(mover.body, { r: mover.role === "ball" ? 0.45 * radius + Math.max(z, 0) / 30 : radius });
      set(trail, { points: line([...mover.path.slice(first, frame + 1).filter(Boolean), spot]) });
      if (man) set(matchup, { points: line([spot, man]) });
    }
    const held = spots[replay.handler[frame]];
    show(this.handler, held);
    if (held) set(this.handler, { cx: held[0], cy: held[1], r: radius + 0.4 });
    for (const mark of this.marks) this.#drawMark(mark, seconds, spots, radius + 0.45);

    const notes = [clock(replay.game_clock[frame]), this.flip < 0 && "mirrored"];
    if (!spots.at(-1)) notes.push("ball not tracked");
    if (movers.some((mover) => mover.estimated.has(frame))) notes.push("faint players are estimated");
    this.floor.querySelector(".status").textContent = notes.filter(Boolean).join(" · ");
    const isOutside = seconds < this.start - 0.01 || seconds > this.end + 0.01;
    const outside = seconds < 0 ? "Not begun yet" : "Over";
    this.floor.querySelector(".gap").textContent =
      this.#gapAt(seconds)?.words ?? (isOutside ? outside : "");
  }

  #drawMark({ kind, from_s, to_s, player, partner, element }, seconds, spots, half) {
    if (kind === "pass") {
      const thrown = this.#spot(this.movers[partner], from_s);
      const reached = seconds < to_s ? spots.at(-1) : this.#spot(this.movers[player], to_s);
      const shown = thrown && reached && from_s < seconds && seconds < to_s + PASS_STAYS_S;
      show(element, shown);
      if (shown) set(element, { points: line([thrown, reached]) });
    } else {
      const spot = Math.abs(seconds - from_s) < SCREEN_SHOWS_S && spots[partner];
      show(element, spot);
      if (spot) set(element, { x: spot[0] - half, y: spot[1] - half, width: 2 * half, height: 2 * half });
    }
  }
}
