"""What the daemon takes of a small board. Nothing here is timed."""

import pytest
from cabinet import until


def account(machine, process, name):
    """A line of the kernel's account of the loop's thread."""
    return int(machine.sh(f"grep ^{name}: /proc/{process}/status").split()[1])


def wait_until_all_is_painted(machine, process):
    studio = f"$(grep -lx studio /proc/{process}/task/*/comm | sed s/comm/status/)"
    until(lambda: machine.sh(f"grep ^State: {studio}"), lambda state: "sleeping" in state)


@pytest.mark.parametrize(("mode", "most_mib"), [("800 480", 16), ("1920 1080", 56)])
def test_memory_stays_small_with_every_game_visited(cabinet, machine, mode, most_mib):
    machine.sh(f"fbset -g {mode} {mode} 32")
    cabinet.configure({"display.fps": 1, "sound.device": "Loopback"})
    process = cabinet.wait_for(lambda state: state["size"] == mode.replace(" ", "x"))["pid"]
    for game in ("snake", "labyrinth", "moles"):
        cabinet.open_game(game, "keys")
        wait_until_all_is_painted(machine, process)
        machine.sh("cabinet service")
        cabinet.press("back")
        cabinet.wait_for_screen("attract.title")
    resident, peak = (account(machine, process, name) / 1024 for name in ("VmRSS", "VmHWM"))
    print(f"resident: {resident:.1f} MiB; at its peak: {peak:.1f} MiB")
    assert resident <= most_mib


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
