"""Synthetic devices behind real evdev and GPIO, heard through `cabinet inputs`."""

import devices as dev
import pytest
from cabinet import PINS, Listener, until
from devices import EV_ABS, EV_KEY, EV_REL, frame

CHIPS = "/sys/kernel/config/gpio-sim"


def pressed(control, is_pressed=True):
    return {"control": control, "pressed": is_pressed}


def pushed(control):
    return [pressed(control), pressed(control, False)]


@pytest.fixture
def listener(cabinet, machine):
    with Listener(machine) as listener:
        yield listener


def plug(cabinet, device):
    cabinet.machine.plug(device.name, device)
    cabinet.wait_for_device(device.name)
    return device.name


def test_encoders_gamepads_and_mice_need_no_config(cabinet, machine, listener):
    machine.key("o", on=plug(cabinet, dev.ENCODER))
    assert listener.take(2) == pushed("start")

    noise = [event for x in (120, 135, 110, 140) for event in frame(0, (EV_ABS, dev.ABS_X, x))]
    right = frame(0, (EV_ABS, dev.ABS_X, 255)) + frame(0, (EV_ABS, dev.ABS_X, 128))
    machine.emit(plug(cabinet, dev.GAMEPAD), noise + right)
    assert listener.take(2) == pushed("right")

    # A host that stalls the guest in mid-bounce makes real presses of it, so it may try again.
    def bounce():
        edges = [(0, 1), (0, 0), (0, 1), (0.3, 0), (0.3, 1), (0.3, 0)]
        frames = [frame(at, (EV_KEY, dev.BTN_TRIGGER + 1, down)) for at, down in edges]
        machine.emit(dev.GAMEPAD.name, [event for one in frames for event in one])
        return listener.take(2)

    until(bounce, lambda heard: heard == pushed("back"))

    click = frame(0, (EV_REL, 0, -390), (EV_REL, 1, -230), (EV_KEY, dev.BTN_LEFT, 1))
    machine.emit(plug(cabinet, dev.MOUSE), click)
    assert listener.take(1) == [{"touch": "down", "x": 10, "y": 10}]


def test_a_resistive_panel_taps_where_it_settles(cabinet, machine, listener):
    wild = frame(
        0,
        (EV_KEY, dev.BTN_TOUCH, 1),
        (EV_ABS, dev.ABS_X, 4000),
        (EV_ABS, dev.ABS_Y, 90),
        (EV_ABS, dev.ABS_PRESSURE, 20),
    )
    steady = frame(0, (EV_ABS, dev.ABS_X, 1024), (EV_ABS, dev.ABS_Y, 2048))
    machine.emit(plug(cabinet, dev.RESISTIVE), wild + steady)
    assert listener.take(1) == [{"touch": "down", "x": 200, "y": 240}]


def test_panels_that_click_or_send_nameless_contacts_tap_once_a_press(cabinet, machine, listener):
    def clicking(down):
        return (EV_ABS, dev.ABS_X, 1024), (EV_ABS, dev.ABS_Y, 2048), (EV_KEY, dev.BTN_LEFT, down)

    def nameless(size):
        axes = {dev.ABS_MT_X: 1024, dev.ABS_MT_Y: 2048, dev.ABS_MT_TOUCH_MAJOR: size}
        return *((EV_ABS, *axis) for axis in axes.items()), (dev.EV_SYN, dev.SYN_MT_REPORT, 0)

    tap = [{"touch": phase, "x": 200, "y": 240} for phase in ("down", "up")]
    for device, say in ((dev.CLICKING_PANEL, clicking), (dev.NAMELESS_PANEL, nameless)):
        panel = plug(cabinet, device)
        for _ in range(2):
            machine.emit(panel, frame(0, *say(1)) + frame(0.05, *say(0)))
            assert listener.take(2) == tap


@pytest.mark.slow
def test_neither_a_phantom_tap_nor_a_trembling_stick_keeps_attract_mode_away(cabinet, machine):
    pad = plug(cabinet, dev.GAMEPAD)
    cabinet.configure({"timings.menu_idle": "3s"})
    cabinet.press("start")
    cabinet.wait_for_screen("menu")

    def screen_after_noise():
        contact = [(EV_ABS, dev.ABS_MT_TRACKING_ID, name) for name in (1, -1)]
        machine.emit("touchscreen", frame(0, *contact))
        machine.emit(pad, frame(0, (EV_ABS, dev.ABS_X, 110)) + frame(0, (EV_ABS, dev.ABS_X, 140)))
        return cabinet.state()["screen"]

    until(screen_after_noise, "attract.title".__eq__)
    assert {screen_after_noise() for _ in range(10)} == {"attract.title"}


def test_a_lost_device_lets_go_and_works_again_under_another_number(cabinet, machine, listener):
    machine.emit("keyboard", frame(0, (EV_KEY, dev.KEYS["left"], 1)))
    machine.emit("touchscreen", frame(0, (EV_ABS, dev.ABS_MT_TRACKING_ID, 1)))
    listener.take(2)
    machine.unplug("keyboard")
    machine.unplug("touchscreen")
    let_go = listener.take(2)
    assert pressed("left", False) | {"key": "left"} in let_go
    assert "up" in [heard.get("touch") for heard in let_go]
    until(cabinet.journal, lambda log: "no touchscreen" in log)
    cabinet.press("up")
    assert listener.take(2) == pushed("up")

    plug(cabinet, dev.GAMEPAD)
    machine.plug("touchscreen", dev.TOUCHSCREEN)
    cabinet.wait_for_device(dev.TOUCHSCREEN.name)
    cabinet.touch((5, 6))
    assert listener.take(2)[0] == {"touch": "down", "x": 5, "y": 6}
    assert cabinet.journal().count("no touchscreen") == 1


def test_nothing_sticks_when_the_kernel_drops_events(cabinet, machine, listener):
    machine.emit("touchscreen", frame(0, (EV_ABS, dev.ABS_MT_TRACKING_ID, 1)))
    listener.take(1)
    machine.sh("systemctl kill -s STOP cabinet")
    lift = frame(0, (EV_ABS, dev.ABS_MT_TRACKING_ID, -1))
    flood = [event for x in range(1500) for event in frame(0, (EV_ABS, dev.ABS_MT_X, x))]
    machine.emit("touchscreen", lift + flood)
    machine.sh("systemctl kill -s CONT cabinet")
    assert [heard["touch"] for heard in listener.take(1)] == ["up"]
    # X is unchanged since the flood, so the kernel does not send it again.
    machine.touch([(1499 / 4095, 0.25)])
    assert listener.take(2)[0] == {"touch": "down", "x": 292, "y": 120}


def test_a_bouncing_switch_moves_once_and_a_held_button_blocks_no_other(cabinet, machine, listener):
    # A host that stalls the guest in mid-bounce makes real presses of it, so it may try again.
    def bounce():
        machine.drive(PINS["up"], *[(0, 0), (1, 0)] * 2, (0, 0.3), *[(1, 0), (0, 0)] * 2, (1, 0.3))
        return listener.take(2)

    until(bounce, lambda heard: heard == pushed("up"))
    machine.drive(PINS["down"], (0, 0.1))
    cabinet.press("left")
    assert listener.take(3) == [pressed("down"), *pushed("left")]


@pytest.mark.slow
def test_pins_and_keys_follow_a_reload(cabinet, machine, listener):
    machine.drive(PINS["up"], (0, 0))
    listener.take(1)
    cabinet.configure({"gpio.buttons.up": 4, "gpio.holes": [24], "keys.back": ["KEY_Z"]})
    cabinet.wait_for_device("11 pins")
    assert listener.take(1) == [pressed("up", False)]
    machine.press(PINS["up"])
    machine.press(4)
    machine.press(24)
    machine.key("z")
    assert listener.take(5) == [*pushed("up"), {"hole": 0}, *pushed("back")]
    cabinet.configure({"gpio.driver": "off"})
    until(lambda: "cabinet" not in machine.sh("gpioinfo"))
    cabinet.configure({"gpio.driver": "rppal"})
    cabinet.wait_for_device("the rppal driver needs a Raspberry Pi")


@pytest.mark.slow
def test_the_header_is_found_by_its_label_when_it_returns_under_another_number(
    cabinet, machine, listener, afterwards
):
    machine.drive(PINS["left"], (0, 0))
    listener.take(1)
    afterwards(f"cd {CHIPS}; echo 0 >other/live; rmdir other/bank0 other; echo 1 >pi/live")
    machine.sh(f"echo 0 >{CHIPS}/pi/live")
    assert listener.take(1) == [pressed("left", False)]
    cabinet.wait_for_device("no Raspberry Pi header")
    machine.sh(f"cd {CHIPS}; mkdir -p other/bank0; echo 1 >other/live; echo 1 >pi/live")
    cabinet.wait_for_device("10 pins on /dev/gpiochip1")
    cabinet.press("right")
    assert listener.take(2) == pushed("right")


@pytest.mark.slow
def test_inputs_hears_the_devices_itself_when_no_cabinet_runs(cabinet, machine):
    machine.sh("systemctl stop cabinet")
    with Listener(machine) as listener:
        cabinet.press("start")
        cabinet.touch((700, 100))
        assert listener.take(4)[:3] == [*pushed("start"), {"touch": "down", "x": 700, "y": 100}]
