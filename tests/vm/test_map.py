"""`cabinet map`, and devices that say one thing and do another."""

import dataclasses

import devices as dev
import pytest
from cabinet import CONFIG, Listener, until
from devices import ABS_X, ABS_Y, EV_ABS, EV_KEY, frame

# Mounted a quarter turn round: up, down, left, right, then two buttons.
TURNED = [(EV_ABS, ABS_X, 0), (EV_ABS, ABS_X, 255), (EV_ABS, ABS_Y, 255), (EV_ABS, ABS_Y, 0)]
TURNED += [(EV_KEY, 292, 1), (EV_KEY, 293, 1)]
UPRIGHT = [(EV_ABS, ABS_Y, 0), (EV_ABS, ABS_Y, 255), (EV_ABS, ABS_X, 0), (EV_ABS, ABS_X, 255)]
UPRIGHT += [(EV_KEY, 293, 1), (EV_KEY, 292, 1)]
CONTROLS = ["up", "down", "left", "right", "start", "back"]


def push(machine, pad, change):
    kind, code, _ = change
    machine.emit(pad, frame(0.4, change) + frame(0.5, (kind, code, 128 if kind == EV_ABS else 0)))


def plug_pad(cabinet, pad, port):
    cabinet.machine.plug(pad, dataclasses.replace(dev.GAMEPAD, name=pad, port=f"usb-1.{port}"))
    cabinet.machine.emit(pad, frame(0, (EV_ABS, ABS_X, 128), (EV_ABS, ABS_Y, 128)))
    cabinet.wait_for_device(f'"{pad}"')


def heard(machine, pad, changes):
    with Listener(machine) as listener:
        for change in changes:
            push(machine, pad, change)
        return [(it["control"], it.get("player")) for it in listener.take(2 * len(changes))[::2]]


def test_the_service_menu_learns_a_turned_stick_and_writes_the_config(cabinet, machine):
    plug_pad(cabinet, "first", 2)
    machine.key("f2")
    cabinet.wait_for_screen("service.menu")
    cabinet.tap_target("map")
    cabinet.wait_for_screen("service.map")
    for change in [*TURNED, TURNED[4]]:
        push(machine, "first", change)
    cabinet.wait_for(lambda state: state["config"]["keys"]["up"] == ["-ABS_X"])
    until(cabinet.journal, lambda log: "The controls are saved." in log)
    assert heard(machine, "first", TURNED) == [(control, None) for control in CONTROLS]


@pytest.mark.slow
@pytest.mark.parametrize("service", ["start", "stop"])
def test_map_asks_each_player_and_one_code_may_differ_on_their_pads(cabinet, machine, service):
    plug_pad(cabinet, "first", 2)
    plug_pad(cabinet, "second", 3)
    machine.sh(f"systemctl {service} cabinet; : >/run/asked; cabinet map >/run/asked 2>&1 &")
    until(lambda: "Player 1: up?" in machine.read("/run/asked"))
    for change in [*TURNED, TURNED[4], TURNED[4]]:
        push(machine, "first", change)
    for change in UPRIGHT:
        push(machine, "second", change)
    until(lambda: machine.read("/run/asked"), lambda said: "The controls are saved." in said)
    print(machine.read(CONFIG))
    machine.sh("systemctl start cabinet")
    cabinet.wait_for_device("for player 2")
    assert heard(machine, "first", TURNED) == [(control, None) for control in CONTROLS]
    assert heard(machine, "second", UPRIGHT) == [(control, 2) for control in CONTROLS]


@pytest.mark.slow
def test_calibration_mends_a_panel_whose_ranges_are_exchanged(cabinet, machine):
    def tap(x, y):
        place = (EV_ABS, dev.ABS_MT_X, x), (EV_ABS, dev.ABS_MT_Y, y)
        land = frame(0, (EV_ABS, dev.ABS_MT_TRACKING_ID, x + y), *place)
        machine.emit("panel", land + frame(0.1, (EV_ABS, dev.ABS_MT_TRACKING_ID, -1)))

    axes = dev.TOUCHSCREEN.axes | {dev.ABS_MT_X: (0, 480), dev.ABS_MT_Y: (0, 800)}
    machine.plug("panel", dataclasses.replace(dev.TOUCHSCREEN, name="goodix", axes=axes))
    cabinet.wait_for_device("goodix")
    machine.sh("cabinet calibrate")
    state = cabinet.wait_for_screen("service.calibrate")
    for _ in range(5):
        tap(*(cross := state["cross"]))
        state = cabinet.wait_for(lambda state, cross=cross: state.get("cross") != cross)
    with Listener(machine) as listener:
        tap(4000, 4000)
        for x, y in ((20, 20), (780, 22), (778, 460), (22, 458), (400, 240)):
            tap(x, y)
            down = listener.take(2)[0]
            assert (down["x"], down["y"]) == pytest.approx((x, y), abs=1)


@pytest.mark.slow
def test_a_remote_and_a_german_keyboard_work_and_a_badge_buys_nothing(cabinet, machine, afterwards):
    afterwards("rm /etc/default/keyboard")
    machine.write("/etc/default/keyboard", 'XKBLAYOUT="de"\n')
    remote = dev.Device("vc4-hdmi", ids=[0x1E, 0, 0, 1], codes={EV_KEY: [28, 103, 174, 0x160]})
    machine.plug("remote", remote)
    cabinet.configure({"credits.coins_per_game": 1})
    cabinet.wait_for_device('remote control "vc4-hdmi"')
    with Listener(machine) as listener:
        badge = [(dev.KEYS[key], value) for key in [*"5150", "enter"] for value in (1, 0)]
        machine.emit("keyboard", [it for edge in badge for it in frame(0, (EV_KEY, *edge))])
        machine.sh("sleep 0.5")
        push(machine, "remote", (EV_KEY, 0x160, 1))
        machine.key("y")
        assert [it.get("key", it.get("control")) for it in listener.take(4)[::2]] == ["start", "z"]
    assert cabinet.state()["credits"] == 0
