"""What the scripts in `deploy` do short of installing anything."""

import functools
import http.server
import os
import subprocess
import threading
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
        "make-release . example.org",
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


@pytest.fixture
def release(tmp_path):
    """A release's folder, served on this machine. Its packages are stand-ins."""
    folder = tmp_path / "release"
    folder.mkdir()
    for architecture in ("amd64", "arm64", "armhf"):
        (folder / f"arcade-cabinet_1.2.3_{architecture}.deb").write_text(f"for {architecture}\n")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        run("make-release", folder, address, check=True)
        yield folder, address
        server.shutdown()


def install_from(address, folder, architecture):
    """Stand-ins print what would be installed and run, so this machine stays as it is."""
    for name, body in {
        "dpkg": f"echo {architecture}",
        "sudo": '"$@"',
        "apt-get": 'for last; do :; done; cat "$last"',
        "cabinet": 'echo cabinet "$@"',
    }.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    return subprocess.run(
        f"curl -fsS {address}/install.sh | sh -s -- --yes",
        shell=True,
        env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}", "no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
    )


def test_a_releases_script_installs_the_right_package_only_if_it_is_whole(release, tmp_path):
    folder, address = release
    assert install_from(address, tmp_path, "armhf").stdout == "for armhf\ncabinet setup --yes\n"
    (folder / "arcade-cabinet_1.2.3_arm64.deb").write_text("for arm")
    (folder / "arcade-cabinet_1.2.3_amd64.deb").unlink()
    causes = {"arm64": "its checksum", "amd64": "cannot fetch", "riscv64": "no package for riscv64"}
    for architecture, cause in causes.items():
        done = install_from(address, tmp_path, architecture)
        assert (done.returncode, done.stdout, cause in done.stderr) == (1, "", True)
