// Turns the browser's first two gamepads into the two players' buttons.

import { hintAt } from "./hints.js";

// Browsers send no event for a button, so pads must be polled.
const POLL_MS = 8;
// The gap between the two keeps a stick that is held near the edge from chattering.
const ENGAGE = 0.5;
const DISENGAGE = 0.35;
const STICK = { left: [0, -1], right: [0, 1], up: [1, -1], down: [1, 1] };
const ANY_PAD = { start: [0], back: [1] };
// Other buttons have a known place only on a pad that the browser recognises.
const STANDARD_PAD = { start: [0, 9], back: [1], up: [12], down: [13], left: [14], right: [15] };

export class Gamepads {
  #act;
  #timer;
  // A seat stays with its pad, so that losing the first does not make the second player 1.
  #seats = [1, 2].map((player) => ({ player, index: null, held: new Set() }));

  constructor(act) {
    this.#act = act;
    addEventListener("gamepadconnected", () => this.#poll());
    addEventListener("gamepaddisconnected", () => this.#poll());
    document.addEventListener("visibilitychange", () => this.#poll());
    this.#poll();
  }

  #poll() {
    const pads = [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad?.connected);
    const isSeated = (pad) => this.#seats.some(({ index }) => index === pad.index);
    for (const seat of this.#seats) {
      const pad = pads.find(({ index }) => index === seat.index) ?? pads.find((other) => !isSeated(other));
      seat.index = pad?.index ?? null;
      // A hidden page is told of no change, so whatever was down would stay down.
      this.#hold(seat, pad && !document.hidden ? pushed(pad, seat.held) : new Set());
    }
    const note = document.getElementById("second-pad");
    const words = this.#seats[1].index === null ? "press a second pad" : "has the second pad";
    if (note.textContent !== words) note.textContent = words;

    clearTimeout(this.#timer);
    if (pads.length > 0) this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }

  #hold(seat, controls) {
    const change = (control, pressed) => {
      if (pressed) hintAt("gamepad");
      document.querySelector(`[data-control=${control}]`).classList.toggle("pressed", pressed);
      this.#act({ control, pressed, player: seat.player });
    };
    for (const control of seat.held) if (!controls.has(control)) change(control, false);
    for (const control of controls) if (!seat.held.has(control)) change(control, true);
    seat.held = controls;
  }
}

function pushed({ axes, buttons, mapping }, held) {
  const leans = ([control, [axis, side]]) => axes[axis] * side > (held.has(control) ? DISENGAGE : ENGAGE);
  const isDown = ([, numbers]) => numbers.some((number) => buttons[number]?.pressed);
  const layout = mapping === "standard" ? STANDARD_PAD : ANY_PAD;
  const found = [...Object.entries(STICK).filter(leans), ...Object.entries(layout).filter(isDown)];
  return new Set(found.map(([control]) => control));
}
