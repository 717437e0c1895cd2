"""Backing up, restoring and checking the real service, whose sandbox cannot write its config."""

import json
import time

import pytest
from cabinet import CONFIG, until

DATA = "/var/lib/cabinet"
WORDS = "/etc/cabinet/tunes/words.toml"
PAID = {"cabinet.games": ["moles"], "credits.coins_per_game": 1}
BACKUP = "/home/owner/cabinet.tar.gz"


def as_owner(command):
    return f"runuser -u owner -- sh -c 'cd; umask 077; {command}' 2>&1"


def pay(cabinet, credits):
    cabinet.machine.key("5")
    cabinet.wait_for(lambda state: state["credits"] == credits and state["store"]["unsaved"] == 0)


def become(cabinet, name):
    cabinet.machine.sh(f"install -dm 2775 /etc/cabinet/tunes; echo '# {name}' >{WORDS}")
    cabinet.configure(PAID | {"cabinet.name": name, "cabinet.words": "tunes/words.toml"})


def identity(cabinet):
    """Its name, what its words file says, and its credits."""
    state = cabinet.state()
    general = state["config"]["cabinet"]
    words = cabinet.machine.read(f"/etc/cabinet/{general['words']}")
    return general["name"], words.strip("# \n"), state["credits"]


@pytest.fixture
def backed_up(cabinet, machine, afterwards):
    """A cabinet SECOND with two credits, and a backup from when it was FIRST and had one."""
    afterwards(
        "userdel -rf owner; rm /etc/sudoers.d/owner; cd /etc/cabinet; "
        f"rm -rf tunes set-aside .restore-*; chown root {CONFIG}"
    )
    machine.sh("useradd -mG cabinet owner")
    machine.write("/etc/sudoers.d/owner", "owner ALL=(ALL) NOPASSWD: ALL\n")
    become(cabinet, "FIRST")
    pay(cabinet, 1)
    machine.sh(as_owner(f"cabinet backup {BACKUP}"))
    become(cabinet, "SECOND")
    pay(cabinet, 2)


@pytest.mark.usefixtures("backed_up")
def test_the_service_takes_up_a_restore_by_sudo_and_a_member_of_its_group_undoes_it(
    cabinet, machine
):
    process = cabinet.state()["pid"]
    cabinet.open_game("moles", "keys")
    said = machine.sh(as_owner(f"sudo cabinet restore - --yes <{BACKUP}"))
    assert "Players had credit for 2 coins" in said
    assert f"sudo cabinet restore {DATA}/set-aside/0001" in said
    assert identity(cabinet) == ("FIRST", "FIRST", 1)
    assert machine.sh(f"stat -c '%U:%G %a' {CONFIG} {WORDS}") == "root:cabinet 664\n" * 2
    assert machine.sh(f"find {DATA} ! -user cabinet ! -path '*/config/files/*'") == ""
    assert machine.sh("ls -A /etc/cabinet").split() == ["cabinet.toml", "tunes"]

    machine.sh(as_owner(f"cabinet restore {DATA}/set-aside/0001 --yes"))
    assert identity(cabinet) == ("SECOND", "SECOND", 2)
    pay(cabinet, 3)
    state = cabinet.state()
    assert (state["pid"], state["store"]["notes"]) == (process, [])
    cabinet.restart()
    assert identity(cabinet) == ("SECOND", "SECOND", 3)


@pytest.mark.slow
def test_check_names_a_refused_config_and_a_device_at_fault(cabinet, machine):
    cabinet.configure({"sound.volume": 0})
    assert machine.run("cabinet status --check 2>&1") == (0, "")

    cabinet.configure({"sound.volume": 0, "gpio.chip": "/dev/absent"})
    machine.sh(f"echo 'typo = 1' >>{CONFIG}; cabinet reload 2>/dev/null; cabinet status")
    status, output = machine.run("cabinet status --check 2>&1")
    assert status == 1
    assert [line.split(":")[0] for line in output.splitlines()] == ["config", "gpio"]


@pytest.mark.slow
@pytest.mark.usefixtures("backed_up")
def test_a_power_cut_during_a_restore_leaves_the_old_cabinet_or_the_new(cabinet, machine):
    """The first cut comes as the data is staged, and the second as the service moves it in."""
    machine.sh("sync")
    machine.cut_power()
    machine.power_on_bare(writes_a_second=10)
    for sign, name, credits in [("new", "SECOND", 2), ("committed", "FIRST", 1)]:
        cabinet.wait_for_screen("attract.title")
        machine.sh(f"rm -rf {DATA}/restoring; cabinet restore {BACKUP} -y >/dev/null 2>&1 &")
        machine.sh(f"until test -e {DATA}/restoring/{sign}; do sleep 0.05; done", timeout=120)
        time.sleep(0.5)
        machine.cut_power()
        if sign == "committed":
            machine.power_on()
        else:
            machine.power_on_bare(writes_a_second=10)
        state = cabinet.wait_for(lambda state: state["store"]["unsaved"] == 0)
        assert identity(cabinet) == (name, name, credits)
        assert (state["config_error"], state["store"]["notes"]) == (None, [])

    until(lambda: machine.run(f"test -e {DATA}/restoring/committed")[0])
    kept = machine.sh(f"cabinet audits --json --days 0 --data {DATA}/set-aside/0001")
    assert json.loads(kept.splitlines()[0])["coins"] == 2
