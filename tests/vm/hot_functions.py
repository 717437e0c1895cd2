"""Writes deploy/hot-functions.txt afresh, by tracing the service on the bench while it is used.

Run tests/vm/list-hot-functions when the bench finds too much resident memory.
"""

import array
import subprocess
import sys
import tempfile
from bisect import bisect
from collections import defaultdict
from pathlib import Path

from cabinet import Cabinet
from machine import Machine

HERE = Path(__file__).resolve().parent
HEADER = """\
# The functions that a cabinet runs once it has started, which build-deb has linked side by side.
# The kernel maps 64 KiB around each page that runs, so scattered they bring in nearly all the code.
# Written by tests/vm/list-hot-functions. A stale list costs memory and nothing else.
"""
TRACED_SERVICE = """\
[Service]
Environment=LD_PRELOAD=/run/trace/trace.so
MemoryDenyWriteExecute=no
ReadWritePaths=/run/trace
"""


def functions_of(binary: str) -> dict[int, list[str]]:
    """By offset. Functions with the same code share one."""
    functions = defaultdict(list)
    listing = subprocess.check_output([HERE / "../../deploy/list-functions", binary], text=True)
    for line in listing.splitlines():
        offset, _, name = line.split("\t")
        functions[int(offset, 16)].append(name)
    return functions


def start_tracing(machine: Machine, binary: str, offsets: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "trace.so")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, HERE / "trace.c"], check=True)
        machine.sh(f"install -dm777 /run/trace && cp {machine.copy_in(library)} /run/trace/")
    machine.write("/run/trace/functions", " ".join(map(str, offsets)))
    machine.sh(f"systemctl stop cabinet && cp {machine.copy_in(binary)} /usr/bin/cabinet")
    machine.sh("mkdir -p /run/systemd/system/cabinet.service.d")
    machine.write("/run/systemd/system/cabinet.service.d/trace.conf", TRACED_SERVICE)
    machine.sh("systemctl daemon-reload")


def use(cabinet: Cabinet) -> None:
    """Each game by each kind of control, with sound, reloads, restarts and both depths."""
    for by, depth in (("touch", 32), ("buttons", 16), ("keys", 16)):
        cabinet.write_config({})
        cabinet.restart()
        cabinet.machine.sh(f"fbset -depth {depth}")
        cabinet.wait_for_device(f"{depth} bits")
        cabinet.configure({"display.fps": 2, "sound.device": "Loopback"})
        for game in ("snake", "labyrinth", "moles"):
            cabinet.open_game(game, by)
            cabinet.wait_until_all_is_painted()
            if game == "moles":
                cabinet.whack(cabinet.touch_hole)
                cabinet.press("left")
                cabinet.wait_for_screen("moles.over")
            else:
                cabinet.steer("up", by)
            cabinet.machine.sh("cabinet service")
            cabinet.press("back")
            cabinet.wait_for_screen("attract.title")
        cabinet.wait_until_all_is_painted()
    cabinet.configure({"timings.attract_title": "1s", "sound.device": "Loopback"})
    cabinet.machine.sh("sleep 30")


def main(package: str, binary: str) -> None:
    functions = functions_of(binary)
    with Machine() as machine:
        machine.sh(f"dpkg -i {machine.copy_in(package)}")
        start_tracing(machine, binary, list(functions))
        use(Cabinet(machine))
        machine.sh("cp /run/trace/hits /host/")
        hits = array.array("q", (machine.shared / "hits").read_bytes())
    starts = sorted(functions)
    # A caller may be in a library.
    entered = {starts[bisect(starts, hit) - 1] for hit in hits if starts[0] <= hit <= starts[-1]}
    names = sorted({name + "\n" for start in entered for name in functions[start]})
    (HERE / "../../deploy/hot-functions.txt").write_text(HEADER + "".join(names))


if __name__ == "__main__":
    main(*sys.argv[1:])
