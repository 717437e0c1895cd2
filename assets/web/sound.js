// Plays the mixer's samples, 16-bit stereo, as they arrive.

const RATE = 48000;
// Samples are queued this far ahead to ride out jitter, and dropped when they are queued too far.
const LEAD = 0.05 * RATE;
const MOST_LEAD = 0.2 * RATE;

export class Sound {
  #open;
  #context;
  #socket;
  #isOn = localStorage.getItem("sound") !== "off";
  // Counted in samples, so that each piece begins exactly where the last one ends.
  #next = 0;

  constructor(button, open) {
    this.#open = open;
    button.setAttribute("aria-pressed", this.#isOn);
    button.onclick = () => {
      this.#isOn = !this.#isOn;
      localStorage.setItem("sound", this.#isOn ? "on" : "off");
      button.setAttribute("aria-pressed", this.#isOn);
      if (this.#isOn) this.connect();
      else this.#socket?.close();
    };
    // Browsers keep a page silent until somebody has used it.
    for (const gesture of ["pointerdown", "pointerup", "keydown"]) {
      addEventListener(gesture, () => {
        this.#context ??= new AudioContext({ sampleRate: RATE, latencyHint: "interactive" });
        this.#context.resume();
        this.connect();
      });
    }
  }

  connect() {
    if (!this.#isOn || !this.#context || this.#socket?.readyState <= WebSocket.OPEN) return;
    this.#socket = this.#open();
    this.#socket.onmessage = ({ data }) => this.#play(new Int16Array(data));
  }

  #play(samples) {
    const now = Math.round(this.#context.currentTime * RATE);
    if (this.#next <= now) this.#next = now + LEAD;
    if (this.#next > now + MOST_LEAD || this.#context.state !== "running" || document.hidden) return;

    const buffer = new AudioBuffer({ numberOfChannels: 2, length: samples.length / 2, sampleRate: RATE });
    for (const side of [0, 1]) {
      buffer.getChannelData(side).forEach((_, at, channel) => {
        channel[at] = samples[2 * at + side] / 32768;
      });
    }
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start(this.#next / RATE);
    this.#next += buffer.length;
  }
}
