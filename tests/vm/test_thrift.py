"""What the daemon takes of a small board. Nothing here is timed."""

import os

import pytest
from cabinet import until

MOST_MIB = 16
SCREENS = ["16 bits", "32 bits", "flushed"]


@pytest.fixture(params=SCREENS if os.environ.get("CABINET_EVERY_LAYOUT") else SCREENS[:1])
def screen(request, cabinet, machine, afterwards):
    if request.param == "flushed":
        plug = "/sys/module/panel/parameters/plug"
        afterwards(f"echo none >{plug}")
        machine.write(plug, "fb_ili9341 800 480 480 0 16 1600 20 11 5 5 6 0 5 0 0")
        cabinet.wait_for_device("fb_ili9341")
    else:
        machine.sh(f"fbset -depth {request.param.split()[0]}")
        cabinet.wait_for_device(request.param)
    return request.param


def account(machine, process, name):
    """A line of the kernel's account of the loop's thread."""
    return int(machine.sh(f"grep ^{name}: /proc/{process}/status").split()[1])


def memory_after_every_game(cabinet, machine):
    process = cabinet.state()["pid"]
    for game in ("snake", "labyrinth", "moles"):
        cabinet.open_game(game, "keys")
        cabinet.wait_until_all_is_painted()
        machine.sh("cabinet service")
        cabinet.press("back")
        cabinet.wait_for_screen("attract.title")
    cabinet.wait_until_all_is_painted()
    names = ("VmRSS", "VmHWM", "RssAnon", "RssFile")
    mib = {name: round(account(machine, process, name) / 1024, 1) for name in names}
    print(mib)
    return mib


def test_resident_memory_stays_within_its_bound_with_every_game_visited(cabinet, machine, screen):
    cabinet.configure({"display.fps": 1, "sound.device": "Loopback"})
    peak = memory_after_every_game(cabinet, machine)["VmHWM"]
    assert peak <= MOST_MIB, f"at {screen}; tests/vm/list-hot-functions may mend it"


@pytest.mark.slow
def test_a_still_picture_is_not_drawn_again_and_an_input_is_drawn_at_once(cabinet, machine):
    cabinet.configure({"display.fps": 60})
    machine.sh("cabinet service")
    cabinet.wait_for_screen("service.menu")
    cabinet.tap_target("display")
    cabinet.wait_for_screen("service.display")

    def frames_a_second():
        before = cabinet.state()
        machine.sh("sleep 2")
        after = cabinet.state()
        return 1000 * (after["frames"] - before["frames"]) / (after["time_ms"] - before["time_ms"])

    until(frames_a_second, lambda rate: rate <= 3)
    bars = machine.screenshot()
    cabinet.press("start")
    until(lambda: (machine.screenshot() != bars).any())
