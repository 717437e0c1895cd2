"""The second player's devices behind real evdev and GPIO, heard through `cabinet inputs`."""

import devices as dev
import pytest
from cabinet import PINS, Listener
from devices import EV_ABS, EV_KEY, frame
from players import SECOND_PINS, TwoEncoders, TwoOnTheHeader


def pushed(player, control):
    whose = {"player": 2} if player == 2 else {}
    return [{"control": control, "pressed": down} | whose for down in (True, False)]


@pytest.fixture
def listener(cabinet, machine):
    with Listener(machine) as listener:
        yield listener


def assert_heard(listener, controls, players=(1, 2), names=("left", "start")):
    for player in players:
        for name in names:
            controls.press(player, name)
            assert listener.take(2) == pushed(player, name)


@pytest.mark.slow
def test_identical_encoders_keep_their_players_over_a_replug_and_a_restart(cabinet, machine):
    encoders = TwoEncoders(cabinet)
    with Listener(machine) as listener:
        assert_heard(listener, encoders, names=PINS)
        encoders.unplug(1)
        assert_heard(listener, encoders, players=[2])
        encoders.unplug(2)
        encoders.plug(2)
        encoders.plug(1)
        assert_heard(listener, encoders)

    # The second player's now has the lower event number, and a new run remembers nothing.
    cabinet.restart()
    cabinet.wait_for_device("for player 2")
    with Listener(machine) as listener:
        assert_heard(listener, encoders)
    for command in ("status", "doctor"):
        report = machine.run(f"cabinet {command}")[1]
        assert 0 < report.index("for player 2") < report.index("for player 1")


def test_the_second_players_encoder_works_the_menu_alone(cabinet):
    encoders = TwoEncoders(cabinet)
    encoders.unplug(1)
    for screen in ("menu", "snake.title"):
        encoders.press(2, "start")
        cabinet.wait_for_screen(screen)


def test_a_xin_mo_is_two_players(cabinet, machine, listener):
    machine.plug("xin-mo", dev.XIN_MO)
    cabinet.wait_for_device("for players 1 and 2")
    for kind, code, value, player, control in (
        (EV_ABS, dev.ABS_X, -1, 1, "left"),
        (EV_ABS, dev.ABS_Z, -1, 2, "left"),
        (EV_ABS, dev.ABS_RX, 1, 2, "down"),
        (EV_KEY, dev.BTN_TRIGGER, 1, 1, "start"),
        (EV_KEY, dev.BTN_TRIGGER + 11, 1, 2, "start"),
    ):
        machine.emit("xin-mo", frame(0, (kind, code, value)) + frame(0.05, (kind, code, 0)))
        assert listener.take(2) == pushed(player, control)


def test_an_ipac_is_two_players_and_a_keyboard_still_types(cabinet, machine, listener):
    machine.plug("i-pac", dev.ENCODER)
    cabinet.wait_for_device("for players 1 and 2")
    second = {"r": "up", "f": "down", "d": "left", "g": "right", "a": "start", "2": "start"}
    for player, keys in ((1, {"up": "up", "1": "start"}), (2, second)):
        for key, control in keys.items():
            machine.key(key, on="i-pac")
            assert listener.take(2) == pushed(player, control)
    machine.key("r")
    assert listener.take(2)[0] == {"key": "r", "pressed": True}


@pytest.mark.slow
def test_the_second_players_pins_and_keys_follow_a_reload(cabinet, machine, listener):
    assert_heard(listener, TwoOnTheHeader(cabinet), names=PINS)
    machine.drive(SECOND_PINS["up"], (0, 0))
    held = listener.take(1)
    cabinet.configure({"keys.player2.left": ["KEY_J"]})
    assert held + listener.take(1) == pushed(2, "up")
    machine.key("j")
    assert listener.take(2) == pushed(2, "left")
