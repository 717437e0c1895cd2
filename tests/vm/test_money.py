"""Cash and the timetable, on the kernel's pins, keyboard and clock."""

import json

COIN = 4
PAID = {"credits.coins_per_game": 1, "credits.keyboard_coins": False, "gpio.buttons.coin": COIN}


def test_only_an_acceptors_pulse_is_cash(cabinet, machine):
    # Emulation stretches a spike, so spike, limit and pulse are all longer than real ones.
    cabinet.configure(PAID | {"credits.shortest_pulse": "150ms"})
    cabinet.wait_for_device("11 pins")
    machine.drive(COIN, *[(0, 0.001), (1, 0.05)] * 10)
    machine.key("5")
    cabinet.wait_for_screen("menu")
    machine.drive(COIN, *[(0, 0.3), (1, 0.05)] * 2)
    cabinet.wait_for(lambda state: state["credits"] == 2)

    cabinet.configure(PAID)
    machine.drive(COIN, *[(0, 0.02), (1, 0.02)] * 3)
    cabinet.wait_for(lambda state: state["credits"] == 5)
    assert "the cabinet now has 7" in machine.sh("cabinet credits add 2")
    collection = json.loads(machine.sh("cabinet collect --json"))
    assert (collection["coins"], collection["service_credits"]) == (5, 2)


def test_the_schedule_reaches_the_devices_and_status_names_its_entry(cabinet, machine):
    entry = '{ name = "Turned", when = "24/7", set = { "display.rotation" = 90 } }'
    machine.sh(f"cabinet config set schedule '{entry}'")
    cabinet.wait_for(lambda state: state["size"] == "480x800")
    assert "Schedule Turned" in machine.sh("cabinet status")
    machine.sh("cabinet config unset schedule")
    cabinet.wait_for(lambda state: state["size"] == "800x480" and state["schedule"] == [])
