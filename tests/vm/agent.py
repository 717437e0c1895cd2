"""Runs inside the bench's guest and works its hardware for the host: one JSON request a line."""

import fcntl
import glob
import json
import os
import socket
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

UI_DEV_CREATE, UI_DEV_SETUP, UI_ABS_SETUP = 0x5501, 0x405C5503, 0x401C5504
UI_SET_EVBIT, UI_SET_PROPBIT, UI_SET_PHYS = 0x40045564, 0x4004556E, 0x4008556C
UI_SET_CODEBIT = {1: 0x40045565, 2: 0x40045566, 3: 0x40045567, 4: 0x40045568}  # key rel abs msc
FBIOGET_VSCREENINFO, FBIOGET_FSCREENINFO = 0x4600, 0x4602
HEADER = Path("/sys/kernel/config/gpio-sim/pi")

devices: dict[str, int] = {}


def sh(command: str, timeout: float) -> dict[str, object]:
    done = subprocess.run(
        ["bash", "-c", command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        stdin=subprocess.DEVNULL,
        timeout=timeout,
    )
    return {"status": done.returncode, "output": done.stdout.decode(errors="replace")}


def ask(request: str) -> str | None:
    """The cabinet's answer to a line on its control socket. Starting a command costs far more."""
    try:
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(60)
            link.connect("/run/cabinet/control.sock")
            link.sendall(request.encode() + b"\n")
            return link.makefile(encoding="utf-8").readline() or None
    except OSError:
        return None


def read(path: str) -> str:
    return Path(path).read_text(errors="replace")


def write(path: str, text: str) -> None:
    Path(path).write_text(text)


def ioctl(path: str, request: int, argument: int | None) -> int:
    """Passes a number, or without one returns the number that the device fills in."""
    fd = os.open(path, os.O_RDONLY | os.O_NOCTTY)
    try:
        if argument is None:
            return int(struct.unpack("i", fcntl.ioctl(fd, request, bytes(4)))[0])
        return fcntl.ioctl(fd, request, argument)
    finally:
        os.close(fd)


def plug(
    handle: str,
    name: str,
    ids: list[int],
    props: list[int],
    codes: dict[str, list[int]],
    axes: dict[str, list[int]],
    port: str,
) -> None:
    fd = os.open("/dev/uinput", os.O_WRONLY)
    if port:
        fcntl.ioctl(fd, UI_SET_PHYS, port.encode() + b"\0")
    for prop in props:
        fcntl.ioctl(fd, UI_SET_PROPBIT, prop)
    for kind, kind_codes in codes.items():
        if kind_codes and int(kind) in UI_SET_CODEBIT:
            fcntl.ioctl(fd, UI_SET_EVBIT, int(kind))
            for code in kind_codes:
                fcntl.ioctl(fd, UI_SET_CODEBIT[int(kind)], code)
    for axis, (low, high) in axes.items():
        fcntl.ioctl(fd, UI_ABS_SETUP, struct.pack("H2x6i", int(axis), 0, low, high, 0, 0, 0))
    fcntl.ioctl(fd, UI_DEV_SETUP, struct.pack("4H80sI", *ids, name.encode()[:79], 0))
    fcntl.ioctl(fd, UI_DEV_CREATE)
    devices[handle] = fd


def unplug(handle: str) -> None:
    os.close(devices.pop(handle))


def emit(handle: str, events: list[tuple[float, int, int, int]]) -> None:
    """Writes (seconds from now, type, code, value) events at their times."""
    start = time.monotonic()
    for at, kind, code, value in events:
        if (wait := start + at - time.monotonic()) > 0:
            time.sleep(wait)
        os.write(devices[handle], struct.pack("16xHHi", kind, code, value))


def _line(line: int) -> Path:
    return Path(
        f"/sys/bus/gpio/devices/{(HEADER / 'bank0/chip_name').read_text().strip()}/sim_gpio{line}"
    )


def drive(line: int, steps: list[tuple[int, float]]) -> None:
    """Takes an input line through (level, seconds to hold it) steps."""
    pull = _line(line) / "pull"
    for level, hold in steps:
        pull.write_text("pull-up" if level else "pull-down")
        time.sleep(hold)


def grab_screen(device: str) -> dict[str, object]:
    """Copies the visible page to the shared folder and returns its layout."""
    with open(device, "rb", buffering=0) as fb:
        var = struct.unpack("40I", fcntl.ioctl(fb, FBIOGET_VSCREENINFO, bytes(160)))
        stride = struct.unpack_from("I", fcntl.ioctl(fb, FBIOGET_FSCREENINFO, bytes(80)), 48)[0]
        Path("/host/.screen").write_bytes(os.pread(fb.fileno(), stride * var[1], stride * var[5]))
    return {
        "width": var[0],
        "height": var[1],
        "bits": var[6],
        "stride": stride,
        "channels": [var[8:10], var[11:13], var[14:16]],
    }


CALLS: list[Callable[..., object]] = [
    *(sh, ask, read, write, ioctl),
    *(plug, unplug, emit, drive, grab_screen),
]


def make_gpio_chip() -> None:
    """A simulated chip with the label and line count of a Pi 4's header."""
    (HEADER / "bank0").mkdir(parents=True)
    (HEADER / "bank0/label").write_text("pinctrl-bcm2711")
    (HEADER / "bank0/num_lines").write_text("58")
    (HEADER / "live").write_text("1")


def main() -> None:
    # A finger does not wait for the processor, so neither may this.
    os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK, os.sched_param(1))
    make_gpio_chip()
    calls = {f.__name__: f for f in CALLS}
    port = os.open(glob.glob("/dev/vport*p1")[0], os.O_RDWR)
    with open(port, closefd=False) as requests, open(port, "w", closefd=False) as replies:
        print(json.dumps({"result": "ready"}), file=replies, flush=True)
        for request in requests:
            name, arguments = json.loads(request)
            try:
                reply = {"result": calls[name](*arguments)}
            except Exception as error:  # the host raises it
                reply = {"error": repr(error)}
            print(json.dumps(reply), file=replies, flush=True)


main()
