"""What reaches the framebuffer, read back by the layout that the kernel states."""

import pytest
from cabinet import Listener, until

STILL = {"display.fps": 1}
VFB = "/sys/bus/platform/drivers/vfb"


@pytest.mark.parametrize("mode", ["800 480 800 480 16", "800 480 800 480 24", "683 384 704 768 32"])
def test_the_framebuffer_equals_the_screenshot_in_each_mode(cabinet, machine, mode):
    width, height, *_, bits = mode.split()
    cabinet.configure(STILL)
    machine.sh(f"fbset -g {mode}")
    cabinet.wait_for_device(f"{width}x{height} at {bits} bits")
    assert cabinet.wait_until_shown().shape == (int(height), int(width), 3)


@pytest.mark.slow
def test_a_panned_screen_is_drawn_on_the_page_that_shows(cabinet, machine):
    cabinet.configure(STILL)
    machine.sh("fbset -g 800 480 800 960 16")
    cabinet.wait_until_shown()
    pan = (
        "import fcntl, struct; fb = open('/dev/fb0'); mode = bytearray(160); "
        "fcntl.ioctl(fb, 0x4600, mode); struct.pack_into('I', mode, 20, 480); "
        "fcntl.ioctl(fb, 0x4606, mode)"
    )
    machine.sh(f'python3 -c "{pan}"')
    cabinet.wait_until_shown()


@pytest.mark.slow
def test_picture_and_touch_turn_together(cabinet, machine):
    for rotation in (90, 180, 270, 0):
        cabinet.configure(STILL | {"display.rotation": rotation})
        height, width, _ = cabinet.wait_until_shown().shape
        assert (width, height) == ((480, 800) if rotation % 180 else (800, 480))
        with Listener(machine) as listener:
            for x, y in ((2, 2), (width - 3, 2), (2, height - 3)):
                cabinet.touch((x, y))
                assert listener.take(2)[0] == {"touch": "down", "x": x, "y": y}


@pytest.mark.slow
def test_a_depth_that_cannot_be_drawn_is_refused_until_it_changes(cabinet, machine):
    cabinet.configure(STILL)
    machine.sh("fbset -depth 8")
    cabinet.wait_for_device("has 8 bits a pixel, not 16, 24 or 32")
    machine.sh("fbset -depth 32")
    cabinet.wait_until_shown()


@pytest.mark.slow
def test_it_waits_for_a_screen_says_so_once_and_draws_when_one_comes(cabinet, machine, afterwards):
    afterwards(f"echo vfb.0 >{VFB}/bind")
    cabinet.configure(STILL)
    machine.sh(f"echo vfb.0 >{VFB}/unbind")
    cabinet.wait_for_device("waiting for a framebuffer")
    cabinet.restart()
    since = cabinet.state()["time_ms"]
    cabinet.wait_for(lambda state: state["time_ms"] > since + 4000)
    assert until(cabinet.journal, lambda log: "cabinet sim" in log).count("waiting for a") == 1
    machine.sh(f"echo vfb.0 >{VFB}/bind")
    cabinet.wait_until_shown()


def test_a_wrong_device_path_gives_the_cause_and_the_cure(cabinet, machine):
    cabinet.configure({"display.device": "/dev/fb7"})
    cabinet.wait_for_device("name one of /dev/fb0 (Virtual FB)")
    cabinet.configure({"display.device": "/dev/null"})
    cabinet.wait_for_device("which is not a framebuffer")


@pytest.mark.slow
def test_a_margin_is_black_and_touches_still_land_under_the_finger(cabinet, machine):
    cabinet.configure(STILL | {"display.margin": 5})
    cabinet.wait_for_device("drawn at 720x432")
    picture = until(machine.screenshot, lambda it: it[24:-24, 40:-40].any(axis=2).all())
    assert picture.any(axis=2).sum() == 720 * 432
    with Listener(machine) as listener:
        cabinet.touch((140, 424))
        assert listener.take(2)[0] == {"touch": "down", "x": 100, "y": 400}
