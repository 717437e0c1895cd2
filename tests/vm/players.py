"""Two players' controls on the bench. Each kind has `press(player, control)`, for player 1 or 2."""

from dataclasses import replace

import devices as dev
from cabinet import PINS, STEPS, Cabinet
from devices import EV_ABS, EV_KEY, frame

SECOND_PINS = {"up": 4, "down": 24, "left": 25, "right": 7, "start": 8, "back": 9}


class TwoEncoders:
    """Identical USB encoders, which differ only in the port that they are plugged into."""

    def __init__(self, cabinet: Cabinet) -> None:
        self.cabinet = cabinet
        self.plug(1)
        self.plug(2)

    def plug(self, player: int) -> None:
        port = f"usb-3f980000.usb-1.{player + 1}/input0"
        self.cabinet.machine.plug(f"encoder {player}", replace(dev.GAMEPAD, port=port))
        self._wait_until_noticed()

    def unplug(self, player: int) -> None:
        self.cabinet.machine.unplug(f"encoder {player}")
        self._wait_until_noticed()

    def press(self, player: int, control: str, hold: float = 0.05) -> None:
        if control in STEPS:
            x, y = STEPS[control]
            axis = dev.ABS_X if x else dev.ABS_Y
            down, up = (EV_ABS, axis, 128 + 127 * (x + y)), (EV_ABS, axis, 128)
        else:
            button = dev.BTN_TRIGGER + ("start", "back").index(control)
            down, up = (EV_KEY, button, 1), (EV_KEY, button, 0)
        self.cabinet.machine.emit(f"encoder {player}", frame(0, down) + frame(hold, up))

    def _wait_until_noticed(self) -> None:
        count = len(self.cabinet.machine.plugged & {"encoder 1", "encoder 2"})
        self.cabinet.wait_for(lambda state: str(state["devices"]).count(dev.GAMEPAD.name) == count)


class TwoOnTheHeader:
    """The usual buttons and `[gpio.player2]`. It puts `settings` in force along with the pins."""

    def __init__(self, cabinet: Cabinet, settings: dict[str, object] | None = None) -> None:
        self.cabinet = cabinet
        pins = {f"gpio.player2.{control}": pin for control, pin in SECOND_PINS.items()}
        cabinet.configure({**pins, **(settings or {})})
        cabinet.wait_for(lambda state: "players 1 and 2" in str(state["devices"]["gpio"]))

    def press(self, player: int, control: str, hold: float = 0.05) -> None:
        self.cabinet.machine.press((PINS, SECOND_PINS)[player - 1][control], hold)
