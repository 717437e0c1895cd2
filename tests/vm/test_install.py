"""`deploy/install`, and the package's life from then on: upgrade, removal and purge."""

import json
import shutil
import subprocess
import zlib
from pathlib import Path

import pytest
from cabinet import CONFIG, until
from test_service import KDGETMODE, TEXT, console, unit

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"
DATA = Path(__file__).resolve().parents[1] / "released/609138c/data"
CMDLINE = "console=serial0,115200 console=tty1 root=PARTUUID=4e639091-02 rootwait\n"
SETTINGS = "dtparam=audio=on\n\n[cm4]\notg_mode=1\n"
MINUTES = 600


@pytest.fixture
def install(cabinet, machine, package, afterwards):
    """The command, for a user `pi` who has sudo as on Raspberry Pi OS."""
    shutil.copytree(DEPLOY, machine.shared / "deploy", dirs_exist_ok=True)
    deb = machine.copy_in(package)
    afterwards(f"userdel -rf pi; test -e /usr/bin/cabinet -a -e {CONFIG} || dpkg -i {deb}")
    machine.sh(
        "useradd -m -s /bin/bash pi && echo 'pi ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/pi && "
        "echo '127.0.0.1 localhost bench' >/etc/hosts"
    )
    return f"/host/deploy/install --package {deb}"


def as_pi(command):
    return f"runuser -u pi -- bash -c 'cd; {command}'"


@pytest.mark.slow
def test_install_twice_then_over_ssh_gives_a_cabinet_that_its_owner_can_run(
    cabinet, machine, install, afterwards
):
    afterwards("rm -r /boot/firmware")
    machine.sh(
        f"dpkg -P arcade-cabinet && mkdir -p /boot/firmware && cd /boot/firmware && "
        f"printf '{CMDLINE}' >cmdline.txt && printf '{SETTINGS}' >config.txt"
    )
    report = machine.sh(as_pi(f"echo buttons | {install}"), MINUTES)
    assert "Which are wired" in report
    assert "6 pins on" in report
    assert cabinet.state()["screen"].startswith("attract.")
    assert machine.sh("cat /boot/firmware/*") == CMDLINE + SETTINGS

    assert "attract." in machine.sh(as_pi("cabinet status"))
    # The first two leave the emulated processor to the rest of the test.
    for setting in ("display.fps 1", "sound.device absent", "gpio.buttons.start 4"):
        machine.sh(as_pi(f"cabinet config set {setting}"))
    machine.sh(as_pi(f'echo "# Mine" >>{CONFIG}'))
    edited = machine.sh(f"cat {CONFIG}")
    machine.sh(as_pi(f"{install} --controls touch,buttons"), MINUTES)
    assert machine.sh(f"cat {CONFIG}") == edited
    assert cabinet.state()["screen"].startswith("attract.")

    afterwards("systemctl stop ssh")
    machine.sh("systemctl start ssh")
    machine.sh(
        as_pi(
            'ssh-keygen -q -t ed25519 -N "" -f ~/.ssh/id_ed25519 && cd .ssh && '
            'cp id_ed25519.pub authorized_keys && sed "s/^/localhost /" '
            "/etc/ssh/ssh_host_ed25519_key.pub >known_hosts"
        )
    )
    report = machine.sh(as_pi(f"{install} --controls touch --quiet-boot pi@localhost"), MINUTES)
    assert "The cabinet is running" in report
    assert cabinet.state()["config"]["gpio"]["driver"] == "off"
    assert "disable_splash=1" in machine.sh("cat /boot/firmware/config.txt")
    machine.sh(as_pi("/host/deploy/install --undo-quiet-boot pi@localhost"), MINUTES)
    assert machine.sh("cat /boot/firmware/*") == CMDLINE + SETTINGS
    assert machine.sh("find /tmp -maxdepth 1 -user pi") == ""


@pytest.mark.slow
def test_install_says_what_to_do_about_a_desktop_or_no_screen(machine, install, afterwards):
    afterwards("systemctl stop display-manager")
    machine.sh("systemctl stop cabinet; systemd-run --collect -u display-manager sleep infinity")
    status, output = machine.run(f"{install} --controls none", MINUTES)
    assert status == 1
    assert "sudo systemctl set-default multi-user.target && sudo reboot" in output
    assert unit(machine, "ActiveState") == "inactive"

    driver = "/sys/bus/platform/drivers/vfb"
    afterwards(f"echo vfb.0 >{driver}/bind")
    machine.sh(f"systemctl stop display-manager; echo vfb.0 >{driver}/unbind")
    status, output = machine.run(f"{install} --controls buttons,switches", MINUTES)
    assert status == 1
    assert "10 pins on" in output
    assert "video=HDMI-A-1:1280x720@60D" in output.partition("has no screen")[2]


def next_version(package, folder):
    """The same package with a higher version, and a shipped config that differs."""
    subprocess.run(["dpkg-deb", "--raw-extract", package, folder / "next"], check=True)
    control = folder / "next/DEBIAN/control"
    control.write_text(control.read_text().replace("Version: ", "Version: 1:"))
    with (folder / "next/usr/share/arcade-cabinet/cabinet.toml").open("a") as config:
        config.write("# A new setting\n")
    subprocess.run(["dpkg-deb", "-Znone", "--build", folder / "next"], check=True)
    return folder / "next.deb"


@pytest.mark.slow
def test_an_upgrade_and_a_removal_keep_everything_and_a_purge_nothing(
    cabinet, machine, package, afterwards, tmp_path
):
    def records():
        return machine.sh(f"cat {CONFIG} /var/lib/cabinet/adjustments.dat; cabinet scores --json")

    afterwards(f"dpkg -i {machine.copy_in(package)}")
    shutil.copytree(DATA, machine.shared / "old-data", dirs_exist_ok=True)
    calibration = {"rows": [[0.9, 0.0, 0.05], [0.0, 0.9, 0.05]], "mounting": [False] * 3}
    text = json.dumps({"volume": None, "calibration": calibration})
    seal = f"# cabinet adjustments.dat version 1 crc32 {zlib.crc32(text.encode()):08x}\n"
    (machine.shared / "old-data/adjustments.dat").write_text(seal + text)
    machine.sh(
        "systemctl stop cabinet; cp -r /host/old-data/. /var/lib/cabinet; "
        "chown -R cabinet: /var/lib/cabinet"
    )
    cabinet.restart()
    kept, process = records(), unit(machine, "MainPID")
    audits = machine.sh("cabinet audits --json | grep snake")

    # With no standard input, a question would make dpkg fail.
    machine.sh(f"dpkg -i {machine.copy_in(next_version(package, tmp_path))}")
    assert unit(machine, "MainPID") not in (process, "0")
    cabinet.wait_for_screen("attract.title")
    assert records() == kept
    assert machine.sh("cabinet audits --json | grep snake") == audits

    machine.sh("dpkg -r arcade-cabinet")
    until(lambda: machine.run("systemctl is-active getty@tty1")[0] == 0)
    assert console(machine, KDGETMODE) == TEXT
    assert machine.sh("find /run -maxdepth 1 -name 'cabinet*'") == ""
    machine.sh(f"test -s /var/lib/cabinet/scores.dat && test -s {CONFIG}")

    machine.sh("dpkg -P arcade-cabinet")
    assert machine.sh("find /etc /var/lib -name '*cabinet*'") == ""
