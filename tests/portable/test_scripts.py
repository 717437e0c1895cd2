"""What the scripts in `deploy` do short of installing anything."""

import os
import subprocess
from pathlib import Path

import pytest

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"
CMDLINE = "console=serial0,115200 console=tty1 root=PARTUUID=4e639091-02 quiet rootwait\n"
SETTINGS = "dtparam=audio=on\n\n[cm4]\notg_mode=1\n\n"


def run(script, *arguments, **options):
    return subprocess.run([DEPLOY / script, *arguments], capture_output=True, text=True, **options)


def files_in(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.fixture
def boot(tmp_path):
    (tmp_path / "cmdline.txt").write_text(CMDLINE)
    (tmp_path / "config.txt").write_text(SETTINGS)
    return tmp_path


def test_quiet_boot_keeps_a_backup_is_safe_twice_and_is_undone_to_the_byte(boot):
    before = files_in(boot)
    run("quiet-boot", "apply", boot, check=True)
    quiet = files_in(boot)
    assert quiet["cmdline.txt"] == (
        "console=serial0,115200 console=tty3 root=PARTUUID=4e639091-02 quiet rootwait "
        "loglevel=3 logo.nologo vt.global_cursor_default=0\n"
    )
    assert "\n[all]\ndisable_splash=1\n" in quiet["config.txt"]
    assert all(quiet[f"{name}.before-cabinet"] == text for name, text in before.items())
    run("quiet-boot", "apply", boot, check=True)
    assert files_in(boot) == quiet
    for _ in range(2):
        run("quiet-boot", "undo", boot, check=True)
        assert files_in(boot) == before


def test_undoing_quiet_boot_keeps_later_edits_and_their_meaning(boot):
    run("quiet-boot", "apply", boot, check=True)
    quiet = files_in(boot)
    (boot / "cmdline.txt").write_text(quiet["cmdline.txt"].replace("\n", " video=HDMI-A-1:D\n"))
    (boot / "config.txt").write_text(quiet["config.txt"] + "dtoverlay=piscreen\n")
    run("quiet-boot", "undo", boot, check=True)
    assert files_in(boot) == {
        "cmdline.txt": CMDLINE.replace("\n", " video=HDMI-A-1:D\n"),
        "config.txt": SETTINGS + "[all]\ndtoverlay=piscreen\n",
    }


def test_quiet_boot_leaves_a_machine_that_is_no_pi_alone(tmp_path):
    done = run("quiet-boot", "apply", tmp_path)
    assert (done.returncode, files_in(tmp_path)) == (1, {})
    assert "not Raspberry Pi OS" in done.stderr


def test_a_missing_cross_compiler_is_named_with_the_command_that_installs_it():
    absent = os.environ | {"CARGO_TARGET_ARMV7_UNKNOWN_LINUX_GNUEABIHF_LINKER": "absent-gcc"}
    done = run("build-deb", "--target", "armv7-unknown-linux-gnueabihf", env=absent)
    assert done.returncode == 1
    assert "sudo apt install gcc-arm-linux-gnueabihf libc6-dev-armhf-cross" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "build-deb --target",
        "build-deb --target riscv64gc-unknown-linux-gnu",
        "install --controls",
        "install --controls=pedals",
        "install --loud-boot",
        "install --quiet-boot --undo-quiet-boot",
    ],
)
def test_wrong_usage_exits_with_2_and_shows_the_right_one(command):
    done = run(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert "usage: deploy/" in done.stderr
