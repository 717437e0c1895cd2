"""`status --metrics`, as Prometheus's own checker reads it."""

import os
import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
CONFIG = "cabinet.name = 'Zoë \"\\ bar'\ncredits.coins_per_game = 1\n"
GAME = "press coin\npress coin\npress start\ntap moles\nbot child\npress start\nuntil moles.over\n"


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    """The one that CABINET_BINARY names, or else the package's."""
    if named := os.environ.get("CABINET_BINARY"):
        return Path(named).resolve()
    package = os.environ.get("CABINET_DEB_AMD64") or subprocess.check_output(
        [TOP / "tests/vm/build-package", "amd64"], text=True
    )
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["dpkg-deb", "--extract", package.strip(), folder], check=True)
    return folder / "usr/bin/cabinet"


def promtool(metrics):
    done = subprocess.run(
        ["promtool", "check", "metrics"], input=metrics, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_promtool_finds_no_fault_whether_the_cabinet_runs_or_not(binary, tmp_path):
    paths = ["--config", "cabinet.toml", "--data", "data", "--socket", "socket"]

    def cabinet(*words, **options):
        return subprocess.check_output([binary, *words, *paths], cwd=tmp_path, text=True, **options)

    (tmp_path / "cabinet.toml").write_text(CONFIG)
    cabinet("script", input=GAME)
    down = cabinet("status", "--metrics")
    command = [binary, "sim", "--port", "0", *paths]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as sim:
        try:
            sim.stdout.readline()
            up = cabinet("status", "--metrics")
        finally:
            sim.terminate()

    assert "cabinet_up 0" in down.splitlines()
    assert {"cabinet_up 1", "cabinet_coins_total 2", "cabinet_credits 1"} < set(up.splitlines())
    assert promtool(down) == promtool(up) == (0, "")
    assert promtool(up.replace('\\"', '"'))[0] != 0
