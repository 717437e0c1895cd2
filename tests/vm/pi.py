"""An emulated Raspberry Pi 3B: arm64 Linux, its GPIO and screen, a USB keyboard and tablet."""

import json
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from machine import CACHE, Pixels
from PIL import Image

PARTS = CACHE / "pi3b"
GPIO_SET, GPIO_CLEAR, EXPANDER = 0x3F20001C, 0x3F200028, 0x3D000000
PATIENCE = 300


class Pi:
    """Boots on `with` into a busybox shell, with no systemd and the package's files unpacked."""

    def __init__(self, package: Path) -> None:
        self._package = package
        self._resources = ExitStack()

    def __enter__(self) -> "Pi":
        with ExitStack() as resources:
            self._folder = Path(resources.enter_context(tempfile.TemporaryDirectory("-pi")))
            self._pack_root(self._package)
            self._boot(resources, "", [])
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def _pack_root(self, package: Path | None) -> None:
        root = shutil.copytree(PARTS / "root", self._folder / "root", symlinks=True)
        if package:
            subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
        pack = "find . | cpio --quiet -o -H newc >../initrd"
        subprocess.run(pack, shell=True, cwd=root, check=True)

    def _boot(self, resources: ExitStack, options: str, hardware: list[str]) -> None:
        pairs = {name: socket.socketpair() for name in ("console", "qmp")}
        devices = [f"socket,id={name},fd={far.fileno()}" for name, (_, far) in pairs.items()]
        qtest = socket.create_server(str(self._folder / "qtest"), family=socket.AF_UNIX)
        options += " console=ttyS1 quiet iomem=relaxed initcall_blacklist=bcm2835_power_driver_init"
        qemu = subprocess.Popen([
            "qemu-system-aarch64", "-M", "raspi3b", "-accel", "tcg",
            "-display", "none", "-no-reboot", "-kernel", PARTS / "Image",
            "-dtb", PARTS / "board.dtb", "-initrd", self._folder / "initrd",
            "-append", options,
            "-global", "bcm2835-fb.xres=800", "-global", "bcm2835-fb.yres=480",
            "-device", "usb-tablet", "-device", "usb-kbd", *hardware,
            *(word for device in devices for word in ("-chardev", device)),
            "-serial", "null", "-serial", "chardev:console", "-mon", "qmp,mode=control",
            "-qtest", f"unix:{self._folder}/qtest", "-qtest-log", "/dev/null",
        ], pass_fds=[far.fileno() for _, far in pairs.values()])  # fmt: skip
        resources.callback(qemu.wait)
        resources.callback(qemu.kill)
        for near, far in pairs.values():
            far.close()
            near.settimeout(PATIENCE)
        qtest.settimeout(PATIENCE)
        self._qtest = qtest.accept()[0].makefile("rw")
        self._console, self._qmp = (
            near.makefile("rw", errors="replace") for near, _ in pairs.values()
        )
        self._monitor("qmp_capabilities")
        self._read_until("bench-ready")

    def _read_until(self, mark: str) -> str:
        seen = ""
        for line in self._console:
            if line.strip().endswith(mark):
                return seen
            seen += line
        raise RuntimeError(f"the guest stopped: {seen}")

    def _monitor(self, command: str, **arguments: object) -> None:
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._qmp, flush=True)
        for reply in map(json.loads, self._qmp):
            if "error" in reply:
                raise RuntimeError(reply["error"])
            if "return" in reply:
                return

    def _send(self, kind: str, **data: object) -> None:
        self._monitor("input-send-event", events=[{"type": kind, "data": data}])

    def _write(self, address: int, word: int) -> None:
        print(f"writel {address:#x} {word:#x}", file=self._qtest, flush=True)
        self._qtest.readline()

    def sh(self, command: str) -> str:
        """Returns what it printed. Every command runs in the same shell."""
        print(f"{{ {command}\n}}; echo; echo bench-$((1+1))", file=self._console, flush=True)
        return self._read_until("bench-2").strip()

    def key(self, name: str) -> None:
        """Presses and releases a key. The names are QEMU's: ret, esc, up, kp_1."""
        for down in (True, False):
            self._send("key", down=down, key={"type": "qcode", "data": name})

    def point(self, x: float, y: float) -> None:
        """Moves the tablet's pen to a pixel."""
        events = [
            {"type": "abs", "data": {"axis": axis, "value": round(share * 32767)}}
            for axis, share in (("x", x / 800), ("y", y / 480))
        ]
        self._monitor("input-send-event", events=events)

    def set_pen(self, down: bool) -> None:
        self._send("btn", button="left", down=down)

    def set_pin(self, pin: int, high: bool) -> None:
        """Pins start low and ignore bias, and QEMU raises no edges: only polling sees this."""
        self._write(GPIO_SET if high else GPIO_CLEAR, 1 << pin)

    def ground_on_expander(self, *lines: int) -> None:
        """Pulls these lines of the chip without interrupts low, and lets the others go high."""
        self._write(EXPANDER, 0xFFFFFFFF - sum(1 << line for line in lines))

    def screenshot(self) -> Pixels:
        self._monitor("screendump", filename=str(self._folder / "screen.ppm"))
        return np.array(Image.open(self._folder / "screen.ppm"))
