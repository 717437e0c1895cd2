"""Panels that must be flushed, through the driver in panel.c. CABINET_EVERY_LAYOUT=1 tries more."""

import os

import numpy as np
import pytest
from cabinet import until

PARAMETERS = "/sys/module/panel/parameters"
BRIGHTNESS = "/sys/class/backlight/panel/brightness"
VFB = "/sys/bus/platform/drivers/vfb"
FBIOBLANK, POWER_DOWN = 0x4611, 4
STILL = {"display.fps": 1}

RGB565, XRGB, ARGB = "11 5 5 6 0 5 0 0", "16 8 8 8 0 8 0 0", "16 8 8 8 0 8 24 8"
# Width, height, virtual height, y offset, bits, stride and channels, as real screens report them.
LAYOUTS = [
    (480, 800, 800, 0, 16, 1024, RGB565),
    (480, 272, 544, 272, 32, 1920, "0 8 8 8 16 8 24 8"),
    (1366, 768, 768, 0, 16, 2752, RGB565),
    (1280, 720, 2160, 720, 32, 7680, ARGB),
    (1920, 1080, 1080, 0, 32, 7680, XRGB),
    (800, 480, 480, 0, 32, 3200, ARGB),
    (800, 480, 480, 0, 24, 2400, XRGB),
    (320, 240, 240, 0, 16, 640, RGB565),
    (1100, 790, 790, 0, 32, 4416, XRGB),
    (1920, 1200, 1200, 0, 16, 3840, RGB565),
    (1080, 1280, 1280, 0, 32, 4352, ARGB),
    (800, 600, 600, 0, 16, 1600, RGB565),
    (800, 600, 600, 0, 32, 3200, ARGB),
    (480, 272, 272, 0, 32, 1920, XRGB),
]
SMALL = (320, 240, 240, 0, 16, 640, RGB565)


@pytest.fixture
def plug(machine, afterwards):
    """Puts a panel in the place of the last. It is named as an SPI one, so it is preferred."""

    def plug(layout, flush_ms=20):
        *numbers, channels = layout
        words = " ".join(map(str, ["fb_ili9341", *numbers, flush_ms, channels]))
        machine.write(f"{PARAMETERS}/plug", words)

    afterwards(f"echo 0 >{PARAMETERS}/jammed; echo none >{PARAMETERS}/plug")
    return plug


@pytest.mark.slow
def test_a_panel_that_replaces_another_is_drawn_by_its_own_layout(cabinet, plug):
    layouts = LAYOUTS if os.environ.get("CABINET_EVERY_LAYOUT") else LAYOUTS[:2]
    for index, layout in enumerate(layouts):
        cabinet.configure(STILL | {"display.rotation": (index + 1) % 4 * 90})
        plug(layout)
        cabinet.wait_for_device(f"(fb_ili9341), {layout[0]}x{layout[1]} at {layout[4]} bits")
        cabinet.wait_until_shown("/dev/fb1")


def test_a_driver_that_reports_nonsense_is_refused_with_the_reason(cabinet, plug):
    cabinet.configure({"display.device": "fb_ili9341"})
    for layout, words in [
        ((0, 0, 0, 0, 16, 0, RGB565), "is 0x0"),
        ((320, 240, 240, 0, 16, 320, RGB565), "cannot hold 320x240"),
        ((320, 240, 240, 9999, 16, 640, "0 0 0 0 99 99 0 0"), "320x240 at 16 bits"),
    ]:
        plug(layout)
        cabinet.wait_for(lambda state, words=words: words in str(state["devices"]["screen"]))
    assert "cure': '" not in str(cabinet.state()["devices"]["screen"])


def test_a_status_display_does_not_hide_the_real_screen(cabinet, plug):
    plug(SMALL)
    cabinet.wait_for_device("(fb_ili9341), 320x240")
    plug((128, 64, 64, 0, 16, 256, RGB565))
    cabinet.wait_for_device("(Virtual FB), 800x480")
    since = cabinet.state()["time_ms"]
    later = cabinet.wait_for(lambda state: state["time_ms"] > since + 1500)
    assert "(Virtual FB), 800x480" in str(later["devices"])


def test_a_flush_that_never_ends_holds_up_neither_input_nor_the_game(cabinet, machine, plug):
    cabinet.configure(STILL | {"cabinet.games": ["moles"], "moles.hidden_time": "0ms"})
    plug(SMALL)
    cabinet.wait_for_device("(fb_ili9341)")
    until(lambda: machine.screenshot("/dev/fb1").any())
    machine.write(f"{PARAMETERS}/jammed", "1")
    cabinet.open_game("moles", "buttons")
    stuck = machine.screenshot("/dev/fb1")
    for _ in range(2):
        cabinet.whack(cabinet.key_hole)
    assert np.array_equal(stuck, machine.screenshot("/dev/fb1"))
    machine.write(f"{PARAMETERS}/jammed", "0")
    cabinet.wait_until_shown("/dev/fb1")


@pytest.mark.slow
def test_the_backlight_is_off_in_sleep_and_a_start_lights_a_dark_panel(cabinet, machine, plug):
    def brightness():
        return int(machine.read(BRIGHTNESS))

    plug(SMALL)
    for settings, expected in (({"sleep.after": "1s"}, 0), ({}, 90), ({"sleep.after": "1s"}, 0)):
        cabinet.configure(settings)
        until(brightness, expected.__eq__)
    machine.sh("systemctl kill -s KILL cabinet; systemctl stop cabinet")
    machine.ioctl("/dev/fb1", FBIOBLANK, POWER_DOWN)
    assert not machine.screenshot("/dev/fb1").any()
    cabinet.write_config({})
    cabinet.restart()
    until(lambda: brightness() > 0 and machine.screenshot("/dev/fb1").any())


def test_a_screen_named_by_its_driver_is_found_under_another_number(
    cabinet, machine, afterwards, plug
):
    afterwards(f"echo none >{PARAMETERS}/plug; cd {VFB}; echo vfb.0 >unbind; echo vfb.0 >bind")
    cabinet.configure({"display.device": "Virtual FB"})
    machine.write(f"{VFB}/unbind", "vfb.0")
    plug(SMALL)
    machine.write(f"{VFB}/bind", "vfb.0")
    cabinet.wait_for_device("/dev/fb1 (Virtual FB),")
