// Joins the page to the cabinet: asks for each frame, paints what changed, and reconnects.

import { Controls } from "./controls.js";
import { Gamepads } from "./gamepads.js";
import { followVisitor } from "./hints.js";
import { Sound } from "./sound.js";
import { Switches } from "./switches.js";

const RETRY_MS = 1000;
const NEWLINE = 10;

const canvas = document.getElementById("screen");
const context = canvas.getContext("2d", { alpha: false });
const isSimulator = document.body.dataset.role === "simulator";

let socket;
const act = (action) => send({ act: action });
const sliders = new Switches(isSimulator, act);
const sound = isSimulator ? new Sound(document.getElementById("sound"), () => open("sound")) : null;

function open(path) {
  const opened = new WebSocket(`ws://${location.host}/${path}${location.search}`);
  opened.binaryType = "arraybuffer";
  return opened;
}

function send(wish) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(wish));
}

function connect() {
  let reason = `Start "cabinet ${isSimulator ? "sim" : "view --port"}" again to come back.`;
  socket = open("screen");
  socket.onopen = () => {
    send("next");
    sound?.connect();
  };
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") {
      reason = data;
      return;
    }
    show(new Uint8Array(data));
    // A hidden tab gets no animation frames, and so costs the cabinet nothing.
    requestAnimationFrame(() => send("next"));
  };
  socket.onclose = () => {
    document.body.dataset.power = "off";
    setText("reason", reason);
    setTimeout(connect, RETRY_MS);
  };
}

// A message is a line of JSON, then the RGB bytes of each damaged area.
function show(message) {
  let offset = message.indexOf(NEWLINE) + 1;
  const frame = JSON.parse(new TextDecoder().decode(message.subarray(0, offset)));
  caption(frame);
  for (const [x, y, width, height] of frame.damage) {
    const image = new ImageData(width, height);
    const rgba = image.data;
    for (let at = 0; at < rgba.length; at += 4, offset += 3) {
      rgba[at] = message[offset];
      rgba[at + 1] = message[offset + 1];
      rgba[at + 2] = message[offset + 2];
      rgba[at + 3] = 255;
    }
    context.putImageData(image, x, y);
  }
}

function caption({ width, height, name, switches, boards, words }) {
  const style = document.body.style;
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    style.setProperty("--ratio", width / height);
  }
  if (setText("name", name)) {
    document.title = name;
    style.setProperty("--letters", Math.max([...name].length, 1));
  }
  sliders.show(switches, boards);
  canvas.setAttribute("aria-label", words.map(({ text }) => text).join(". "));
  document.body.dataset.power = "on";
}

// Returns whether the text is new. The owner's words are only ever set as text.
function setText(id, text) {
  const element = document.getElementById(id);
  if (element.textContent === text) return false;
  element.textContent = text;
  return true;
}

connect();
followVisitor();
new Controls(canvas, act);
new Gamepads(act);
