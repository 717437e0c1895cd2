"""What an owner does to a real service, and what must survive it."""

import json

import pytest
from cabinet import CONFIG, until

DATA = "/var/lib/cabinet"
PAID = {"cabinet.games": ["moles"], "credits.coins_per_game": 1}


def hit_a_mole_for_a_coin(cabinet):
    cabinet.machine.key("5")
    cabinet.wait_for(lambda state: state["credits"] == 1)
    cabinet.open_game("moles", "keys")
    cabinet.whack(cabinet.key_hole)


def test_a_restart_in_a_paid_game_keeps_the_score_and_gives_the_credit_back(cabinet, machine):
    cabinet.configure(PAID)
    hit_a_mole_for_a_coin(cabinet)
    cabinet.restart()
    assert cabinet.state()["credits"] == 1
    assert json.loads(machine.sh("cabinet scores --json"))["score"] == 1
    assert "Games cut short: 1." in machine.sh("cabinet audits")


@pytest.mark.slow
def test_on_a_full_disk_commands_and_the_stop_say_what_is_unsaved(cabinet, machine, afterwards):
    afterwards(f"systemctl stop cabinet; systemctl reset-failed cabinet; umount {DATA}")
    machine.sh(f"systemctl stop cabinet; mount -t tmpfs -o size=256k none {DATA}")
    cabinet.write_config(PAID)
    cabinet.restart()
    cabinet.wait_for(lambda state: state["store"]["unsaved"] == 0)
    machine.sh(f"cat /dev/zero >{DATA}/filler; true")
    hit_a_mole_for_a_coin(cabinet)
    machine.key("esc")
    cabinet.wait_for_screen("moles.over")
    unsaved = "1 score (moles 1 by ---), 1 coin, 1 game"
    assert f"not saved: {unsaved}" in machine.sh("cabinet scores 2>&1")

    machine.sh("systemctl stop cabinet")
    assert machine.sh("systemctl show --value -p ExecMainStatus cabinet").strip() == "1"
    lost = f"lost, because it could not be saved: {unsaved}"
    until(lambda: machine.sh("journalctl -u cabinet -n 20 -o cat"), lambda log: lost in log)


@pytest.mark.slow
def test_a_backup_that_root_copies_in_is_set_aside(cabinet, machine, afterwards):
    afterwards("rm -r /tmp/backup")
    cabinet.configure(PAID)
    game = "press start\ntap moles\nbot child\npress start\nuntil moles.over\n"
    machine.sh(f"printf '{game}' | cabinet script --data /tmp/backup")
    machine.sh(f"cp -r /tmp/backup/* {DATA}")
    machine.key("5")
    state = cabinet.wait_for(lambda now: now["credits"] == 1 and now["store"]["notes"])
    assert "set-aside/0001" in state["store"]["notes"][0]
    assert "moles, 9 holes" in machine.sh(f"cabinet scores --data {DATA}/set-aside/0001")

    # Root's replays/ is not the service's to change, but the records are saved all the same.
    machine.sh(f"chown -R cabinet: {DATA}")
    cabinet.restart()
    assert cabinet.state()["credits"] == 1


@pytest.mark.slow
def test_a_config_tried_on_the_services_data_never_becomes_its_last_good(cabinet, machine):
    cabinet.configure(PAID)
    machine.sh("systemctl stop cabinet; echo 'sound.volume = 1' >/tmp/trial.toml")
    trial = f"cabinet sim --port 0 --config /tmp/trial.toml --data {DATA} --socket /tmp/trial.sock"
    process = machine.sh(f"{trial} >/dev/null 2>&1 & echo $!").strip()
    until(lambda: "all saved" in machine.run("cabinet status --socket /tmp/trial.sock")[1])
    machine.sh(f"kill {process}; flock {DATA} true; echo 'typo = 1' >>{CONFIG}")
    cabinet.restart()
    assert cabinet.state()["config"]["credits"]["coins_per_game"] == 1


@pytest.mark.slow
def test_a_reload_that_turns_the_screen_checks_the_board_against_the_turned_one(cabinet, machine):
    cabinet.configure({"display.rotation": 90, "snake.columns": 41, "snake.rows": 90})
    assert cabinet.state()["size"] == "480x800"
    status, output = machine.run("cabinet config set display.rotation 0 2>&1")
    assert status == 1
    assert "too fine for a screen of 800x480" in output

    cabinet.write_config({"snake.rows": 90})
    assert "800x480" in machine.ask({"request": "reload"})["error"]
    cabinet.restart()
    assert cabinet.state()["size"] == "480x800"
    cabinet.configure({"snake.columns": 90})
    assert cabinet.state()["size"] == "800x480"
