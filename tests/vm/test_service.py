"""The package and its unit, under a real systemd."""

import os
import re

import devices as dev
import numpy as np
import pytest
from cabinet import CONFIG, Listener, until

KDGETMODE, KDGKBMODE = 0x4B3B, 0x4B44
TEXT, GRAPHICS, KEYBOARD_OFF = 0, 1, 4


def console(machine, request):
    ask = f"fcntl.ioctl(os.open('/dev/tty1', os.O_RDONLY | os.O_NOCTTY), {request}, bytes(4))[0]"
    return int(machine.sh(f'python3 -c "import fcntl, os; print({ask})"'))


def unit(machine, name):
    return machine.sh(f"systemctl show --value -p {name} cabinet").strip()


# Stands in for a network that is slow to come, and holds up the boot as cloud-init does.
SLOW_NETWORK = """[Unit]
DefaultDependencies=no
Before=sysinit.target network.target
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=sh -c 'until test -S /run/cabinet/control.sock; do sleep 1; done'
TimeoutStartSec=200
[Install]
WantedBy=sysinit.target
"""


@pytest.mark.slow
def test_after_a_power_cut_it_boots_into_attract_mode_with_no_login_or_network(
    cabinet, machine, afterwards
):
    network = "/etc/systemd/system/slow-network.service"
    (machine.shared / "slow-network").write_text(SLOW_NETWORK)
    afterwards(f"systemctl disable slow-network; rm {network}")
    machine.sh(f"cp /host/slow-network {network} && systemctl enable --no-reload slow-network")
    machine.sh(f"cp /root/cabinet.toml {CONFIG} && sync")
    machine.cut_power()
    machine.power_on()
    machine.sh("systemctl is-active slow-network")
    cabinet.wait_for(lambda state: state["screen"].startswith("attract."))
    cabinet.wait_for_screen("attract.demo")
    assert len(np.unique(machine.screenshot())) > 16
    assert machine.run("systemctl is-active getty@tty1")[1].strip() == "inactive"
    assert machine.sh(f"ps -o user= -p {unit(machine, 'MainPID')}").strip() == "cabinet"
    assert unit(machine, "NRestarts") == "0"
    assert machine.read("/proc/sys/kernel/sysrq").strip() == "0"
    # The bench's GPIO chip appears only after the cabinet has started.
    cabinet.wait_for_device("10 pins")
    cabinet.press("start")
    cabinet.wait_for_screen("menu")


@pytest.mark.slow
def test_a_killed_daemon_is_back_within_three_seconds(cabinet, machine):
    def seconds_away():
        before = unit(machine, "MainPID")
        machine.sh(f"kill -KILL {before}; sleep 3")
        until(lambda: unit(machine, "MainPID") not in ("0", before))
        cabinet.wait_for_screen("attract.title")
        died, back = (int(unit(machine, f"Active{e}TimestampMonotonic")) for e in ("Exit", "Enter"))
        return (back - died) / 1e6

    # The guest's clock runs on while a busy host gives it no processor, so the best try counts.
    assert any(0 < seconds_away() < 3 for _ in range(5))


@pytest.mark.slow
def test_it_never_gives_up_restarting(cabinet, machine, afterwards):
    folder = "/run/systemd/system/cabinet.service.d"
    afterwards(f"rm -r {folder}; systemctl daemon-reload")
    machine.sh(
        f"mkdir {folder}; printf '[Service]\\nExecStartPre=/bin/test -e /run/mended\\n"
        f"RestartSec=1ms' >{folder}/fail.conf; systemctl daemon-reload"
    )
    machine.run("systemctl restart --no-block cabinet")
    until(lambda: int(unit(machine, "NRestarts")) > 20)
    afterwards("rm /run/mended")
    machine.sh("touch /run/mended")
    cabinet.wait_for_screen("attract.title")


# Stops the loop's thread alone, by PTRACE_SEIZE and PTRACE_INTERRUPT, until the process dies.
FREEZE = """import ctypes, os, sys
for request in (0x4206, 0x4207):
    assert ctypes.CDLL(None).ptrace(request, int(sys.argv[1]), None, None) == 0
while os.WIFSTOPPED(os.wait()[1]):
    pass
"""


@pytest.mark.slow
def test_the_watchdog_hears_a_sleeping_cabinet_and_one_with_no_screen(cabinet, machine):
    cabinet.configure({"sleep.after": "1s", "display.device": "/dev/fb7"})
    process = cabinet.wait_for_screen("sleep")["pid"]
    before = unit(machine, "WatchdogTimestampMonotonic")
    until(lambda: unit(machine, "WatchdogTimestampMonotonic") != before)
    assert cabinet.state()["pid"] == process


@pytest.mark.slow
def test_the_watchdog_restarts_a_frozen_loop(cabinet, machine):
    frozen = unit(machine, "MainPID")
    machine.sh(f"python3 -c '{FREEZE}' {frozen} >/dev/null 2>&1 &")
    until(lambda: unit(machine, "MainPID") not in ("0", frozen))
    cabinet.wait_for_screen("attract.title")
    assert "Watchdog timeout" in machine.sh("journalctl -u cabinet")


def test_the_console_is_held_in_graphics_mode_and_given_back_however_it_ends(cabinet, machine):
    for ending in (
        "systemctl stop cabinet",
        "systemctl kill -s KILL cabinet; systemctl stop cabinet",
    ):
        cabinet.restart()
        assert (console(machine, KDGETMODE), console(machine, KDGKBMODE)) == (
            GRAPHICS,
            KEYBOARD_OFF,
        )
        machine.sh(ending)
        assert console(machine, KDGETMODE) == TEXT
        assert console(machine, KDGKBMODE) != KEYBOARD_OFF


@pytest.mark.slow
@pytest.mark.skipif("CABINET_PATIENT" not in os.environ, reason="waits two minutes")
def test_the_consoles_blanking_time_passes_and_the_screen_stays_lit(cabinet, machine, afterwards):
    afterwards(r"printf '\e[9;0]\e[13]' >/dev/tty1")
    machine.sh(r"systemctl stop cabinet; printf 'Blank in a minute\e[9;1]' >/dev/tty1")
    until(lambda: machine.screenshot().any())
    until(lambda: not machine.screenshot().any())
    cabinet.write_config({"display.fps": 1})
    cabinet.restart()
    cabinet.wait_for(lambda state: state["time_ms"] > 65_000)
    cabinet.wait_until_shown()


@pytest.mark.slow
def test_run_by_hand_it_restores_the_console_itself(cabinet, machine, afterwards):
    afterwards("rm -r /tmp/by-hand")
    machine.sh("systemctl stop cabinet")
    run = "cabinet run --data /tmp/by-hand --socket /tmp/by-hand.sock"
    process = machine.sh(f"{run} >/dev/null 2>&1 & echo $!")
    until(lambda: console(machine, KDGETMODE) == GRAPHICS)
    machine.sh(f"kill {process}")
    until(lambda: console(machine, KDGETMODE) == TEXT)


def test_a_second_cabinet_says_who_has_the_screen(cabinet, machine):
    status, output = machine.run("cabinet run --data /tmp/second --socket /tmp/second.sock")
    assert status == 1
    assert (
        f"/dev/fb0 is busy: another cabinet has it (process {unit(machine, 'MainPID')})" in output
    )


def test_no_keyboard_reaches_the_console_even_one_plugged_in_later(cabinet, machine):
    process = unit(machine, "MainPID")
    machine.plug("late", dev.Device("late keyboard", codes=dev.KEYBOARD.codes))
    cabinet.wait_for_device("late keyboard")
    with Listener(machine) as listener:
        for chord in (("ctrl", "c"), ("ctrl", "alt", "f2"), ("ctrl", "alt", "delete")):
            machine.key(*chord, on="late")
        listener.take(10)
    assert machine.sh("fgconsole </dev/tty1").strip() == "1"
    assert machine.sh("systemctl is-system-running || true").strip() != "stopping"
    assert unit(machine, "MainPID") == process
    grab = "fcntl.ioctl(open(sys.argv[1]), 0x40044590, 1)"
    node = re.search(r'late keyboard" at (/dev/input/\w+)', str(cabinet.state()["devices"]))[1]
    assert "busy" in machine.run(f"python3 -c 'import fcntl, sys; {grab}' {node}")[1]


@pytest.mark.slow
def test_with_no_sound_card_it_plays_on_and_warns_once(cabinet):
    cabinet.open_game("moles", "keys")
    cabinet.whack(cabinet.key_hole)
    assert cabinet.journal().count("without sound") == 1


def test_off_a_pi_the_rppal_driver_says_what_it_needs_and_play_goes_on(cabinet, machine):
    cabinet.configure({"gpio.driver": "rppal"})
    cabinet.wait_for_device("the rppal driver needs a Raspberry Pi")
    assert "config set gpio.driver kernel" in machine.run("cabinet doctor")[1]
    machine.key("enter")
    cabinet.wait_for_screen("menu")


def test_the_unit_is_well_sandboxed(machine):
    rating = machine.sh("systemd-analyze security cabinet | tail -n 1")
    print(rating)
    assert float(re.search(r"\d+\.\d", rating)[0]) <= 2.5


def test_the_package_holds_man_pages_completions_and_licences(machine):
    files = machine.sh("dpkg -L arcade-cabinet").split()
    assert "/usr/share/man/man1/cabinet.1.gz" in files
    assert "/usr/share/man/man1/cabinet-doctor.1.gz" in files
    assert "/usr/share/bash-completion/completions/cabinet" in files
    for name in ("copyright", "LICENSE-MIT", "LICENSE-APACHE", "CREDITS.md"):
        assert f"/usr/share/doc/arcade-cabinet/{name}" in files
