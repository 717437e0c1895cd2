"""Matches for two, played to their ends through real devices."""

import pytest
from cabinet import STEPS, until
from players import TwoEncoders
from test_games import way_out


def test_a_snake_duel_between_two_identical_encoders(cabinet):
    duel = {"step": "1s", "wins": 1, "columns": 36, "rows": 36}
    cabinet.configure({f"snake.duel.{key}": value for key, value in duel.items()})
    encoders = TwoEncoders(cabinet)
    for player, screen in ((2, "menu"), (1, "snake.title"), (2, "snake.menu")):
        encoders.press(player, "start")
        cabinet.wait_for_screen(screen)
    encoders.press(2, "up")
    for screen in ("snake.ready", "snake.play"):
        encoders.press(1, "start")
        assert cabinet.wait_for_screen(screen)["mode"] == "duel"

    # The first has three times as far to go to its wall.
    encoders.press(1, "down")
    cabinet.wait_for(lambda state: state["snake"]["direction"] == "down")
    assert cabinet.state()["snake"]["rival"]["direction"] == "left"
    encoders.press(2, "down")
    state = cabinet.wait_for_screen("snake.over")
    assert state["snake"]["rival"]["direction"] == "down"
    assert state["match"] == {"wins": [1, 0], "winner": 1}


@pytest.mark.slow
def test_a_race_between_the_header_and_the_touchscreen(cabinet):
    def side(state, player):
        return state["labyrinth"] | (state["labyrinth"]["rival"] if player == 2 else {})

    def run_on(player):
        """Takes the next turn of the way to the chest, from wherever the runner has stopped."""
        before = side(cabinet.state(), player)["player"]
        cabinet.machine.sh("sleep 0.3")
        maze = side(state := cabinet.state(), player)
        if maze["player"] == before and maze["starts_in_ms"] is None and (way := way_out(maze)):
            x, y = STEPS[way[0][0]]
            if player == 1:
                cabinet.press(way[0][0], hold=0.03)
            else:
                cabinet.touch((600, 240), (600 + 60 * x, 240 + 60 * y))
        return state

    cabinet.configure({"labyrinth.race.wins": 2, "labyrinth.race.round": "5min"})
    cabinet.move_on("buttons")
    cabinet.wait_for_screen("menu")
    cabinet.tap_target("labyrinth")
    cabinet.wait_for_screen("labyrinth.start")
    cabinet.tap_target("race")
    assert cabinet.wait_for_screen("labyrinth.play")["mode"] == "race"
    start = side(cabinet.state(), 2)["player"]
    state = until(lambda: run_on(1), lambda state: state["match"]["wins"] == [1, 0])
    assert side(state, 2)["player"] == start
    until(lambda: run_on(2), lambda state: state["match"]["wins"] == [1, 1])
