"""The cabinet as a machine: coins, lamps, calibration, sleep, the clock and the service menu."""

import json
import shlex

import devices as dev
import pytest
from cabinet import until
from devices import EV_ABS, EV_KEY, frame

COIN, START_LAMP, HOLE_LAMPS = 4, 24, [8, 9, 10, 25]

READ_WORDS = """
import socket
link = socket.socket(socket.AF_UNIX)
link.connect("/run/cabinet/control.sock")
link.sendall(b'{"version":1,"request":"watch"}\\n"next"\\n')
lines = link.makefile("rb")
lines.readline()
print(lines.readline().decode())
"""
# The guest has no network card, but its kernel has a tunnel that can bear an address.
GIVE_ADDRESS = """
import fcntl, socket, struct
SIOCSIFFLAGS, SIOCSIFADDR, UP = 0x8914, 0x8916, 1
handle, address = socket.socket(), socket.inet_aton("192.0.2.7")
fcntl.ioctl(handle, SIOCSIFADDR, struct.pack("16sH2x4s16x", b"sit0", socket.AF_INET, address))
fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"sit0", UP))
"""
# What a time daemon does: it tells the kernel that the clock is wrong by at most 1,000 µs.
SYNCHRONISE = """
import ctypes
ADJ_MAXERROR = 4
assert ctypes.CDLL(None).adjtimex((ctypes.c_long * 26)(ADJ_MAXERROR, 0, 0, 1000)) >= 0
"""


def python(machine, program):
    return machine.sh(f"python3 -c {shlex.quote(program)}")


def words_on_screen(machine):
    return " ".join(words["text"] for words in json.loads(python(machine, READ_WORDS))["words"])


def is_lit(machine, line):
    return machine.sh(f"cat /sys/bus/gpio/devices/*/sim_gpio{line}/value").strip() == "1"


def wait_until_saved(cabinet):
    cabinet.wait_for(lambda state: state["store"]["unsaved"] == 0)


@pytest.mark.slow
def test_a_coin_buys_a_game_and_a_power_cut_in_it_gives_the_credit_back(cabinet, machine):
    price = {"credits.coins_per_game": 1, "credits.pulses_per_coin": 2}
    cabinet.configure(price | {"gpio.buttons.coin": COIN})
    cabinet.wait_for_device("11 pins")
    machine.sh("sync")
    machine.drive(COIN, *[(0, 0.025), (1, 0.1)] * 4)
    cabinet.wait_for(lambda state: state["credits"] == 2)
    assert cabinet.open_game("snake", "buttons")["credits"] == 1
    wait_until_saved(cabinet)
    machine.cut_power()
    machine.power_on()
    assert cabinet.wait_for_screen("attract.title")["credits"] == 2
    assert "the credit for its 1 coin is given back" in cabinet.journal()
    assert "Coins taken: 2. Not yet spent: 2." in machine.sh("cabinet audits")


@pytest.mark.slow
def test_lamps_follow_the_game_and_one_that_is_taken_fails_alone(cabinet, machine, afterwards):
    holder = machine.sh("gpioset -m signal gpiochip0 7=0 >/dev/null 2>&1 & echo $!").strip()
    afterwards(f"kill {holder}")
    until(lambda: "gpioset" in machine.sh("gpioinfo"))
    cabinet.configure({"gpio.lamps.start": START_LAMP, "gpio.lamps.holes": [*HOLE_LAMPS, 7]})
    cabinet.wait_for_device("GPIO 7, in gpio.lamps.holes, is taken by gpioset")
    for blink in (True, False, True):
        until(lambda: is_lit(machine, START_LAMP), blink.__eq__)

    cabinet.set_switches("0100")
    cabinet.open_game("moles", "keys")

    def lamps_and_moles():
        moles = [bool(hole["up"]) for hole in cabinet.state()["moles"]["holes"]]
        return [is_lit(machine, line) for line in HOLE_LAMPS], moles

    until(lamps_and_moles, lambda seen: seen[0] == seen[1] and any(seen[0]))
    assert not is_lit(machine, START_LAMP)
    machine.sh("systemctl stop cabinet")
    assert not any(is_lit(machine, line) for line in HOLE_LAMPS)


@pytest.mark.slow
def test_a_crooked_resistive_panel_starts_on_the_crosses_and_ends_true(cabinet, machine):
    def tap(x, y):
        """Its axes are swapped, one is mirrored, and neither reaches the ends of its range."""
        across, down = round(300 + 3500 * y / 480), round(3900 - 3600 * x / 800)
        place = (EV_ABS, dev.ABS_X, across), (EV_ABS, dev.ABS_Y, down)
        land = frame(0, (EV_KEY, dev.BTN_TOUCH, 1), (EV_ABS, dev.ABS_PRESSURE, 99), *place)
        lift = frame(0.15, (EV_KEY, dev.BTN_TOUCH, 0), (EV_ABS, dev.ABS_PRESSURE, 0))
        machine.emit("panel", land + lift)

    def taps_land_true():
        machine.sh("cabinet service")
        button = next(each for each in cabinet.state()["targets"] if each["name"] == "audits")
        tap(button["x"] + button["width"] - 8, button["y"] + 8)
        cabinet.wait_for_screen("service.audits")

    machine.unplug("touchscreen")
    cabinet.wait_for_device("no touchscreen")
    status, refusal = machine.run("cabinet calibrate")
    assert (status, "no touchscreen to calibrate" in refusal) == (1, True)

    machine.plug("panel", dev.RESISTIVE)
    machine.sh("systemctl restart cabinet")
    state = cabinet.wait_for_screen("service.calibrate")
    for _ in range(5):
        tap(*(cross := state["cross"]))
        state = cabinet.wait_for(lambda state, cross=cross: state.get("cross") != cross)
    assert state["screen"] == "attract.title"
    taps_land_true()
    cabinet.restart()
    taps_land_true()
    machine.sh("cabinet calibrate")
    assert cabinet.state()["screen"] == "service.calibrate"


def test_asleep_it_is_dark_and_seldom_wakes_and_a_touch_only_wakes_it(cabinet, machine):
    cabinet.configure({"sleep.after": "2s"})
    process = cabinet.wait_for_screen("sleep")["pid"]
    until(lambda: not machine.screenshot().any())

    def wake_ups_a_second():
        count = (
            f"cat /proc/{process}/task/*/status | awk '/^voluntary/ {{n += $2}} END {{print n}}'"
        )
        look = f"{count}; cut -d' ' -f1 /proc/uptime"
        before, began, after, ended = map(float, machine.sh(f"{look}; sleep 5; {look}").split())
        return (after - before) / (ended - began)

    print("wake-ups a second:", until(wake_ups_a_second, lambda rate: 0 < rate <= 2))

    def after_a_touch():
        cabinet.wait_for_screen("sleep")
        cabinet.touch((400, 240))
        return cabinet.state()["screen"]

    # On a busy host it may be asleep again before it is seen.
    assert until(after_a_touch, lambda screen: screen != "sleep") == "attract.title"


@pytest.mark.slow
def test_opening_hours_apply_only_while_the_clock_can_be_trusted(cabinet, machine, afterwards):
    def clock():
        cabinet.restart()
        return machine.sh("cabinet status | grep ^Clock")

    reset = "date -s @$(cat /sys/class/rtc/rtc0/since_epoch)"
    afterwards(reset)
    cabinet.write_config({"sleep.opening_hours": ["Sun 03:00-03:01"]})
    machine.sh(reset)
    assert "from the real-time clock; opening hours apply" in clock()
    machine.sh("date -s '2 days'")
    assert "opening hours are NOT applied" in clock()
    python(machine, SYNCHRONISE)
    assert "synchronised; opening hours apply" in clock()


@pytest.mark.slow
def test_the_service_menu_sets_the_volume_shows_the_address_and_shuts_down(cabinet, machine):
    def visit(item):
        machine.sh("cabinet service")
        cabinet.tap_target(item)
        cabinet.wait_for_screen(f"service.{item}")

    visit("network")
    until(lambda: words_on_screen(machine), lambda words: "No network address" in words)
    python(machine, GIVE_ADDRESS)
    visit("network")
    until(lambda: words_on_screen(machine), lambda words: "192.0.2.7" in words)

    quieter = cabinet.state()["sound"]["volume"] - 10
    visit("sound")
    cabinet.tap_target("quieter")
    cabinet.wait_for(lambda state: state["sound"]["volume"] == quieter)

    visit("shutdown")
    cabinet.tap_target("confirm")
    machine.wait_until_off()
    assert "reboot: Power down" in machine.console()
    machine.power_on()
    assert cabinet.wait_for_screen("attract.title")["sound"]["volume"] == quieter
