"""A virtual cabinet: a real kernel and systemd under QEMU, with fbdev, evdev, GPIO and ALSA."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import devices as dev
import numpy as np
import numpy.typing

HERE = Path(__file__).resolve().parent
CACHE = Path(
    os.environ.get("CABINET_BENCH_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cabinet-bench"
)

# For a boot that starts only the cabinet.
NEEDLESS = """modprobe@ systemd-binfmt systemd-journal-flush systemd-modules-load systemd-sysctl
systemd-random-seed systemd-sysusers systemd-tmpfiles-setup systemd-tmpfiles-setup-dev
systemd-udev-trigger systemd-update-utmp"""

# They are no screens until `load_driver`.
CARDS = {
    "bochs": "bochs-display,xres=800,yres=480,addr=10",
    "4k": "bochs-display,xres=3840,yres=2160,xmax=3840,ymax=2160,vgamem=128M,addr=11",
    "virtio-gpu": "virtio-gpu-pci,max_outputs=2,xres=800,yres=600,edid=off",
}

Pixels = np.typing.NDArray[np.uint8]  # rows, columns, RGB


class Machine:
    """Boots on `with`, with a virtual framebuffer of 800x480 at 16 bits, red lowest."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="bench-"))
        self.shared = self.folder / "host"  # the guest's /host
        self.shared.mkdir()
        self._contacts = 0
        subprocess.run(
            [
                "qemu-img",
                "create",
                "-q",
                "-f",
                "qcow2",
                "-F",
                "raw",
                "-b",
                CACHE / "root.img",
                self.folder / "disk.qcow2",
            ],
            check=True,
        )

    def __enter__(self) -> "Machine":
        try:
            self.power_on()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.cut_power()
        shutil.rmtree(self.folder)

    def power_on(self) -> None:
        """Boots from the disk as it was left, with a keyboard and a touchscreen plugged in."""
        cards = [word for card in CARDS.values() for word in ("-device", card)]
        # The second output of virtio-gpu stands for Touch Display 2.
        self._boot("video=vfb:800x480M-16 video=Virtual-2:720x1280e", cards)
        self.run("systemctl is-system-running --wait")
        self.restore_devices()

    def power_on_bare(self, writes_a_second: int) -> None:
        """Boots far sooner: no logins, a tiny screen, a keyboard, and a disk that is this slow."""
        units = ["unit=cabinet.service", "wants=bench-agent.service"]
        units += [f"mask={unit}.service" for unit in NEEDLESS.split()]
        options = " ".join(f"systemd.{unit}" for unit in units)
        self._boot(f"video=vfb:160x120M-16 acpi=off {options}", [], writes_a_second)
        self.write("/sys/class/graphics/fb0/uevent", "add")
        self.plug("keyboard", dev.KEYBOARD, settle=False)

    def _boot(self, options: str, devices: list[str], writes_a_second: int = 0) -> None:
        near, far = socket.socketpair()
        options += f" vfb.videomemorysize={16 << 20}"
        options += " snd_aloop.enable=1,1 snd_aloop.id=Loopback,Dummy"
        self._qemu = subprocess.Popen([
            "qemu-system-x86_64", "-nodefaults", "-display", "none", "-no-reboot", "-m", "512",
            "-accel", "tcg", "-cpu", "max", "-kernel", CACHE / "vmlinuz",
            "-append", f"root=/dev/vda rw console=ttyS0 quiet {options}",
            "-serial", f"file:{self.folder}/console.log",
            "-drive", f"file={self.folder}/disk.qcow2,if=virtio,iops_wr={writes_a_second}",
            "-virtfs", f"local,path={self.shared},mount_tag=host,security_model=none",
            "-virtfs", f"local,path={HERE},mount_tag=bench,security_model=none,readonly=on",
            "-device", "virtio-rng-pci", "-device", "virtio-serial-pci",
            "-chardev", f"socket,id=agent,fd={far.fileno()}",
            "-device", "virtserialport,chardev=agent",
            *devices,
        ], pass_fds=[far.fileno()])  # fmt: skip
        far.close()
        near.settimeout(900)
        self._link = near.makefile("rw")
        self.plugged: set[str] = set()
        self._reply()

    def restore_devices(self) -> None:
        """Leaves the keyboard, the touchscreen and the first screen mode as they were at boot."""
        usual = {"keyboard": dev.KEYBOARD, "touchscreen": dev.TOUCHSCREEN}
        for handle in self.plugged - usual.keys():
            self.unplug(handle)
        for handle in sorted(usual.keys() - self.plugged):
            self.plug(handle, usual[handle])
        self.sh("fbset -g 800 480 800 480 16")

    def load_driver(self, driver: str, card: str | None = None) -> None:
        """Adds a graphics card: vkms, or one of `CARDS`."""
        # They stay out of /lib/modules, where udev would load them at the next boot.
        if not (self.shared / "lib").exists():
            shutil.copytree(CACHE / "modules", self.shared / "lib/modules/0.0")
            self.sh("depmod -b /host 0.0")
        for name, slot in (("bochs", 10), ("4k", 11)):
            override = "" if name == (card or driver) else "none"
            self.write(f"/sys/bus/pci/devices/0000:00:{slot}.0/driver_override", f"{override}\n")
        self.sh(f"modprobe -d /host -S 0.0 {driver} && udevadm settle")

    def cut_power(self) -> None:
        """Stops the guest dead: what it had not written to its disk is lost."""
        self._qemu.kill()
        self._qemu.wait()

    def reboot(self) -> None:
        """Shuts down in good order, and boots again."""
        self.run("(sleep 1; systemctl reboot) >/dev/null 2>&1 &")
        self.wait_until_off()
        self.power_on()

    def wait_until_off(self) -> None:
        self._qemu.wait(300)

    def console(self) -> str:
        """What the kernel has printed since the power came on."""
        return (self.folder / "console.log").read_text(errors="replace")

    def _reply(self) -> Any:
        reply = json.loads(self._link.readline() or '{"error": "the guest stopped"}')
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def _call(self, name: str, *arguments: object) -> Any:
        print(json.dumps([name, arguments]), file=self._link, flush=True)
        return self._reply()

    def run(self, command: str, timeout: float = 600) -> tuple[int, str]:
        """Runs a shell command as root in the guest; returns its status and output."""
        done = self._call("sh", command, timeout)
        return done["status"], done["output"]

    def sh(self, command: str, timeout: float = 600) -> str:
        status, output = self.run(command, timeout)
        if status:
            raise RuntimeError(f"`{command}` exited {status}: {output}")
        return output

    def ask(self, request: dict[str, object]) -> Any:
        """The cabinet's answer on its control socket, or None if it gives none."""
        answer = self._call("ask", json.dumps({"version": 1} | request))
        return answer and json.loads(answer)

    def read(self, path: str) -> str:
        return str(self._call("read", path))

    def write(self, path: str, text: str) -> None:
        self._call("write", path, text)

    def ioctl(self, path: str, request: int, argument: int | None = None) -> int:
        return int(self._call("ioctl", path, request, argument))

    def copy_in(self, path: Path | str) -> str:
        """Puts a file where the guest sees it and returns its path there."""
        return "/host/" + Path(shutil.copy(path, self.shared)).name

    def plug(self, handle: str, device: dev.Device, settle: bool = True) -> None:
        abilities = device.props, device.codes, device.axes
        self._call("plug", handle, device.name, device.ids, *abilities, device.port)
        self.plugged.add(handle)
        if settle:
            self.sh("udevadm settle")

    def unplug(self, handle: str) -> None:
        self._call("unplug", handle)
        self.plugged.remove(handle)

    def emit(self, handle: str, events: list[dev.Event]) -> None:
        self._call("emit", handle, events)

    def key(self, *names: str, hold: float = 0.05, on: str = "keyboard") -> None:
        """Presses these keys together, and lets go."""
        down, up = ([(dev.EV_KEY, dev.KEYS[name], value) for name in names] for value in (1, 0))
        self.emit(on, dev.frame(0, *down) + dev.frame(hold, *up))

    def touch(self, path: list[tuple[float, float]], hold: float = 0.08) -> None:
        """Draws a finger through places on the panel, each way from 0 to 1."""
        self._contacts += 1
        events: list[dev.Event] = [(0, dev.EV_ABS, dev.ABS_MT_TRACKING_ID, self._contacts)]
        for step, (x, y) in enumerate(path):
            across = (dev.EV_ABS, dev.ABS_MT_X, round(x * 4095))
            down = (dev.EV_ABS, dev.ABS_MT_Y, round(y * 4095))
            events += dev.frame(step * hold, across, down)
        events += dev.frame(len(path) * hold, (dev.EV_ABS, dev.ABS_MT_TRACKING_ID, -1))
        self.emit("touchscreen", events)

    def drive(self, line: int, *steps: tuple[int, float]) -> None:
        """Takes a GPIO input through (level, seconds) steps. Asking for a bias resets the level."""
        self._call("drive", line, steps)

    def press(self, line: int, hold: float = 0.1) -> None:
        """Pushes a button that is wired to ground."""
        self.drive(line, (0, hold), (1, 0.05))

    def screenshot(self, device: str = "/dev/fb0") -> Pixels:
        """Decodes the framebuffer by the layout that the kernel states."""
        return self._decode(self._call("grab_screen", device))

    def scanout(self) -> Pixels:
        """The buffer that the graphics card is showing."""
        layout = json.loads(self.sh("python3 /bench/scanout.py /dev/dri/card? picture"))
        return self._decode(layout | {"channels": [(16, 8), (8, 8), (0, 8)]})

    def _decode(self, layout: dict[str, Any]) -> Pixels:
        height, width, size = layout["height"], layout["width"], layout["bits"] // 8
        rows = np.fromfile(self.shared / ".screen", np.uint8).reshape(height, layout["stride"])
        octets = rows[:, : width * size].reshape(height, width, size).astype(np.uint32)
        values = sum(octets[..., n] << 8 * n for n in range(size))
        tops = [(shift, (1 << bits) - 1) for shift, bits in layout["channels"]]
        channels = [(values >> shift & top) * 255 // top for shift, top in tops]
        return np.stack(channels, axis=-1).astype(np.uint8)
