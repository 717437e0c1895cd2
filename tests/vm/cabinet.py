"""The packaged cabinet on the bench, worked as a player and its owner would work it."""

import json
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from machine import Machine, Pixels
from PIL import Image

T = TypeVar("T")
State = dict[str, Any]

CONFIG = "/etc/cabinet/cabinet.toml"
PINS = {"up": 12, "down": 13, "left": 23, "right": 27, "start": 17, "back": 22}
SWITCH_PINS = [5, 6, 16, 26]
STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
PATIENCE = 120
QUIT_GUARD_MS = 500
# A press that comes sooner after the last buys nothing.
DOUBLE_TAP_MS = 450

# Emulation is slow and uneven, so nothing times out or hurries unless a test asks it to.
UNHURRIED: dict[str, object] = {
    "timings.attract_title": "1h",
    "timings.menu_idle": "1h",
    "timings.game_idle": "1h",
    "timings.game_over": "1h",
    "timings.game_over_lockout": "0ms",
    "timings.initials": "1h",
    "timings.snake_title": "1h",
    "snake.step": "2s",
    "snake.columns": 41,
    "snake.rows": 25,
    "labyrinth.difficulty": "easy",
    "moles.up_time": "60s",
    "moles.time_limit": "off",
    "display.fps": 10,
    # Mixing for the loopback card would take much of the emulated processor.
    "sound.device": "absent",
}


def until(look: Callable[[], T], holds: Callable[[T], object] = bool) -> T:
    """Looks again and again, and returns the first sight for which `holds`."""
    deadline = time.monotonic() + PATIENCE
    while not holds(seen := look()):
        if time.monotonic() > deadline:
            raise AssertionError(f"it never came true; last seen: {seen}")
        time.sleep(0.1)
    return seen


class Cabinet:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.rotation = 0

    def write_config(self, settings: dict[str, object]) -> None:
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in (UNHURRIED | settings).items()]
        self.machine.write(CONFIG, "".join(lines))
        self.rotation = int(str(settings.get("display.rotation", 0)))

    def configure(self, settings: dict[str, object]) -> None:
        """Puts these settings in force, in place of any given before."""
        self.write_config(settings)
        answer = self.machine.ask({"request": "reload"})
        assert "ok" in answer, answer

    def restart(self) -> None:
        self.machine.sh("systemctl restart cabinet")
        self.wait_for_screen("attract.title")

    def state(self) -> State:
        """Empty while no cabinet answers."""
        answer = self.machine.ask({"request": "status"})
        return dict(answer["ok"]) if answer else {}

    def wait_for(self, holds: Callable[[State], object]) -> State:
        return until(self.state, lambda state: state and holds(state))

    def wait_ms(self, time: int) -> None:
        """By the cabinet's own clock."""
        ends = self.state()["time_ms"] + time
        self.wait_for(lambda state: state["time_ms"] > ends)

    def wait_for_screen(self, name: str) -> State:
        return self.wait_for(lambda state: state["screen"] == name)

    def wait_for_device(self, words: str, present: bool = True) -> None:
        """Waits until `status` says these words of its devices, or has stopped saying them."""
        self.wait_for(lambda state: (words in str(state["devices"])) == present)

    def journal(self) -> str:
        """What the present run of the service has logged."""
        run = "$(systemctl show --value -p InvocationID cabinet)"
        return self.machine.sh(f"journalctl -o cat _SYSTEMD_INVOCATION_ID={run}")

    def wait_until_shown(self, device: str = "/dev/fb0") -> Pixels:
        """Waits until the framebuffer holds exactly what `cabinet screenshot` gives.

        The picture is always moving, so the framebuffer is read again and again while the
        screenshot is taken. Set fps to 1, or the right frame may fall between two readings.
        The device "scanout" is whatever the graphics card shows.
        """

        def compare() -> Pixels | None:
            taken = self.machine.shared / "taken.png"
            taken.unlink(missing_ok=True)
            self.machine.sh(
                "cd /host; (cabinet screenshot new.png; touch new.png; mv new.png taken.png)"
                " >/dev/null 2>&1 &"
            )
            frames = []

            def watch() -> bool:
                is_card = device == "scanout"
                frames.append(
                    self.machine.scanout() if is_card else self.machine.screenshot(device)
                )
                return taken.exists()

            until(watch)
            picture = np.array(Image.open(taken).convert("RGB"))
            turned = np.rot90(picture, -self.rotation // 90)
            agree = any(np.array_equal(turned, frame) for frame in frames)
            return picture if agree and len(np.unique(picture)) > 16 else None

        picture = until(compare, lambda seen: seen is not None)
        assert picture is not None
        return picture

    def press(self, control: str, hold: float = 0.1) -> None:
        self.machine.press(PINS[control], hold)

    def set_switches(self, positions: str) -> None:
        for pin, position in zip(SWITCH_PINS, positions, strict=True):
            self.machine.drive(pin, (int(position == "0"), 0))
        self.wait_for(lambda state: state["switches"] == positions)

    def touch(self, *path: tuple[float, float]) -> None:
        """Draws a finger through pixels of the upright picture, on a panel of 800x480."""
        width, height = (480, 800) if self.rotation % 180 else (800, 480)
        shares = [((x + 0.5) / width, (y + 0.5) / height) for x, y in path]
        for _ in range(self.rotation // 90):
            shares = [(1 - y, x) for x, y in shares]
        self.machine.touch(shares)

    def tap_target(self, name: str) -> None:
        target = next(target for target in self.state()["targets"] if target["name"] == name)
        self.touch((target["x"] + target["width"] / 2, target["y"] + target["height"] / 2))

    def move_on(self, by: str) -> None:
        """Takes the screen's forward choice, by "touch", "keys" or "buttons"."""
        if by == "keys":
            self.machine.key("enter")
        elif by == "buttons":
            self.press("start")
        elif (state := self.state())["targets"]:
            self.tap_target(state["selected"])
        else:
            self.touch((400, 200))

    def steer(self, direction: str, by: str) -> None:
        if by == "keys":
            self.machine.key(direction, hold=0)
        elif by == "buttons":
            self.press(direction, hold=0.03)
        else:
            x, y = STEPS[direction]
            self.touch((400, 240), (400 + 90 * x, 240 + 90 * y))

    def wait_until_all_is_painted(self) -> None:
        tasks = f"/proc/{self.state()['pid']}/task"
        thread = f"$(grep -lx prefetcher {tasks}/*/comm | cut -d/ -f5)"
        # At its own priority it would wait behind the mixer, which can fill an emulated processor.
        look = f"t={thread}; renice -n 0 -p $t; grep ^State: {tasks}/$t/status"
        until(lambda: self.machine.run(look)[1], lambda state: "sleeping" in state)

    def open_game(self, game: str, by: str) -> State:
        """Goes from attract mode to play."""
        self.move_on(by)
        state = self.wait_for_screen("menu")
        if by == "touch":
            self.tap_target(game)
        else:
            for _ in range(state["config"]["cabinet"]["games"].index(game)):
                self.steer("right", by)
            self.move_on(by)
        while True:
            before = state["screen"]
            state = until(self.state, lambda now: now["screen"] != before)  # noqa: B023
            assert state["screen"].startswith(game)
            if state["screen"] == f"{game}.play":
                return state
            if state["price"]:
                self.wait_ms(DOUBLE_TAP_MS)
            self.move_on(by)

    def whack(self, strike: Callable[[int, State], None]) -> None:
        """Waits for a mole, has `strike` hit the hole of that number, and sees it count."""
        began = self.state()["time_ms"]
        moles = self.wait_for(lambda state: any(h["up"] for h in state["moles"]["holes"]))["moles"]
        strike(*next((n, hole) for n, hole in enumerate(moles["holes"]) if hole["up"]))
        self.wait_for(lambda state: state["moles"]["hits"] == moles["hits"] + 1)
        # So that a button can end the game from here on.
        self.wait_for(lambda state: state["time_ms"] > began + QUIT_GUARD_MS)

    def key_hole(self, number: int, _: State) -> None:
        self.machine.key(f"kp{'789456123'[number]}", hold=0)

    def touch_hole(self, _: int, hole: State) -> None:
        self.touch((hole["x"], hole["y"]))


class Listener:
    """Runs `cabinet inputs` in the guest for the length of a `with`."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.taken = 0

    def __enter__(self) -> "Listener":
        command = "cabinet inputs --json >/run/heard 2>/run/heard.log & echo $!"
        self.process = self.machine.sh(f": >/run/heard.log; {command}").strip()
        until(lambda: "Listening" in self.machine.read("/run/heard.log"))
        return self

    def __exit__(self, *_: object) -> None:
        self.machine.run(f"kill {self.process}")

    def take(self, count: int) -> list[State]:
        """Waits for that many more inputs, and returns all that are new, without their times."""
        lines = until(
            lambda: self.machine.read("/run/heard").split("\n")[self.taken : -1],
            lambda lines: len(lines) >= count,
        )
        self.taken += len(lines)
        heard = [json.loads(line) for line in lines]
        return [{k: v for k, v in one.items() if k not in ("t", "finger")} for one in heard]
