"""Synthetic input devices for the bench to plug in. None is a recording of a real one."""

from dataclasses import dataclass, field

EV_SYN, EV_KEY, EV_REL, EV_ABS = 0, 1, 2, 3
ABS_X, ABS_Y, ABS_MT_SLOT, ABS_MT_X, ABS_MT_Y, ABS_MT_TRACKING_ID = 0, 1, 47, 53, 54, 57
ABS_Z, ABS_RX, ABS_MT_TOUCH_MAJOR, SYN_MT_REPORT = 2, 3, 48, 2
ABS_PRESSURE, BTN_LEFT, BTN_TRIGGER, BTN_TOUCH, PROP_DIRECT = 24, 272, 288, 330, 1

KEYS = {
    "esc": 1,
    "enter": 28,
    "space": 57,
    "up": 103,
    "left": 105,
    "right": 106,
    "down": 108,
    "f2": 60,
    "ctrl": 29,
    "alt": 56,
    "sysrq": 99,
    "delete": 111,
}
KEYS.update(
    {f"kp{digit}": code for digit, code in enumerate((79, 80, 81, 75, 76, 77, 71, 72, 73), 1)}
)
for first, row in ((2, "1234567890"), (16, "qwertyuiop"), (30, "asdfghjkl"), (44, "zxcvbnm")):
    KEYS.update({letter: first + i for i, letter in enumerate(row)})

Event = tuple[float, int, int, int]  # seconds, type, code, value


@dataclass
class Device:
    name: str
    ids: list[int] = field(default_factory=lambda: [3, 1, 1, 1])  # bus, vendor, product, version
    props: list[int] = field(default_factory=list)
    codes: dict[int, list[int]] = field(default_factory=dict)
    axes: dict[int, tuple[int, int]] = field(default_factory=dict)
    port: str = ""  # what the kernel calls phys


KEYBOARD = Device("bench keyboard", codes={EV_KEY: list(range(1, 128))})

_TOUCH_AXES = {
    ABS_X: (0, 4095),
    ABS_Y: (0, 4095),
    ABS_MT_SLOT: (0, 9),
    ABS_MT_X: (0, 4095),
    ABS_MT_Y: (0, 4095),
    ABS_MT_TRACKING_ID: (0, 65535),
}
TOUCHSCREEN = Device(
    "bench touchscreen",
    props=[PROP_DIRECT],
    axes=_TOUCH_AXES,
    codes={EV_KEY: [BTN_TOUCH], EV_ABS: list(_TOUCH_AXES)},
)


ENCODER = Device("bench encoder", ids=[3, 0xD209, 0x0420, 1], codes=KEYBOARD.codes)
GAMEPAD = Device(
    "bench gamepad",
    axes={ABS_X: (0, 255), ABS_Y: (0, 255)},
    codes={EV_KEY: list(range(BTN_TRIGGER, BTN_TRIGGER + 12)), EV_ABS: [ABS_X, ABS_Y]},
)
_TWO_STICKS = dict.fromkeys((ABS_X, ABS_Y, ABS_Z, ABS_RX), (-1, 1))
XIN_MO = Device(
    "bench Xin-Mo Dual Arcade",
    ids=[3, 0x16C0, 0x05E1, 1],
    axes=_TWO_STICKS,
    codes={EV_KEY: [*range(BTN_TRIGGER, 304), *range(704, 710)], EV_ABS: list(_TWO_STICKS)},
)
MOUSE = Device("bench mouse", codes={EV_KEY: [BTN_LEFT], EV_REL: [0, 1]})
CLICKING_PANEL = Device(
    "bench clicking panel",
    axes={ABS_X: (0, 4095), ABS_Y: (0, 4095)},
    codes={EV_KEY: [BTN_LEFT], EV_ABS: [ABS_X, ABS_Y]},
)

_NAMELESS_AXES = {ABS_MT_TOUCH_MAJOR: (0, 255), ABS_MT_X: (0, 4095), ABS_MT_Y: (0, 4095)}
NAMELESS_PANEL = Device(
    "bench protocol A panel", axes=_NAMELESS_AXES, codes={EV_ABS: list(_NAMELESS_AXES)}
)

_RESISTIVE_AXES = {ABS_X: (0, 4095), ABS_Y: (0, 4095), ABS_PRESSURE: (0, 255)}
RESISTIVE = Device(
    "bench resistive panel",
    axes=_RESISTIVE_AXES,
    codes={EV_KEY: [BTN_TOUCH], EV_ABS: list(_RESISTIVE_AXES)},
)


def frame(at: float, *changes: tuple[int, int, int]) -> list[Event]:
    """Changes of (type, code, value) that happen together, `at` seconds from the start."""
    return [(at, *change) for change in (*changes, (EV_SYN, 0, 0))]
