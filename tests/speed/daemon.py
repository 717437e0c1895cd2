#!/usr/bin/env python3
"""Plays every game on `cabinet sim`, and prints the daemon's latency, memory and wake-ups.

Usage: tests/speed/daemon.py BINARY WxH
"""

import json
import random
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

GAMES = ["snake", "labyrinth", "moles"]
SECONDS_IN_EACH = 15
CONFIG = """
sleep.after = "10s"
timings.game_over = "3s"
timings.initials = "3s"
timings.menu_idle = "3s"
"""


class Daemon:
    def __init__(self, binary: str, size: str, folder: Path) -> None:
        (folder / "cabinet.toml").write_text(CONFIG)
        self.socket = folder / "socket"
        places = ["--config", folder / "cabinet.toml", "--data", folder, "--socket", self.socket]
        command = [binary, "sim", "--port", "0", "--size", size, *map(str, places)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout and self.process.stdout.readline(), "it did not start"
        self.controls, _ = self.ask("watch")

    def ask(self, request: str) -> tuple[socket.socket, Any]:
        link = socket.socket(socket.AF_UNIX)
        link.connect(str(self.socket))
        link.sendall(json.dumps({"version": 1, "request": request}).encode() + b"\n")
        return link, json.loads(link.makefile().readline())["ok"]

    def status(self) -> Any:
        return self.ask("status")[1]

    def act(self, **action: object) -> None:
        self.controls.sendall(json.dumps({"act": action}).encode() + b"\n")

    def press(self, control: str, hold: float = 0.05, then: float = 0.6) -> None:
        for pressed, pause in ((True, hold), (False, then)):
            self.act(control=control, pressed=pressed)
            time.sleep(pause)

    def figure(self, name: str) -> int:
        """A line of the kernel's account of the loop's thread."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))

    def wakings(self, seconds: int) -> float:
        before = self.figure("voluntary_ctxt_switches")
        time.sleep(seconds)
        return (self.figure("voluntary_ctxt_switches") - before) / seconds


def play(daemon: Daemon, game: str, chance: random.Random) -> None:
    while (status := daemon.status())["screen"] != f"{game}.play":
        is_astray = status["screen"] == "menu" and status["selected"] != game
        daemon.press("right" if is_astray else "start")
    print(f"wake-ups a second, {game} left alone: {daemon.wakings(2)}")
    ends = time.monotonic() + SECONDS_IN_EACH
    while time.monotonic() < ends:
        if daemon.status()["screen"] != f"{game}.play":
            daemon.press("start")
        elif game == "moles":
            daemon.act(hole=chance.randrange(9))
            time.sleep(0.15)
        else:
            daemon.press(chance.choice(["up", "down", "left", "right"]), then=0.1)
    daemon.press("back", hold=1.2)
    while daemon.status()["screen"] != "attract.title":
        time.sleep(0.5)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(sys.argv[1], sys.argv[2], Path(folder))
        try:
            for game in GAMES:
                play(daemon, game, random.Random(1))
            while (status := daemon.status())["screen"] != "sleep":
                time.sleep(1)
            daemon.controls.close()
            time.sleep(2)
            print(f"wake-ups a second, asleep: {daemon.wakings(10)}")
            for field in ("input_latency_us", "frame_time_us", "frames", "dropped_frames"):
                print(f"{field}: {status[field]}")
            for name in ("VmHWM", "VmRSS", "RssAnon"):
                print(f"{name}: {daemon.figure(name) / 1024:.1f} MiB")
        finally:
            daemon.process.terminate()
            daemon.process.wait()


main()
