"""The owner's slides, decoded and shown from within the service's sandbox."""

import numpy as np
from cabinet import until
from PIL import Image

SLIDES = "/etc/cabinet/slides"
GREEN = (0, 255, 0)


def test_a_slide_copied_into_the_folder_appears_on_the_framebuffer(cabinet, machine, afterwards):
    afterwards(f"rm -rf {SLIDES}")
    machine.sh(f"mkdir -m 755 {SLIDES}")
    timings = {f"timings.attract_{screen}": "1s" for screen in ("title", "demo", "scores")}
    cabinet.configure(timings | {"attract.slides": "slides", "timings.attract_slide": "1h"})
    until(cabinet.journal, lambda log: "has no slides" in log)

    Image.new("RGB", (400, 300), GREEN).save(machine.shared / "fair.png")
    machine.sh(f"install -m 644 /host/fair.png {SLIDES}/")
    assert cabinet.wait_for_screen("attract.slide")["slide"] == "fair.png"
    until(lambda: np.all(machine.screenshot() == GREEN, axis=2).mean(), lambda share: share > 0.4)

    cabinet.press("start")
    cabinet.wait_for_screen("menu")
