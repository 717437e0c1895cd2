// The page as a player meets it. Each test has a cabinet of its own, and asks it what happened.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const { CABINET, CHROMIUM, SHOTS } = process.env;
const PATIENCE_MS = 60_000;
const DESKTOP = { viewport: { width: 1440, height: 900 } };
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

async function eventually(isSo) {
  for (const began = Date.now(); !(await isSo()); await sleep(30)) {
    assert.ok(Date.now() - began < PATIENCE_MS, `never: ${isSo}`);
  }
}

class Cabinet {
  #processes = [];

  constructor(t, config = "") {
    this.t = t;
    this.home = mkdtempSync(join(tmpdir(), "cabinet-"));
    // No screen times out under a test, however slow the machine.
    const timings = "[timings]\nmenu_idle = '1h'\ngame_idle = '1h'\nsnake_title = '1h'\n";
    writeFileSync(join(this.home, "cabinet.toml"), config + timings);
    t.after(async () => {
      await this.stop();
      rmSync(this.home, { recursive: true });
    });
  }

  async start(...words) {
    const options = { cwd: this.home, stdio: ["ignore", "pipe", "ignore"] };
    const child = spawn(CABINET, [...words, "--socket", "socket"], options);
    this.#processes.push([child, once(child, "exit")]);
    const [address] = await once(createInterface(child.stdout), "line");
    return address;
  }

  sim({ port = "0", size = "800x480" } = {}) {
    return this.start("sim", "--port", port, "--size", size, "--config", "cabinet.toml", "--data", "data");
  }

  async stop() {
    for (const [child, exit] of this.#processes.splice(0)) {
      child.kill();
      await exit;
    }
  }

  run(...words) {
    return execFileSync(CABINET, [...words, "--socket", "socket"], { cwd: this.home, maxBuffer: 1e8 });
  }

  get state() {
    return JSON.parse(this.run("status", "--json"));
  }

  reaches(screen) {
    return eventually(() => this.state.screen === screen);
  }

  // Opens the page, and fails the test if it errs or loads anything from elsewhere.
  async open(address, device = DESKTOP, prepare = () => {}) {
    const page = await browser.newPage(device);
    page.setDefaultTimeout(PATIENCE_MS);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(address).origin) faults.push(request.url());
    });
    this.t.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.addInitScript(prepare);
    await page.goto(address);
    await page.waitForSelector("[data-power=on]");
    return page;
  }
}

async function play(t, config, device, prepare) {
  const cabinet = new Cabinet(t, config);
  return [cabinet, await cabinet.open(await cabinet.sim(), device, prepare)];
}

// Runs in the page: records what it sends, and stands in for the Gamepad API, which Chromium
// cannot emulate.
function instrument() {
  const send = WebSocket.prototype.send;
  window.sent = [];
  WebSocket.prototype.send = function (text) {
    const { act } = JSON.parse(text);
    if (act) window.sent.push(act);
    send.call(this, text);
  };
  const pads = [null, null, null, null];
  navigator.getGamepads = () => pads;
  window.setPad = (index, state) => {
    const isChange = !pads[index] !== !state;
    const buttons = Array.from({ length: 17 }, (_, number) => ({ pressed: state?.down?.includes(number) }));
    pads[index] = state && { index, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons, ...state };
    if (isChange) dispatchEvent(new Event(state ? "gamepadconnected" : "gamepaddisconnected"));
  };
}

// Waits for that many more inputs, and returns all that are new.
async function takeSent(page, count = 1) {
  await eventually(() => page.evaluate((least) => window.sent.length >= least, count));
  return page.evaluate(() => window.sent.splice(0));
}

// A state has `axes` and the buttons that are `down`. Null unplugs the pad.
function setPad(page, index, state) {
  return page.evaluate((given) => window.setPad(...given), [index, state]);
}

// Where a pixel of the cabinet's screen, or the centre of a target, is on the page.
async function onPage(page, { x, y, width = 0, height = 0 }) {
  const box = await page.locator("canvas").boundingBox();
  const scale = box.width / (await page.locator("canvas").evaluate((canvas) => canvas.width));
  return { x: box.x + (x + width / 2) * scale, y: box.y + (y + height / 2) * scale };
}

test("after many partial frames the page holds exactly the cabinet's picture", async (t) => {
  const [cabinet, page] = await play(t, "[display]\nfps = 4\n");
  await page.keyboard.press("Enter");
  await cabinet.reaches("menu");
  // The picture moves, so remember each frame shown and look for any screenshot among them. At this
  // pace even a slow page sees most frames.
  await page.evaluate(() => {
    window.seen = new Set();
    window.shots = [];
    window.digest = (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0);
    };
    const remember = () => window.seen.add(window.digest(document.querySelector("canvas")));
    new MutationObserver(remember).observe(document.body, { attributes: true });
  });
  await eventually(() => page.evaluate(() => window.seen.size > 10));
  await eventually(() =>
    page.evaluate(async (base64) => {
      const png = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const canvas = new OffscreenCanvas(800, 480);
      canvas.getContext("2d").drawImage(await createImageBitmap(new Blob([png])), 0, 0);
      window.shots.push(window.digest(canvas));
      return window.shots.some((shot) => window.seen.has(shot));
    }, cabinet.run("screenshot", "-").toString("base64")),
  );
});

test("keys reach Snake, and steer it", async (t) => {
  const [cabinet, page] = await play(t, "[snake]\nstep = '2s'\ncolumns = 61\nrows = 61\n");
  const steps = [
    ["Enter", "menu"], ["Space", "snake.title"], ["Enter", "snake.menu"], ["t", "snake.tutorial"],
    ["Escape", "snake.menu"], ["c", "snake.colour"], ["Enter", "snake.ready"], ["Enter", "snake.play"],
  ];
  for (const [key, screen] of steps) {
    await page.keyboard.press(key);
    await cabinet.reaches(screen);
  }
  for (const [key, direction] of [["ArrowUp", "up"], ["a", "left"]]) {
    await page.keyboard.press(key);
    await eventually(() => cabinet.state.snake.direction === direction);
  }
});

test("every button on the panel sends its own control, and a coin buys a credit", async (t) => {
  const [cabinet, page] = await play(t, "[credits]\ncoins_per_game = 1\n", DESKTOP, instrument);
  const controls = ["coin", "start", "up", "down", "left", "right", "back", "service"];
  for (const name of controls) await page.getByRole("button", { name }).click();
  assert.deepEqual(
    await takeSent(page),
    controls.flatMap((control) => [true, false].map((pressed) => ({ control, pressed }))),
  );
  await eventually(() => cabinet.state.credits === 1);
});

test("the slide switches choose the board, and the mouse whacks", async (t) => {
  const [cabinet, page] = await play(t, "[moles]\nup_time = '1min'\n");
  const click = async (spot) => page.mouse.click(...Object.values(await onPage(page, spot)));
  for (const name of ["Switch 2", "Switch 3"]) await page.getByRole("switch", { name }).click();
  await eventually(() => cabinet.state.switches === "0110");
  await page.reload();
  await page.waitForSelector("[data-power=on]");
  assert.equal(await page.getByRole("switch", { checked: true }).count(), 2);

  if (cabinet.state.screen !== "menu") await click({ x: 400, y: 240 });
  await cabinet.reaches("menu");
  await click(cabinet.state.targets.find(({ name }) => name === "moles"));
  await cabinet.reaches("moles.start");
  await page.getByRole("button", { name: "Start" }).click();
  await cabinet.reaches("moles.play");
  assert.equal(cabinet.state.moles.holes.length, 6);
  await eventually(async () => {
    const { holes, hits } = cabinet.state.moles;
    for (const hole of holes.filter(({ up }) => up)) await click(hole);
    return hits > 0;
  });
});

test("on a phone, a second finger whacks while the first stays down", async (t) => {
  const config = "[cabinet]\ngames = ['moles']\n[moles]\nup_time = '1min'\n";
  const [cabinet, page] = await play(t, config, phone(844, 390));
  for (const screen of ["menu", "moles.start", "moles.play"]) {
    await page.getByRole("button", { name: "Start" }).tap();
    await cabinet.reaches(screen);
  }
  const glass = await page.context().newCDPSession(page);
  const touchPoints = [];
  for (const id of [1, 2]) {
    let mole;
    await eventually(() => (mole = cabinet.state.moles.holes.find(({ up }) => up)));
    touchPoints.push({ id, ...(await onPage(page, mole)) });
    await glass.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await eventually(() => cabinet.state.moles.hits === id);
  }
});

test("the legend says which board the switches choose, by the config in force", async (t) => {
  const [, page] = await play(t, "[moles.boards]\n1000 = 4\n");
  const legend = page.locator("#legend");
  assert.match(await legend.textContent(), /Whack-a-Mole holes.*6 0110.*9 1001/s);
  const chosen = legend.locator("[aria-current=true]");
  assert.equal(await chosen.textContent(), "9 1001");
  await page.getByRole("switch", { name: "Switch 1" }).click();
  await eventually(async () => (await chosen.textContent()) === "4 1000");
});

test("on a focused switch Enter starts, and Space flips", async (t) => {
  const [cabinet, page] = await play(t);
  await page.getByRole("switch", { name: "Switch 1" }).focus();
  await page.keyboard.press("Enter");
  await cabinet.reaches("menu");
  assert.equal(cabinet.state.switches, "0000");
  await page.keyboard.press("Space");
  await eventually(() => cabinet.state.switches === "1000");
  assert.equal(cabinet.state.screen, "menu");
});

test("the hints name the control that was last used", async (t) => {
  const [, page] = await play(t, "", { ...DESKTOP, hasTouch: true }, instrument);
  for (const [name, use, words] of [
    ["mouse", () => page.locator("h1").click(), /Click.*Drag/s],
    ["keyboard", () => page.keyboard.press("x"), /W\sA\sS\sD\sSpace.*↑\s←\s↓\s→\sEnter/s],
    ["touch", () => page.locator("h1").tap(), /Tap.*Swipe/s],
    ["gamepad", () => setPad(page, 0, { down: [1] }), /Stick.*press a second pad/s],
  ]) {
    await use();
    await page.locator(`[data-hints=${name}]`).waitFor();
    assert.match(await page.locator("[data-hints]:visible").innerText(), words);
    if (SHOTS) await page.locator(".deck").screenshot({ path: join(SHOTS, `hints-${name}.png`) });
  }
});

test("two players hold keys at once, and Ctrl is left to the browser", async (t) => {
  const [, page] = await play(t, "", DESKTOP, instrument);
  await page.keyboard.press("ControlLeft+s");
  const keys = { w: "w", ArrowUp: "up", Space: "space", Enter: "enter" };
  for (const key of Object.keys(keys)) await page.keyboard.down(key);
  for (const key of Object.keys(keys)) await page.keyboard.up(key);
  const all = (pressed) => Object.values(keys).map((key) => ({ key, pressed }));
  assert.deepEqual(await takeSent(page, 8), [...all(true), ...all(false)]);
});

test("two players swipe at once, each on their half of the screen", async (t) => {
  const [, page] = await play(t, "", phone(844, 390), instrument);
  const glass = await page.context().newCDPSession(page);
  for (const [type, ys] of [["touchStart", [240, 240]], ["touchMove", [100, 380]]]) {
    const points = [200, 600].map(async (x, id) => ({ id, ...(await onPage(page, { x, y: ys[id] })) }));
    await glass.send("Input.dispatchTouchEvent", { type, touchPoints: await Promise.all(points) });
  }
  await glass.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const sent = await takeSent(page, 6);
  const near = (pixel) => Math.round(pixel / 20) * 20;
  const path = (id) => sent.filter(({ finger }) => finger === id).map(({ touch, x, y }) => [touch, near(x), near(y)]);
  assert.deepEqual(path(0), [["down", 200, 240], ["move", 200, 100], ["up", 200, 100]]);
  assert.deepEqual(path(1), [["down", 600, 240], ["move", 600, 380], ["up", 600, 380]]);
});

test("two gamepads are two players, and one that goes lets go and moves nobody", async (t) => {
  const [cabinet, page] = await play(t, "", DESKTOP, instrument);
  const gives = async (index, state, player, ...changes) => {
    await setPad(page, index, state);
    const expected = changes.map((change) => ({ control: change.slice(1), pressed: change[0] === "+", player }));
    assert.deepEqual(await takeSent(page, changes.length), expected);
  };
  await gives(0, { axes: [0.2, -0.3, 1, 1] }, 1);
  await gives(1, { down: [0] }, 2, "+start");
  await cabinet.reaches("menu");
  await gives(1, { down: [1, 14] }, 2, "-start", "+back", "+left");
  await gives(0, { axes: [-0.9, 0] }, 1, "+left");
  await gives(0, { axes: [-0.4, 0.9], down: [13] }, 1, "+down");
  await gives(0, null, 1, "-left", "-down");
  await gives(1, { axes: [0, -1] }, 2, "-back", "-left", "+up");
  await gives(2, { down: [9] }, 1, "+start");
  await gives(1, null, 2, "-up");
});

test("the mixer is heard after the first key, until it is muted", async (t) => {
  const [, page] = await play(t, "", DESKTOP, () => {
    const start = AudioBufferSourceNode.prototype.start;
    window.loudest = 0;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.loudest = Math.max(window.loudest, ...this.buffer.getChannelData(0));
      start.call(this, when);
    };
  });
  const speaker = page.waitForEvent("websocket");
  await page.keyboard.press("Enter");
  await eventually(() => page.evaluate(() => window.loudest > 0.02));
  const closed = (await speaker).waitForEvent("close");
  await page.getByRole("button", { name: "Sound" }).click();
  await closed;
});

test("the owner's name stays text", async (t) => {
  const name = "<b>A</b>&amp;{role}";
  const [, page] = await play(t, `[cabinet]\nname = '${name}'\n`);
  assert.equal(await page.locator("h1").textContent(), name);
  assert.equal(await page.locator("h1 *").count(), 0);
});

test("the page says when the cabinet has gone, and comes back with it", async (t) => {
  const [cabinet, page] = await play(t);
  await cabinet.stop();
  await page.getByText("No signal").waitFor();
  await cabinet.sim({ port: new URL(page.url()).port, size: "320x240" });
  await page.waitForSelector("canvas[width='320']");
  await page.getByText("No signal").waitFor({ state: "hidden" });
});

test("a view plays the cabinet but leaves its switches alone", async (t) => {
  const cabinet = new Cabinet(t);
  await cabinet.sim();
  const page = await cabinet.open(await cabinet.start("view", "--port", "0"));
  await page.keyboard.press("Enter");
  await cabinet.reaches("menu");
  assert.equal(await page.getByRole("switch", { disabled: true }).count(), 4);
});

for (const size of ["800x480", "720x1280"]) {
  test(`a ${size} cabinet fits every window, with no control hidden`, async (t) => {
    const cabinet = new Cabinet(t);
    const address = await cabinet.sim({ size });
    const laptop = { viewport: { width: 1280, height: 640 } };
    for (const device of [DESKTOP, laptop, phone(820, 1180), phone(390, 664), phone(320, 568), phone(844, 390)]) {
      const page = await cabinet.open(address, device);
      const { width, height } = device.viewport;
      if (SHOTS) await page.screenshot({ path: join(SHOTS, `${size}-in-${width}x${height}.png`) });
      const hidden = await page.locator("canvas, button").evaluateAll((parts) =>
        parts.filter((part) => {
          const { left, top, right, bottom } = part.getBoundingClientRect();
          const isOnTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2) === part;
          return !isOnTop || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
        }).map((part) => part.outerHTML));
      assert.deepEqual(hidden, [], `in ${width}x${height}`);
      const legend = await page.locator("#legend").boundingBox();
      assert.ok(legend.x + legend.width <= width && legend.y + legend.height <= height, `in ${width}x${height}`);
      for (const slider of device.hasTouch ? await page.getByRole("switch").all() : []) {
        const box = await slider.boundingBox();
        assert.ok(Math.min(box.width, box.height) >= 44, `a switch is small in ${width}x${height}`);
      }
      await page.close();
    }
  });
}
