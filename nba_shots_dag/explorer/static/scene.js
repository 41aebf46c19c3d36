// One play on one court, drawn at any time from the release.

const TRAIL_S = 2.5;
const PLAYER_RADIUS_FT = 1.05;

function add(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** Whether a name above this spot would sooner lie on another player than one below it. */
function isCrowdedAbove(spot, players) {
  const room = (dy) =>
    Math.min(
      ...players
        .filter((other) => other !== spot)
        .map(([x, y]) => Math.hypot((x - spot[0]) / 2, y - spot[1] - dy)),
    );
  return room(-2) < Math.min(room(2), 3.5);
}

export class Scene {
  /** Draws `replay` into the SVG group `root`, mirrored if `flip` is -1. */
  constructor(root, replay, flip) {
    this.root = root;
    this.times = replay.times_s;
    this.gameClock = replay.game_clock;
    root.replaceChildren();
    const { court } = replay;
    for (const part of ["floor", "paint", "lines"]) add(root, "path", { class: part, d: court[part] });
    const [halos, trails, bodies, labels] = Array.from({ length: 4 }, () => add(root, "g"));
    const ball = { id: null, name: "", role: "ball", path: replay.ball };
    this.movers = [...replay.players.toReversed(), ball].map((mover) => {
      const path = mover.path.map(([x, y, z]) => [x, flip * y, z ?? 0]);
      const group = add(bodies, "g", { class: mover.role });
      add(group, "title").textContent = mover.name || "Ball";
      const halo = add(halos, "circle", { class: `${mover.role} halo`, r: 0 });
      const body = add(group, "circle", { class: "body", r: PLAYER_RADIUS_FT });
      const label = add(labels, "text", { class: mover.role });
      label.textContent = mover.name.replace(/^\S+\s+/, "");
      const trail = add(trails, "polyline", { class: `${mover.role} trail` });
      return { ...mover, path, group, halo, body, label, trail };
    });
    const [x, y] = this.movers.at(-2).path[this.times.indexOf(0)];
    add(trails, "circle", { class: "release", cx: x, cy: y, r: 1.9 });
    // A heave needs more of the floor than a half-court play does.
    const [left, top, width, height] = court.view;
    const view = [left, top, Math.max(width, x + 7 - left), height];
    root.ownerSVGElement.setAttribute("viewBox", view.join(" "));
    const corner = (cornerY) =>
      add(root, "text", { class: "status", x: court.mid_court_x_ft - 1, y: cornerY });
    this.status = corner(2.4 - court.sideline_y_ft);
    if (flip < 0) corner(court.sideline_y_ft - 1.2).textContent = "Mirrored";
  }

  /** A halo's area, outside the player's own dot, is his share of the attention. */
  showAttention(shares) {
    for (const { player_id, attention } of shares.filter((share) => share.player_id !== 0)) {
      const mover = this.movers.find(({ id }) => id === player_id);
      mover?.halo.setAttribute("r", Math.sqrt(PLAYER_RADIUS_FT ** 2 + 36 * attention));
    }
  }

  draw(seconds) {
    const { times } = this;
    const frame = Math.max(0, times.findLastIndex((time) => time <= seconds));
    const next = Math.min(frame + 1, times.length - 1);
    const part = Math.max(0, next > frame ? (seconds - times[frame]) / (times[next] - times[frame]) : 0);
    const first = times.findIndex((time) => time >= times[frame] - TRAIL_S);
    const spots = this.movers.map(({ path }) =>
      path[frame].map((from, axis) => from + part * (path[next][axis] - from)),
    );
    for (const [index, { role, path, group, halo, body, label, trail }] of this.movers.entries()) {
      const [x, y, z] = spots[index];
      label.setAttribute("y", isCrowdedAbove(spots[index], spots.slice(0, -1)) ? 2.4 : -1.5);
      const place = `translate(${x} ${y})`;
      for (const each of [halo, group, label]) each.setAttribute("transform", place);
      if (role === "ball") body.setAttribute("r", 0.45 + Math.max(z, 0) / 30);
      const behind = [...path.slice(first, frame + 1), [x, y]];
      trail.setAttribute("points", behind.map(([px, py]) => `${px},${py}`).join(" "));
    }
    this.root.classList.toggle("released", seconds >= 0);
    const time = clock(this.gameClock[frame]);
    this.status.textContent = Math.abs(seconds) < 0.06 ? `Release · ${time}` : time;
  }
}
