"""One machine serves every test, because a boot costs more than most of them."""

import itertools
import os
import subprocess
from pathlib import Path

import pytest
from cabinet import Cabinet
from machine import Machine

TOP = Path(__file__).resolve().parents[2]


def pytest_configure(config):
    config.addinivalue_line("markers", "pi: runs on the emulated Raspberry Pi")
    config.addinivalue_line("markers", "slow: left to `.ci/run all`")


def pytest_runtestloop(session):
    """Runs that name the same folder in CABINET_BENCH_QUEUE share out their tests as they go."""
    queue = os.environ.get("CABINET_BENCH_QUEUE")
    if not queue or session.testsfailed:
        return None

    def is_ours(test):
        try:
            Path(queue, test.nodeid.replace("/", "_")).mkdir()
        except FileExistsError:
            return False
        return True

    ours = itertools.chain(filter(is_ours, session.items), [None])
    for test, following in itertools.pairwise(ours):
        test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
    return True


@pytest.fixture(scope="session")
def package():
    """The package that CABINET_DEB names, or else a fresh one."""
    if named := os.environ.get("CABINET_DEB"):
        return Path(named)
    return Path(subprocess.check_output(TOP / "deploy/build-deb", text=True).splitlines()[-1])


@pytest.fixture(scope="session")
def machine(package):
    with Machine() as machine:
        machine.sh(f"dpkg -i {machine.copy_in(package)} && cp /etc/cabinet/cabinet.toml /root/")
        yield machine


@pytest.fixture
def cabinet(machine):
    """A cabinet just started, with no scores, on its title screen."""
    cabinet = Cabinet(machine)
    machine.sh("systemctl stop cabinet; rm -rf /var/lib/cabinet")
    machine.restore_devices()
    cabinet.write_config({})
    cabinet.restart()
    yield cabinet
    # Shown only if the test failed.
    print(machine.run("journalctl -u cabinet -n 40 --no-pager")[1])


@pytest.fixture
def afterwards(machine):
    """Takes guest commands that undo what a test did, and runs them however it ends."""
    commands = []
    yield commands.append
    for command in reversed(commands):
        machine.run(command)
