"""Switched off at the wall while it saves. CABINET_POWER_CUTS says how often, and is the seed."""

import json
import os
import random
import time
from collections import Counter
from itertools import count

CUTS = int(os.environ.get("CABINET_POWER_CUTS", "2"))
# A slow card, so that a save lasts long enough for a cut to fall at any step of it.
WRITES_A_SECOND = 50
SETTINGS = {
    "cabinet.games": ["moles"],
    "credits.coins_per_game": 1,
    "moles.hidden_time": "0ms",
    "scores.keep": 100,
    "display.fps": 1,
}
LISTING = "cabinet audits --json --days 0; cabinet scores --json; ls /var/lib/cabinet/replays"


def books(cabinet):
    """What a boot has found, by the owner's commands. Every coin must be a credit or a game."""
    lines = cabinet.machine.run(LISTING)[1].splitlines()
    rows = [json.loads(line) for line in lines if line.startswith("{")]
    takings = next(row for row in rows if "coins" in row)
    scores = [row for row in rows if "rank" in row]
    assert all(score["replay"] in lines for score in scores)
    assert cabinet.state()["credits"] == takings["credits"]
    tally = next((row for row in rows if "plays" in row), {"plays": 0})
    finished = tally["plays"] - tally.get("cut_short", 0)
    assert takings["coins"] == takings["credits"] + finished
    # A cut between the two files leaves the player both the score and the credit.
    assert len(scores) >= finished
    return Counter(coins=takings["coins"], starts=tally["plays"], scores=len(scores))


def visit(cabinet):
    """Plays, and pauses on the brink of each save: with the key that causes it, and its sign."""
    credits = cabinet.state()["credits"]
    yield "coins", "5", lambda state: state["credits"] == credits + 1
    while (screen := cabinet.state()["screen"]) != "moles.start":
        cabinet.machine.key("enter", hold=0)
        cabinet.wait_for(lambda state, before=screen: state["screen"] != before)
    yield "starts", "enter", lambda state: state["screen"] == "moles.play"
    cabinet.whack(cabinet.key_hole)
    yield "scores", "esc", lambda state: state["screen"] == "moles.over"
    for more in count(1):
        yield "coins", "5", lambda state, more=more: state["credits"] == credits + more


def test_every_boot_reaches_attract_mode_and_nothing_reported_as_saved_is_lost(cabinet, machine):
    def is_saved(state):
        return state["store"]["unsaved"] == 0

    def cut_and_boot(is_last):
        machine.cut_power()
        if is_last:
            machine.power_on()
        else:
            machine.power_on_bare(WRITES_A_SECOND)
        cabinet.wait_for_screen("attract.title")
        state = cabinet.wait_for(is_saved)
        # A replay is written before its score, so a cut between the two leaves it without one.
        assert all("1 replay of no known score" in note for note in state["store"]["notes"])
        cabinet.wait_for_device("(Virtual FB),")
        cabinet.wait_for_device('keyboard "bench keyboard"')

    cabinet.configure(SETTINGS)
    cabinet.wait_for(is_saved)
    machine.sh("sync")
    chance, outcomes, saved = random.Random(CUTS), Counter(), Counter()
    for cut in range(1, CUTS + 1):
        last = chance.choice([0, 1, 2, 2, 2, 3])
        for step, (what, key, has_happened) in enumerate(visit(cabinet)):
            machine.key(key, hold=0)
            if step == last:
                break
            cabinet.wait_for(lambda state, sign=has_happened: sign(state) and is_saved(state))
            saved[what] += 1

        time.sleep(chance.uniform(0, 0.4 if what == "scores" else 0.12))
        state = cabinet.state()
        is_promised = has_happened(state) and is_saved(state)
        time.sleep(chance.uniform(0, 0.03))
        cut_and_boot(is_last=cut == CUTS)

        found, with_last = books(cabinet), saved + Counter([what])
        assert found == with_last or (found == saved and not is_promised)
        fate = "reported saved" if is_promised else "lost" if found == saved else "kept"
        outcomes[f"{what}: {fate}"] += 1
        print(cut, dict(sorted(outcomes.items())), flush=True)
        saved = found
        assert saved["scores"] < SETTINGS["scores.keep"], "run fewer cuts than fill the table"
