"""A disk that fails, and a daemon that dies."""

import pytest
from cabinet import until

DATA = "/var/lib/cabinet"
KDGETMODE, TEXT, GRAPHICS = 0x4B3B, 0, 1


@pytest.mark.slow
def test_on_a_full_or_read_only_disk_play_goes_on_and_saving_resumes(cabinet, machine, afterwards):
    afterwards(f"systemctl stop cabinet; umount {DATA}")
    machine.sh(f"systemctl stop cabinet; mount -t tmpfs -o size=256k none {DATA}")
    cabinet.write_config({"credits.coins_per_game": 1})
    cabinet.restart()
    faults = [
        (f"cat /dev/zero >{DATA}/filler; true", "free some space", f"rm {DATA}/filler"),
        (f"mount -o remount,ro {DATA}", "mount it for writing", f"mount -o remount,rw {DATA}"),
    ]
    for done, (cause, advice, cure) in enumerate(faults):
        cabinet.wait_for(lambda state: state["store"]["unsaved"] == 0)
        machine.sh(cause)
        for _ in range(3):
            machine.key("5")
        coins = 3 * (done + 1)
        state = cabinet.wait_for(lambda now, n=coins: now["credits"] == n and now["store"]["error"])
        assert advice in state["store"]["error"]
        machine.sh(cure)
        cabinet.wait_for(lambda now: not now["store"]["error"] and now["store"]["unsaved"] == 0)
    log = until(cabinet.journal, lambda log: log.count("works again") == 2)
    assert log.count("cannot save in") == 2
    assert "Not yet spent: 6." in machine.sh("cabinet audits")


@pytest.mark.slow
def test_files_that_may_not_be_read_are_left_as_they_are(cabinet, machine):
    cabinet.configure({"credits.coins_per_game": 1})
    for _ in range(2):
        machine.key("5")
    cabinet.wait_for(lambda state: state["credits"] == 2 and state["store"]["unsaved"] == 0)
    machine.sh(f"chmod 0 {DATA}/ledger.dat*")
    cabinet.restart()
    assert "may not be read" in cabinet.state()["store"]["notes"][0]
    machine.sh(f"chmod 644 {DATA}/ledger.dat*")
    machine.key("5")
    cabinet.wait_for(lambda state: "until a restart" in str(state["store"]["error"]))
    cabinet.restart()
    assert cabinet.state()["credits"] == 2


@pytest.mark.slow
def test_between_a_crash_and_the_restart_no_key_reaches_the_system(cabinet, machine, afterwards):
    def try_chords():
        for chord in (("ctrl", "alt", "f2"), ("ctrl", "alt", "delete"), ("alt", "sysrq", "h")):
            machine.key(*chord)

    def was_sysrq_heard():
        return "sysrq" in machine.sh("dmesg")

    folder = "/run/systemd/system/cabinet.service.d"
    afterwards(f"rm -r {folder}; systemctl daemon-reload")
    machine.sh(
        f"mkdir {folder}; printf '[Service]\\nRestartSec=1h' >{folder}/wait.conf; "
        "systemctl daemon-reload; echo 1 >/proc/sys/kernel/sysrq; dmesg --clear"
    )
    try_chords()
    machine.sh("systemctl kill -s KILL cabinet")
    until(lambda: "auto-restart" in machine.sh("systemctl show -p SubState cabinet"))
    try_chords()
    assert machine.read("/sys/class/tty/tty0/active").strip() == "tty1"
    assert not was_sysrq_heard()

    cabinet.restart()
    machine.key("enter")
    cabinet.wait_for_screen("menu")

    machine.sh("systemctl stop cabinet")
    until(lambda: machine.key("alt", "sysrq", "h") or was_sysrq_heard())


@pytest.mark.slow
def test_run_by_hand_and_killed_it_still_gives_the_console_back(cabinet, machine, afterwards):
    afterwards("rm -r /tmp/killed /tmp/killed.sock")
    machine.sh("systemctl stop cabinet")
    run = "cabinet run --data /tmp/killed --socket /tmp/killed.sock"
    process = machine.sh(f"{run} >/dev/null 2>&1 & echo $!")
    until(lambda: machine.ioctl("/dev/tty1", KDGETMODE) == GRAPHICS)
    machine.sh(f"kill -KILL {process}")
    until(lambda: machine.ioctl("/dev/tty1", KDGETMODE) == TEXT)
