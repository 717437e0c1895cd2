"""The arm64 package's files on an emulated Raspberry Pi 3B."""

import itertools
import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from cabinet import CONFIG, PINS, STEPS, SWITCH_PINS, UNHURRIED, until
from pi import Pi
from test_games import HOLE_PINS, centre_of, way_out

HERE = Path(__file__).parent
RPPAL = {"gpio.driver": "rppal", "gpio.holes": HOLE_PINS, "moles.quit_buttons": ["back"]}

pytestmark = pytest.mark.pi
by_each_device = pytest.mark.parametrize(
    "by", [pytest.param("keyboard", marks=pytest.mark.slow), "tablet", "pins"]
)


@pytest.fixture(scope="module")
def pi():
    subprocess.run(HERE / "build-pi", check=True)
    package = os.environ.get("CABINET_DEB_ARM64") or subprocess.check_output(
        [HERE / "build-package", "arm64"], text=True
    )
    with Pi(Path(package.strip())) as pi:
        yield pi


class Player:
    """Works the controls, and holds each until `cabinet inputs` has heard it."""

    def __init__(self, pi):
        self.pi = pi

    def switch_on(self, settings):
        for pin in (*PINS.values(), *SWITCH_PINS, *HOLE_PINS):
            self.pi.set_pin(pin, high=True)
        self.pi.ground_on_expander()
        lines = [f"{key} = {json.dumps(value)}" for key, value in (UNHURRIED | settings).items()]
        self.pi.sh("\n".join([f"mkdir -p /etc/cabinet; cat >{CONFIG} <<'END'", *lines, "END"]))
        self.pi.sh("cabinet run </dev/null >/tmp/log 2>&1 & daemon=$!")
        self.wait_for(lambda state: state["screen"] == "attract.title")
        self.pi.sh("mkfifo /tmp/heard; cabinet inputs --json >/tmp/heard 2>&1 & exec 3</tmp/heard")
        assert "Listening to the running cabinet" in self.next_line()

    def switch_off(self):
        print(self.pi.sh("kill $daemon; wait; tail /tmp/log; rm -rf /tmp/heard /var/lib/cabinet"))

    def state(self):
        output = self.pi.sh("cabinet status --json 2>/dev/null")
        return json.loads(output) if output else {}

    def wait_for(self, holds):
        return until(self.state, lambda state: state and holds(state))

    def next_line(self):
        return self.pi.sh('read -r -t 120 line <&3 && echo "$line"')

    def hear(self, **expected):
        """Returns every input up to the one expected."""
        heard = [json.loads(self.next_line())]
        while not expected.items() <= heard[-1].items():
            heard.append(json.loads(self.next_line()))
        return heard

    def key(self, name):
        self.pi.key(name)
        self.hear(pressed=False)

    def touch(self, first, *path):
        self.pi.point(*first)
        self.pi.set_pen(down=True)
        self.hear(touch="down")
        for place in path:
            self.pi.point(*place)
            self.hear(touch="move")
        self.pi.set_pen(down=False)
        self.hear(touch="up")

    def press(self, control, by):
        if by == "keyboard":
            self.key({"start": "ret"}.get(control, control))
            return
        for pressed in (True, False):
            self.pi.set_pin(PINS[control], high=not pressed)
            self.hear(control=control, pressed=pressed)

    def open_game(self, game, by):
        """Looks before each move, because a press that emulation stretches may repeat."""

        def move():
            state = self.state()
            wanted = game if state["screen"] == "menu" else state.get("selected")
            target = next((t for t in state["targets"] if t["name"] == wanted), None)
            if state["screen"] == f"{game}.play":
                return state
            if by != "tablet":
                self.press("start" if wanted == state.get("selected") else "right", by)
            elif target:
                self.touch((target["x"] + target["width"] / 2, target["y"] + target["height"] / 2))
            else:
                self.touch((400, 200))
            return None

        for _ in range(30):
            if state := move():
                return state
        pytest.fail(f"never came to {game}.play, but to {self.state()['screen']}")


@pytest.fixture
def player(pi, request):
    """At a cabinet just started, on its title screen."""
    player = Player(pi)
    try:
        player.switch_on(getattr(request, "param", RPPAL))
        yield player
    finally:
        player.switch_off()


def test_it_shows_attract_mode_and_status_and_doctor_name_the_board(player, pi):
    assert len(np.unique(pi.screenshot().reshape(-1, 3), axis=0)) > 100
    assert "Raspberry Pi 3 Model B" in pi.sh("cabinet status")
    report = pi.sh("cabinet doctor")
    assert "Raspberry Pi 3 Model B" in report
    assert "19 pins on the Pi's registers, polled" in report


@by_each_device
def test_each_game_is_played(player, pi, by):
    def leave(game):
        pi.set_pin(PINS["back"], high=False)
        player.wait_for(lambda state: state["screen"] == f"{game}.over")
        pi.set_pin(PINS["back"], high=True)
        player.hear(control="back", pressed=False)
        until(go_back, lambda screen: screen in ("menu", "attract.title"))

    def go_back():
        player.press("back", "pins")
        return player.state()["screen"]

    for game, play in (("snake", steer), ("labyrinth", solve), ("moles", whack)):
        player.open_game(game, by)
        play(player, by)
        if game != "moles":
            leave(game)


def steer(player, by):
    for direction in ("up", "left"):
        if by == "tablet":
            x, y = STEPS[direction]
            player.touch((400, 240), (400 + 90 * x, 240 + 90 * y))
        else:
            player.press(direction, by)
        player.wait_for(lambda state, way=direction: state["snake"]["direction"] == way)


def solve(player, by):
    for _ in range(50):
        if (state := player.state())["score"] > 0:
            return
        maze = state["labyrinth"]
        steps = way_out(maze)
        if by == "tablet":
            cells = [maze["player"], *(cell for _, cell in steps)]
            player.touch(*(centre_of(cell, maze) for cell in cells))
        else:
            for direction, _ in steps[:8]:
                player.press(direction, by)
    pytest.fail("the maze was never solved")


def whack(player, by):
    for hits in (1, 2):
        state = player.wait_for(lambda state: any(hole["up"] for hole in state["moles"]["holes"]))
        number, hole = next((n, h) for n, h in enumerate(state["moles"]["holes"]) if h["up"])
        if by == "keyboard":
            player.pi.key(f"kp_{'789456123'[number]}")
        elif by == "tablet":
            player.touch((hole["x"], hole["y"]))
        else:
            player.pi.set_pin(HOLE_PINS[number], high=False)
        player.wait_for(lambda state, hits=hits: state["moles"]["hits"] == hits)
        player.pi.set_pin(HOLE_PINS[number], high=True)
        if by == "pins":
            # A hole's release is not reported, but the pins are read together.
            player.press("up", by)


def test_rppal_debounces_buttons_and_reads_the_switches_that_choose_the_board(player, pi):
    for high in [False, True] * 100:
        pi.set_pin(PINS["up"], high)
        time.sleep(0.003)
    for pin, position in zip(SWITCH_PINS, "0110", strict=True):
        pi.set_pin(pin, high=position == "0")
    heard = player.hear(switches="0110")
    presses = [round(input["t"] * 1000) for input in heard if input.get("pressed")]
    assert all(later - earlier >= 12 for earlier, later in itertools.pairwise(presses))
    assert len(player.open_game("moles", "pins")["moles"]["holes"]) == 6


@pytest.mark.parametrize("player", [{"gpio.chip": "3d000000.expander"}], indirect=True)
def test_the_kernel_driver_polls_a_chip_that_gives_no_edges(player, pi):
    assert "(3d000000.expander), polled" in pi.sh("cabinet status")
    pi.ground_on_expander(PINS["start"])
    player.wait_for(lambda state: state["screen"] == "menu")
