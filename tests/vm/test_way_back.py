"""`cabinet setup` at the Pi's own keyboard, and each way back to a login prompt."""

import pytest
from cabinet import CONFIG, until
from test_service import KDGETMODE, TEXT, console, unit


def is_active(machine, name):
    return machine.run(f"systemctl is-active {name}")[0] == 0


def wait_for_the_login_prompt(machine):
    until(lambda: is_active(machine, "getty@tty1") and not is_active(machine, "cabinet"))
    assert console(machine, KDGETMODE) == TEXT


def test_the_full_service_menu_hands_the_console_back(cabinet, machine):
    machine.key("f2")
    assert "console" not in str(cabinet.wait_for_screen("service.menu")["targets"])
    machine.sh("cabinet service")
    cabinet.tap_target("console")
    cabinet.wait_for_screen("service.console")
    cabinet.tap_target("confirm")
    wait_for_the_login_prompt(machine)


@pytest.mark.slow
def test_at_the_console_nothing_starts_until_the_owner_has_been_told_and_offered_ssh(
    cabinet, machine, package, afterwards
):
    def answer(question, keys):
        until(lambda: machine.read("/dev/vcs1"), lambda screen: question in screen)
        for key in [*keys, "enter"]:
            machine.key(key, hold=0.1)

    deb = machine.copy_in(package)
    afterwards(f"systemctl disable --now ssh; userdel -rf pi; rm /etc/sudoers.d/pi; dpkg -i {deb}")
    machine.sh(
        "dpkg -P arcade-cabinet; systemctl stop getty@tty1; useradd -m pi && "
        "printf 'Defaults use_pty\\npi ALL=(ALL) NOPASSWD: ALL\\n' >/etc/sudoers.d/pi && "
        "echo '127.0.0.1 localhost bench' >/etc/hosts && systemd-run --collect --uid pi "
        "-p TTYPath=/dev/tty1 -p StandardInput=tty -p StandardOutput=tty "
        f"sh -c 'sudo dpkg -i {deb}; sudo cabinet setup'"
    )
    until(lambda: machine.read("/dev/vcs1"), lambda screen: "Which are wired" in screen)
    assert (unit(machine, "ActiveState"), unit(machine, "UnitFileState")) == (
        "inactive",
        "disabled",
    )
    answer("Which are wired", "")
    answer("How many coins", "2")
    answer("How loud", "x")
    answer("Please try again", "0")
    answer("SSH is off. Turn it on?", "y")
    answer("Press Enter to start", "")
    config = cabinet.wait_for(lambda state: state["screen"].startswith("attract"))["config"]
    chosen = (
        config["gpio"]["driver"],
        config["credits"]["coins_per_game"],
        config["sound"]["volume"],
    )
    assert chosen == ("off", 2, 0)
    assert is_active(machine, "ssh") and unit(machine, "UnitFileState") == "enabled"
    assert "cabinet" in machine.sh("id -nG pi").split()


@pytest.mark.slow
def test_a_file_that_only_its_owner_can_read_is_named_and_its_warning_is_kept(
    cabinet, machine, afterwards
):
    afterwards("rm -r /home/ann")
    machine.sh("mkdir -m 700 /home/ann && cabinet play coin --wav /home/ann/coin.wav")
    said = machine.sh("cabinet config set sound.tracks.coin /home/ann/coin.wav")
    for report in (said, machine.sh(f"cabinet check {CONFIG}"), machine.run("cabinet doctor")[1]):
        assert '"/home/ann" is closed to the user cabinet' in report
    until(cabinet.journal, lambda log: "cannot play" in log)
    cabinet.restart()
    assert machine.read("/var/lib/cabinet/warnings.log").count("cannot play") == 1

    report = machine.sh("cabinet doctor --report /run/report.tgz && tar xzOf /run/report.tgz")
    assert all(words in report for words in ("Virtual FB", "cannot play", '"p99"', "B: KEY="))
    assert "/ann" not in report and "bench" not in report
    machine.sh("chmod 755 /home/ann")
    assert "closed" not in machine.sh("cabinet check")
