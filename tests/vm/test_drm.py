"""Graphics cards: page flips on QEMU's display and on vkms, and the framebuffers behind them."""

import json

import numpy as np
import pytest
from cabinet import Listener, until
from test_service import KDGETMODE, TEXT, console
from test_thrift import memory_after_every_game

STILL = {"display.fps": 1, "display.standby": True}
DRM = STILL | {"display.driver": "drm"}
NAMES = {"bochs": "bochs-drmdrmfb", "vkms": "vkmsdrmfb", "virtio-gpu": "virtio_gpudrmfb"}


@pytest.fixture
def plug_card(cabinet, machine):
    """Loads a driver, and returns the settings that choose its screen."""

    def plug(driver, device=None):
        loaded.append(driver)
        machine.load_driver(driver, device)
        return {"display.device": NAMES[driver]}

    loaded = []
    yield plug
    machine.sh("systemctl stop cabinet; sync")
    if loaded != ["bochs"]:
        # Unloading the others can hang this kernel.
        machine.cut_power()
        machine.power_on()
    else:
        machine.sh("rmmod bochs")


def framebuffer(machine):
    return f"/dev/fb{machine.sh('grep drmfb /proc/fb').split()[0]}"


def connector(machine, name):
    return machine.read(machine.sh(f"ls /sys/class/drm/card*-Virtual-*/{name}").split()[0]).strip()


def show_the_test_card(cabinet, machine):
    """It stands still, and is reached through screens that move."""
    machine.sh("cabinet service")
    cabinet.wait_for_screen("service.menu")
    machine.key("right")
    machine.key("enter")
    cabinet.wait_for_screen("service.display")


@pytest.mark.parametrize("driver", ["bochs", pytest.param("vkms", marks=pytest.mark.slow)])
def test_the_picture_equals_the_framebuffers_and_the_console_comes_back(
    cabinet, machine, plug_card, driver
):
    screen = plug_card(driver)
    cabinet.configure(STILL | screen)
    cabinet.wait_for_device("to keep motion from tearing")
    show_the_test_card(cabinet, machine)
    expected = cabinet.wait_until_shown(framebuffer(machine))

    cabinet.configure(DRM | screen)
    cabinet.wait_for_device("page flips")
    until(lambda: np.array_equal(machine.scanout(), expected))
    machine.key("esc")
    cabinet.wait_for_screen("service.menu")
    cabinet.wait_until_shown("scanout")

    machine.sh("systemctl stop cabinet")
    assert console(machine, KDGETMODE) == TEXT
    machine.sh(f"head -c 40000 /dev/urandom >{framebuffer(machine)}")
    until(lambda: np.array_equal(machine.scanout(), machine.screenshot(framebuffer(machine))))


@pytest.mark.slow
def test_no_buffer_is_written_while_it_is_on_show(cabinet, machine, plug_card):
    cabinet.configure(DRM | plug_card("vkms") | {"display.fps": 60, "display.mode": "640x480"})
    cabinet.wait_for_device("640x480 at 32 bits, page flips at 60 Hz")
    seen = json.loads(machine.sh("python3 /bench/scanout.py /dev/dri/card? watch 100"))
    print(seen)
    assert (seen["buffers"], seen["writes"]) == (2, 0)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [STILL, DRM], ids=["fbdev", "drm"])
def test_the_monitor_is_on_standby_in_sleep(cabinet, machine, plug_card, settings):
    screen = settings | plug_card("vkms")
    cabinet.configure(screen | {"sleep.after": "5s"})
    until(lambda: connector(machine, "dpms") == "Off")
    cabinet.configure(screen)
    machine.key("enter")
    until(lambda: connector(machine, "dpms") == "On")
    cabinet.wait_until_shown("scanout")
    cabinet.configure(screen | {"sleep.after": "1s", "timings.menu_idle": "1s"})
    until(lambda: connector(machine, "dpms") == "Off")
    machine.sh("systemctl stop cabinet")
    until(lambda: connector(machine, "dpms") == "On")


@pytest.mark.slow
def test_it_says_why_drm_cannot_be_had_and_follows_cards_and_cables(cabinet, machine, plug_card):
    cabinet.configure(DRM | {"display.mode": "801x601"})
    cabinet.wait_for_device("no graphics card has this screen")
    cabinet.wait_until_shown()
    plug_card("vkms")
    cabinet.wait_for_device("it does not offer display.mode")
    assert "800x600" in str(cabinet.state()["devices"])
    for state, words in (("off", "Virtual FB"), ("on", "page flips")):
        machine.sh(f"echo {state} | tee /sys/class/drm/card*-Virtual-*/status")
        cabinet.wait_for_device(words)
    cabinet.wait_until_shown("scanout")


@pytest.mark.slow
def test_a_4k_screen_is_drawn_at_1080p_by_either_driver(cabinet, machine, plug_card):
    screen = plug_card("bochs", "4k")
    cabinet.configure(DRM | screen)
    cabinet.wait_for_device("1920x1080 at 32 bits, page flips")
    show_the_test_card(cabinet, machine)
    picture = cabinet.wait_until_shown("scanout")
    cabinet.configure(STILL | screen)
    cabinet.wait_for_device("3840x2160 at 32 bits, drawn at 1920x1080 and doubled")
    doubled = picture.repeat(2, axis=0).repeat(2, axis=1)
    until(lambda: np.array_equal(machine.screenshot(framebuffer(machine)), doubled))


@pytest.mark.slow
@pytest.mark.parametrize("settings", [STILL, DRM], ids=["fbdev", "drm"])
def test_a_4k_screen_takes_at_most_80_mib(cabinet, machine, plug_card, settings):
    cabinet.write_config(settings | plug_card("bochs", "4k"))
    cabinet.restart()
    cabinet.wait_for(lambda state: state["size"] == "1920x1080")
    assert memory_after_every_game(cabinet, machine)["VmHWM"] <= 80


@pytest.mark.slow
def test_where_two_screens_share_a_framebuffer_the_picture_fills_the_panel(
    cabinet, machine, plug_card
):
    screen = plug_card("virtio-gpu")
    assert "geometry 720 600 800 1280" in machine.sh(f"fbset -fb {framebuffer(machine)}")
    cabinet.configure(STILL | screen)
    cabinet.wait_for_device("share it")
    cabinet.wait_for(lambda state: state["size"] == "720x1280")
    with Listener(machine) as listener:
        machine.touch([(0.5, 0.9)])
        assert listener.take(2)[0] == {"touch": "down", "x": 360, "y": 1152}
    cabinet.configure(DRM | screen)
    cabinet.wait_for_device("720x1280 at 32 bits, page flips")
