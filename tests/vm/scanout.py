"""Runs inside the guest, and looks at what a graphics card shows, through DRM.

scanout.py CARD picture   copies the buffer on show to the shared folder, and prints its size
scanout.py CARD watch N   watches N flips, and prints how often a buffer changed while on show
"""

import ctypes
import fcntl
import json
import mmap
import os
import struct
import sys
import time
import zlib
from pathlib import Path

GET_RESOURCES, GET_CRTC, GET_FB, MAP_DUMB = 0xC04064A0, 0xC06864A1, 0xC01C64AD, 0xC01064B3
GET_SEQUENCE = 0xC018643B

card = os.open(sys.argv[1], os.O_RDWR)


def ask(request: int, layout: str, *fields: int) -> tuple[int, ...]:
    data = bytearray(request >> 16 & 0x3FFF)
    struct.pack_into(layout, data, 0, *fields)
    fcntl.ioctl(card, request, data)
    return struct.unpack_from(f"{len(data) // 4}I", data)


def buffer_on(crtc: int) -> int:
    """From the moment that a flip is asked for, this is the new one."""
    return ask(GET_CRTC, "12xI", crtc)[4]


def lit_crtc() -> int:
    crtcs = (ctypes.c_uint32 * 8)()
    ask(GET_RESOURCES, "8xQ20xI", ctypes.addressof(crtcs), len(crtcs))
    return int(next(crtc for crtc in crtcs if crtc and buffer_on(crtc)))


def mapped(buffer: int) -> tuple[mmap.mmap, dict[str, int]]:
    _, width, height, stride, bits, _, handle = ask(GET_FB, "I", buffer)
    *_, low, high = ask(MAP_DUMB, "I", handle)
    memory = mmap.mmap(card, stride * height, offset=high << 32 | low)
    return memory, {"width": width, "height": height, "stride": stride, "bits": bits}


def watch(crtc: int, wanted: int) -> dict[str, int]:
    """The newest buffer at any moment is on show, or about to be, until the next blank."""
    memories: dict[int, mmap.mmap] = {}
    flips = checks = writes = last = 0
    while flips < wanted or checks < wanted:
        blank, buffer = ask(GET_SEQUENCE, "I", crtc)[2], buffer_on(crtc)
        if buffer not in memories:
            memories[buffer] = mapped(buffer)[0]
        before = zlib.adler32(memories[buffer])
        time.sleep(0.004)
        has_changed = zlib.adler32(memories[buffer]) != before
        # After even one blank it may have left the screen, been drawn in and been queued again.
        if ask(GET_SEQUENCE, "I", crtc)[2] == blank:
            checks, writes = checks + 1, writes + has_changed
        flips, last = flips + (buffer != last), buffer
    return {"buffers": len(memories), "checks": checks, "writes": writes}


if sys.argv[2] == "picture":
    memory, layout = mapped(buffer_on(lit_crtc()))
    Path("/host/.screen").write_bytes(memory[:])
    print(json.dumps(layout))
else:
    print(json.dumps(watch(lit_crtc(), int(sys.argv[3]))))
