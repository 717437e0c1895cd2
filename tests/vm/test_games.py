"""Each game, played from attract mode through real devices."""

import wave

import pytest
from cabinet import PINS, STEPS, until

HOLE_PINS = [2, 3, 4, 7, 8, 9, 10, 11, 14]
OPENINGS = {"up": 1, "right": 2, "down": 4, "left": 8}


def by_each_scheme(usually):
    schemes = [
        pytest.param(by, marks=() if by == usually else pytest.mark.slow)
        for by in ("touch", "keys", "buttons")
    ]
    return pytest.mark.parametrize("by", schemes)


@by_each_scheme(usually="buttons")
def test_snake_is_steered_until_back_is_held(cabinet, by):
    cabinet.open_game("snake", by)
    for direction in ("up", "left", "down"):
        cabinet.steer(direction, by)
        cabinet.wait_for(lambda state, way=direction: state["snake"]["direction"] == way)
    cabinet.machine.drive(PINS["back"], (0, 0))
    cabinet.wait_for_screen("snake.over")


def way_out(maze):
    """The steps from the player to the exit: each a direction, and the cell that it leads to."""
    ways = {tuple(maze["player"]): []}
    frontier = list(ways)
    for x, y in frontier:
        for direction, (across, down) in STEPS.items():
            beyond = (x + across, y + down)
            if maze["cells"][y][x] & OPENINGS[direction] and beyond not in ways:
                ways[beyond] = [*ways[x, y], (direction, beyond)]
                frontier.append(beyond)
    return ways[tuple(maze["exit"])]


def centre_of(cell, maze):
    board = maze["board"]
    return (
        board["x"] + (cell[0] + 0.5) * board["width"] / maze["width"],
        board["y"] + (cell[1] + 0.5) * board["height"] / maze["height"],
    )


@by_each_scheme(usually="keys")
def test_a_maze_is_solved(cabinet, by):
    # A press that emulation stretches may repeat, so it looks again and goes on from there.
    def walk():
        maze = cabinet.state()["labyrinth"]
        if by == "touch":
            cells = [maze["player"], *(cell for _, cell in way_out(maze))]
            cabinet.touch(*(centre_of(cell, maze) for cell in cells))
        else:
            for direction, _ in way_out(maze):
                cabinet.steer(direction, by)
        return cabinet.state()

    cabinet.open_game("labyrinth", by)
    until(walk, lambda state: state["score"] > 0)
    cabinet.wait_for(lambda state: state["labyrinth"]["level"] == 2)


@by_each_scheme(usually="touch")
def test_moles_are_whacked_and_a_button_quits(cabinet, machine, by):
    strikes = {
        "touch": cabinet.touch_hole,
        "keys": cabinet.key_hole,
        "buttons": lambda hole, _: machine.press(HOLE_PINS[hole]),
    }
    cabinet.configure({"gpio.holes": HOLE_PINS})
    cabinet.open_game("moles", by)
    for _ in range(3):
        cabinet.whack(strikes[by])
    cabinet.press("left")
    assert cabinet.wait_for_screen("moles.over")["score"] == 3


def test_with_only_a_stick_on_the_header_moles_are_won_and_holding_back_leaves(cabinet, machine):
    def strike(hole, _):
        ways = (["left", None, "right"][hole % 3], ["up", None, "down"][hole // 3])
        pins = [PINS[way] for way in ways if way]
        for pin in pins:
            machine.drive(pin, (0, 0))
        cabinet.wait_for(lambda state: state["moles"]["aim"] == hole)
        cabinet.press("start")
        for pin in pins:
            machine.drive(pin, (1, 0))
        cabinet.wait_for(lambda state: state["moles"]["aim"] == 4)

    machine.unplug("touchscreen")
    machine.unplug("keyboard")
    cabinet.wait_for_device("no touchscreen")
    cabinet.open_game("moles", "buttons")
    for _ in range(5):
        cabinet.whack(strike)
    machine.drive(PINS["back"], (0, 0))
    assert cabinet.wait_for_screen("moles.over")["score"] == 5
    machine.drive(PINS["back"], (1, 0))
    assert "sign" in [target["name"] for target in cabinet.state()["targets"]]


@pytest.mark.slow
@pytest.mark.parametrize(("switches", "holes"), [("1001", 9), ("0110", 6), ("0100", 4)])
def test_the_switches_choose_the_board_when_a_game_starts(cabinet, switches, holes):
    cabinet.set_switches(switches)
    assert len(cabinet.open_game("moles", "buttons")["moles"]["holes"]) == holes
    cabinet.set_switches("0110" if holes == 4 else "0100")
    assert len(cabinet.state()["moles"]["holes"]) == holes


def test_sound_recorded_from_the_loopback_card_holds_the_cue(cabinet, machine, afterwards):
    def share_heard(cue):
        """Emulation can underrun, so the cue is sought in pieces of 5 ms."""
        with wave.open(str(machine.shared / f"{cue}.wav")) as file:
            samples = file.readframes(file.getnframes())
        pieces = [samples[at : at + 960] for at in range(0, len(samples) - 960, 960)]
        pieces = [piece for piece in pieces if len(set(piece)) > 32]
        recording = (machine.shared / "heard.raw").read_bytes()
        return sum(piece in recording for piece in pieces) / len(pieces)

    silence = {f"sound.playlists.{screen}": [] for screen in ("attract", "menu", "labyrinth")}
    cabinet.configure({"sound.device": "Loopback"} | silence)
    for cue in ("maze-bump", "mole-hit"):
        machine.sh(f"cabinet play {cue} --config /etc/cabinet/cabinet.toml --wav /host/{cue}.wav")
    cabinet.open_game("labyrinth", "buttons")
    afterwards("systemctl stop recorder")
    machine.sh(
        ": >/host/heard.raw; systemd-run --collect -u recorder "
        "sh -c 'arecord -q -D plughw:Loopback,1 -f S16_LE -r 48000 -c 2 -t raw >>/host/heard.raw'"
    )

    def bump_into_the_top_wall():
        cabinet.press("up")
        machine.sh("sleep 1")
        return share_heard("maze-bump")

    until(bump_into_the_top_wall, lambda share: share > 0.5)
    assert share_heard("mole-hit") == 0


@pytest.mark.slow
def test_play_goes_on_without_the_sound_card_and_it_may_return_as_another(cabinet, afterwards):
    def sound_after_a_press():
        cabinet.press("right")
        return cabinet.state()["sound"]

    driver = "/sys/bus/platform/drivers/snd_aloop"
    afterwards(f"echo snd_aloop.0 >{driver}/bind")
    cabinet.configure({"sound.device": "Loopback"})
    until(sound_after_a_press, lambda sound: sound["device"])
    cabinet.machine.sh(f"echo snd_aloop.0 >{driver}/unbind")
    assert until(sound_after_a_press, lambda sound: sound["error"])["device"] is None
    number = cabinet.machine.sh("readlink /proc/asound/Dummy")
    cabinet.machine.sh(f"cd {driver}; echo snd_aloop.1 >unbind; echo snd_aloop.1 >bind")
    cabinet.machine.sh(f"echo snd_aloop.0 >{driver}/bind")
    assert cabinet.machine.sh("readlink /proc/asound/Loopback") == number
    assert "Loopback" in until(sound_after_a_press, lambda sound: sound["device"])["device"]
