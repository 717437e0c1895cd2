// Turns pointers and keys into the cabinet's inputs.

const FINGERS = 10;
// Left Ctrl is not among them: beside W it would close the tab, which a page cannot prevent.
const NAMED_KEYS = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  Enter: "enter", " ": "space", Escape: "esc", Backspace: "backspace", F2: "f2",
};
// The buttons that dip when a key is pressed, to show which is which.
const KEY_BUTTONS = {
  up: "up", down: "down", left: "left", right: "right", w: "up", s: "down", a: "left", d: "right",
  enter: "start", space: "start", esc: "back", f2: "service",
};

export class Controls {
  #act;

  constructor(canvas, act) {
    this.#act = act;
    this.#wireScreen(canvas);
    this.#wireKeys();
    document.querySelectorAll("[data-control]").forEach((button) => this.#wireButton(button));
    // A click must not take the focus, or Enter would press that button again.
    addEventListener("mousedown", (event) => {
      document.activeElement.blur();
      if (event.target.closest("button")) event.preventDefault();
    });
    addEventListener("contextmenu", (event) => {
      if (event.pointerType === "touch") event.preventDefault();
    });
  }

  #wireScreen(canvas) {
    const pointers = Array(FINGERS).fill(null);
    const touch = (phase, event) => {
      const finger = pointers.indexOf(phase === "down" ? null : event.pointerId);
      if (finger < 0) return;
      pointers[finger] = phase === "up" ? null : event.pointerId;
      const box = canvas.getBoundingClientRect();
      const pixel = (share, side) => Math.max(0, Math.min(Math.floor(share * side), side - 1));
      const x = pixel((event.clientX - box.left) / box.width, canvas.width);
      const y = pixel((event.clientY - box.top) / box.height, canvas.height);
      this.#act({ touch: phase, finger, x, y });
    };
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      touch("down", event);
    };
    canvas.onpointermove = (event) => touch("move", event);
    canvas.onpointerup = canvas.onpointercancel = (event) => touch("up", event);
  }

  #wireButton(button) {
    const press = (pressed) => {
      button.classList.toggle("pressed", pressed);
      this.#act({ control: button.dataset.control, pressed });
    };
    button.onpointerdown = (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      press(true);
    };
    button.onpointerup = button.onpointercancel = () => press(false);
    // A click that no pointer made comes from the keyboard or a screen reader.
    button.onclick = (event) => {
      if (event.detail === 0 && !event.pointerType) [true, false].forEach(press);
    };
  }

  #wireKeys() {
    const held = new Map();
    const press = ({ key, place }, pressed) => {
      const button = document.querySelector(`[data-control=${KEY_BUTTONS[place ?? key]}]`);
      button?.classList.toggle("pressed", pressed);
      this.#act({ key, place, pressed });
    };
    const release = (code) => {
      if (held.has(code)) press(held.get(code), false);
      held.delete(code);
    };
    addEventListener("keydown", (event) => {
      const key = keyName(event);
      if (!key || isForButton(key, event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (held.has(event.code)) return;
      // A letter steers by where it lies.
      const place = event.code.match(/^Key(.)$/)?.[1].toLowerCase();
      held.set(event.code, { key, place: key.length === 1 && place !== key ? place : undefined });
      press(held.get(event.code), true);
    });
    addEventListener("keyup", (event) => release(event.code));
    addEventListener("blur", () => [...held.keys()].forEach(release));
  }
}

// A button that has the focus takes Space and Enter, but on a switch Enter still starts.
function isForButton(key, focused) {
  if (!focused.closest("button")) return false;
  return key === "space" || (key === "enter" && !focused.matches("[role=switch]"));
}

// Letters follow the keyboard's layout, or their place on it if the layout has no Latin ones.
function keyName({ key, code }) {
  if (/^Numpad[1-9]$/.test(code)) return `kp${code.at(-1)}`;
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  return NAMED_KEYS[key] ?? code.match(/^(?:Key|Digit)(.)$/)?.[1].toLowerCase();
}
