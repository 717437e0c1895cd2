"""The arm64 package under systemd 257, on the emulated Raspberry Pi 3B, from a blank card."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from cabinet import CONFIG, PINS, UNHURRIED, until
from test_pi import Player, steer, whack
from trixie import Trixie

HERE = Path(__file__).resolve().parent
RELEASE = "609138c"
BOOT = "/boot/firmware"

pytestmark = [pytest.mark.pi, pytest.mark.slow]


def built(*command):
    return Path(subprocess.check_output([HERE / command[0], *command[1:]], text=True).strip())


@pytest.fixture
def pi(request, tmp_path_factory):
    card, *flags = getattr(request, "param", ["card.img"])
    subprocess.run([HERE / "build-card", *flags], check=True)
    pi = Trixie(tmp_path_factory.mktemp("trixie"), card)
    yield pi
    pi.remove()


@pytest.fixture
def arm_package():
    return Path(os.environ.get("CABINET_DEB_ARM64") or built("build-package", "arm64"))


class Stranger(Player):
    """QEMU's header gives no edges, so the buttons are on the chip that is polled."""

    def listen(self):
        self.pi.sh("mkfifo /run/heard; cabinet inputs --json >/run/heard 2>&1 & exec 3</run/heard")
        assert "Listening to the running cabinet" in self.next_line()

    def press(self, control, by):
        for lines in ([PINS[control]], []):
            self.pi.ground_on_expander(*lines)
            self.hear(control=control, pressed=bool(lines))

    def tap(self, name):
        target = next(each for each in self.state()["targets"] if each["name"] == name)
        self.touch((target["x"] + target["width"] / 2, target["y"] + target["height"] / 2))


def write_config(pi, settings):
    settings = UNHURRIED | {"gpio.chip": "3d000000.expander", "display.fps": 2} | settings
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    pi.sh("\n".join([f"cat >{CONFIG} <<'END'", *lines, "END"]))


def test_from_a_blank_card_to_play_a_reload_a_reboot_a_shutdown_and_back_to_a_login(
    pi, arm_package, tmp_path
):
    player = Stranger(pi)
    pi.copy_to_card(arm_package, "cabinet.deb")
    pi.power_on()
    pi.ground_on_expander()
    assert "systemd 257" in pi.sh("systemctl --version")
    pi.sh(f"cd {BOOT}; apt-get install -y ./cabinet.deb </dev/null; cd /")
    report = pi.sh("SUDO_USER=pi cabinet setup --controls none --volume 0 --ssh")
    print(report)
    assert "Raspberry Pi 3 Model B" in report and "The cabinet is running" in report
    assert player.state()["screen"].startswith("attract.")
    until(lambda: len(np.unique(pi.screenshot().reshape(-1, 3), axis=0)) > 100)

    write_config(pi, {"cabinet.name": "ARM", "cabinet.logo": "absent.png"})
    assert pi.sh("systemctl reload cabinet; cabinet config get cabinet.name") == "ARM"
    player.wait_for(lambda state: "10 pins" in str(state["devices"]))
    player.listen()
    player.open_game("snake", "pins")
    steer(player, "pins")
    pi.sh("cabinet service")
    player.tap("back")
    player.open_game("moles", "tablet")
    whack(player, "tablet")

    write_config(pi, {})
    pi.shut_down("reboot")
    pi.power_on()
    pi.ground_on_expander()
    player.wait_for(lambda state: state["screen"] == "attract.title")
    assert '"game":"moles"' in pi.sh("cabinet scores --json")
    assert "absent.png" in pi.sh("cat /var/lib/cabinet/warnings.log")
    assert pi.sh("systemctl is-active ssh; systemctl --failed --no-legend") == "active"

    player.listen()
    pi.sh("cabinet service; dmesg -n 7")
    player.tap("shutdown")
    player.wait_for(lambda state: state["screen"] == "service.shutdown")
    player.press("right", "pins")
    pi.key("ret")
    assert "Power down" in pi.wait_until_off()

    (tmp_path / "empty").touch()
    pi.copy_to_card(tmp_path / "empty", "Cabinet-Off.txt")
    pi.power_on()
    states = "systemctl is-active cabinet getty@tty1"
    until(lambda: pi.sh(states).split(), lambda both: both == ["inactive", "active"])
    assert "Cabinet-Off.txt keeps it from starting" in pi.sh("cabinet doctor")


def test_the_installer_builds_on_the_pc_and_upgrades_the_release_with_its_data_whole(pi, tmp_path):
    def records():
        scores = [json.loads(line) for line in pi.sh("cabinet scores --all --json").splitlines()]
        fields = ("game", "initials", "score")
        return [[it[name] for name in fields] for it in scores], player.state()["credits"]

    player = Stranger(pi)
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    data = HERE.parent / "released" / RELEASE / "data"
    subprocess.run(["tar", "-cf", tmp_path / "data.tar", "-C", data, "."], check=True)
    for file in (built("build-release", RELEASE), tmp_path / "data.tar", tmp_path / "key.pub"):
        pi.copy_to_card(file, file.name)
    pi.power_on()
    pi.ground_on_expander()
    pi.sh(f"CABINET_START=no dpkg -i {BOOT}/{RELEASE}.deb </dev/null")
    write_config(pi, {"credits.coins_per_game": 2, "gpio.buttons.coin": 4})
    pi.sh(
        f"mkdir /var/lib/cabinet /home/pi/.ssh; tar -xf {BOOT}/data.tar -C /var/lib/cabinet; "
        f"chown -R cabinet: /var/lib/cabinet; cp {BOOT}/key.pub /home/pi/.ssh/authorized_keys; "
        "systemctl enable --now ssh cabinet"
    )
    credits = player.wait_for(lambda state: "11 pins" in str(state["devices"]))["credits"]
    pi.ground_on_expander(4)
    player.wait_for(lambda state: state["credits"] == credits + 1)
    pi.ground_on_expander()
    before = records()
    assert before[0] and "unrecognized subcommand" in pi.sh("cabinet map")

    ssh = f"-F none -p {pi.ssh_port} -i {tmp_path}/key -o UserKnownHostsFile={tmp_path}/hosts"
    (tmp_path / "ssh").write_text(
        f'#!/bin/sh\nexec /usr/bin/ssh {ssh} -o StrictHostKeyChecking=accept-new "$@"\n'
    )
    (tmp_path / "ssh").chmod(0o755)
    install = [HERE / "with-oldest-rust", HERE.parents[1] / "deploy/install", "--controls"]
    report = subprocess.check_output(
        [*install, "buttons,switches", "pi@127.0.0.1"],
        env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        text=True,
    )
    assert "The cabinet is running" in report
    assert "underruns" in player.state()["sound"]
    assert records() == before


@pytest.mark.skipif("CABINET_PATIENT" not in os.environ, reason="compiles under emulation")
@pytest.mark.parametrize("pi", [["compiled.img", "--compiled"]], indirect=True)
def test_the_installer_builds_on_the_pi_at_its_own_keyboard(pi):
    def answer(question, line):
        deadline = time.monotonic() + 1800
        while question not in (screen := pi.sh("fold -w 100 /dev/vcs1 | tr -s ' '")):
            assert "error" not in screen and time.monotonic() < deadline, screen
            time.sleep(5)
        print(screen)
        for key in [*line, "\n"]:
            pi.key({"/": "slash", "\n": "ret"}.get(key, key))
            time.sleep(0.2)

    pi.power_on()
    pi.ground_on_expander()
    # The board has no clock of its own, and cargo goes by the files' times.
    pi.sh(f"date -s @{time.time():.0f}; touch /home/pi/cabinet/src/main.rs; passwd -d pi")
    answer("login:", "pi")
    answer("pi@arcade", "cabinet/deploy/install")
    answer("Which are wired", "none")
    assert pi.sh("systemctl is-active cabinet") == "inactive"
    answer("How many coins", "2")
    answer("How loud", "0")
    answer("SSH is off. Turn it on?", "y")
    answer("Press Enter to start", "")
    state = Stranger(pi).wait_for(lambda state: state["screen"].startswith("attract."))
    assert state["config"]["credits"]["coins_per_game"] == 2
    assert pi.sh("systemctl is-active ssh cabinet").split() == ["active", "active"]
    assert "cabinet-swap" not in pi.sh("cat /proc/swaps; ls /var/tmp")
