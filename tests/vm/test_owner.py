"""Editing the config over SSH, and `cabinet doctor`."""

import json
import re

import pytest
from cabinet import CONFIG, PINS, until

DATA = "/var/lib/cabinet"


def edit_with_vim(machine, command):
    """Saves as vim does by default on most files: by renaming the old one away."""
    vim = f"vi -es -c 'set writebackup backupcopy=no' -c '{command}' -c wq {CONFIG}"
    inode = f"stat -c %i {CONFIG}"
    before, after = machine.sh(f"exec 3<{CONFIG}; {inode}; {vim}; {inode}").split()
    assert before != after


def test_three_vim_saves_in_a_row_each_apply(cabinet, machine):
    for step in (1100, 1200, 1300):
        edit_with_vim(machine, f'%s/^snake.step = .*/snake.step = "{step}ms"/')
        cabinet.wait_for(lambda state, step=step: state["config"]["snake"]["step"] == step)
    assert until(cabinet.journal, lambda log: log.count("snake.step") == 3)


@pytest.mark.slow
def test_a_broken_save_during_a_game_and_then_a_reboot_lose_nothing(cabinet, machine):
    cabinet.configure({"cabinet.name": "KEPT", "cabinet.games": ["moles"]})
    cabinet.open_game("moles", "buttons")
    cabinet.whack(cabinet.touch_hole)
    edit_with_vim(machine, "$ s/$/\\rsnake.stpe = 5/")
    state = cabinet.wait_for(lambda state: state["config_error"])
    assert (state["screen"], state["score"]) == ("moles.play", 1)
    assert "stpe" in state["config_error"]
    assert machine.run("systemctl reload cabinet")[0] != 0
    assert "stpe" in machine.sh("systemctl status cabinet -n 0")
    cabinet.press("back")
    cabinet.wait_for_screen("moles.over")

    machine.reboot()
    state = cabinet.wait_for_screen("attract.title")
    assert state["config"]["cabinet"]["name"] == "KEPT"
    assert "stpe" in state["config_error"]
    assert json.loads(machine.sh("cabinet scores --json"))["score"] == 1


def faults(machine):
    status, output = machine.run("cabinet doctor --json 2>/dev/null")
    found = [finding for finding in map(json.loads, output.splitlines()) if finding["cure"]]
    assert status == (1 if found else 0)
    return found


def fault(machine, words):
    """Waits until the doctor names it, and returns the cure."""
    found = until(lambda: faults(machine), lambda found: words in str(found))
    return next(finding["cure"] for finding in found if words in finding["summary"])


def node_of(cabinet, name):
    return re.search(f'{name}" at (/dev/input/\\w+)', str(cabinet.state()["devices"]))[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "service", ["restart", pytest.param("stop", marks=pytest.mark.slow)], ids=["running", "stopped"]
)
def test_the_doctor_names_each_fault_and_its_cure(cabinet, machine, afterwards, service):
    def healthy():
        until(lambda: faults(machine), lambda found: not found)

    def hold(unit, command):
        """Another program takes something while the cabinet is not looking."""
        afterwards(f"systemctl stop {unit}")
        machine.sh(f"systemd-run --collect -u {unit} {command}")

    cabinet.write_config({"sound.device": "auto", "sound.attract": "never"})
    touchscreen = node_of(cabinet, "bench touchscreen")
    machine.sh(f"systemctl {service} cabinet")
    healthy()
    assert "10 pins on /dev/gpiochip" in machine.sh("cabinet doctor")

    machine.sh("systemctl stop cabinet")
    grab = "f = open(sys.argv[1]); fcntl.ioctl(f, 0x40044590, 1); open('/run/held', 'w')"
    hold("grabber", f'python3 -c "import fcntl, signal, sys; {grab}; signal.pause()" {touchscreen}')
    hold("lamp", f"gpioset --mode=signal pinctrl-bcm2711 {PINS['start']}=1")
    until(lambda: machine.run("gpioinfo | grep -q gpioset && rm /run/held")[0] == 0)
    afterwards("chgrp video /dev/fb0")
    machine.sh(f"chgrp root /dev/fb0; systemctl {service} cabinet")
    assert f"fuser -v {touchscreen}" in fault(machine, "is busy")
    assert "config set gpio.buttons.start" in fault(
        machine, "GPIO 17, in gpio.buttons.start, is taken by gpioset"
    )
    assert "9 pins on" in machine.run("cabinet doctor")[1]
    machine.sh(fault(machine, "/dev/fb0").partition(": ")[2].replace("sudo ", ""))
    machine.sh("systemctl stop grabber lamp")
    healthy()

    machine.unplug("touchscreen")
    machine.sh("cabinet config set moles.stick off")
    assert "unset moles.stick" in fault(machine, "no touchscreen")
    cabinet.write_config({"display.device": "fb_ili9341"})
    assert "Virtual FB" in fault(machine, "fb_ili9341")
    assert fault(machine, "absent")
    machine.sh(f"echo 'sound.volume = 900' >>{CONFIG}")
    assert CONFIG in fault(machine, "900")

    afterwards(f"umount -l {DATA}; umount -l {DATA}; rm -rf /run/layers")
    machine.sh(f"mount -t tmpfs -o size=64k none {DATA}; cat /dev/zero >{DATA}/filler; true")
    assert "make room" in fault(machine, "full disk")
    machine.sh("mkdir -p /run/layers/{l,u,w}")
    machine.sh(f"cd /run/layers; mount -t overlay -o lowerdir=l,upperdir=u,workdir=w none {DATA}")
    assert "disable_overlayfs" in fault(machine, "overlay")
