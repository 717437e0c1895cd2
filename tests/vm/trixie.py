"""The emulated Raspberry Pi 3B, booted from a card that has Debian trixie, systemd and udev."""

import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

from machine import CACHE
from pi import Pi

BOOT_PARTITION = "@@1M"


class Trixie(Pi):
    """Starts switched off, with a copy of a cached card. Its root shell is on the serial port."""

    def __init__(self, folder: Path, card: str) -> None:
        self._folder, self._resources = folder, ExitStack()
        self._card = folder / "card.img"
        subprocess.run(["cp", "--sparse=always", CACHE / card, self._card], check=True)
        self._pack_root(None)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.ssh_port: int = free.getsockname()[1]

    def copy_to_card(self, file: Path, name: str) -> None:
        """Onto the boot partition, as a laptop would, while the Pi is off."""
        subprocess.run(
            ["mcopy", "-oi", f"{self._card}{BOOT_PARTITION}", file, f"::{name}"], check=True
        )

    def power_on(self) -> None:
        self._resources.close()
        (self._folder / "qtest").unlink(missing_ok=True)
        network = f"user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{self.ssh_port}-:22"
        self._boot(self._resources, "root=/dev/mmcblk0p2 rw", [
            "-drive", f"file={self._card},if=sd,format=raw,cache=unsafe",
            "-netdev", network, "-device", "usb-net,netdev=net",
        ])  # fmt: skip

    def wait_until_off(self) -> str:
        """Returns what the kernel said meanwhile."""
        return self._console.read()

    def shut_down(self, how: str = "poweroff") -> None:
        print(f"systemctl {how}", file=self._console, flush=True)
        self.wait_until_off()

    def remove(self) -> None:
        self._resources.close()
        shutil.rmtree(self._folder)
