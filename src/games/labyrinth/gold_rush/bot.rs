//! A player who heads for the chest, and turns aside for a gem that is near while there is time.

use super::rules::GoldRush;
use crate::engine::Millis;
use crate::games::labyrinth::clock::LAST_SECONDS;
use crate::games::labyrinth::rules::Step;
use crate::games::labyrinth::wayfinder::Wayfinder;
use crate::games::round::{Bot, Plan, Rules};

/// The steps that a gem seems worth.
const WORTH: usize = 3;

impl Bot<GoldRush> for Wayfinder {
    fn plan(&mut self, rush: &GoldRush, now: Millis) -> Plan<Step> {
        if rush.is_open() {
            return (rush.next_deadline().unwrap_or(Millis::MAX), None);
        }
        let (maze, runner) = (rush.maze(), rush.runner());
        let gems = rush.gems().into_iter().flatten().filter(|_| rush.time_left(now) > LAST_SECONDS);
        // Going back for a gem would make the way ahead look explored, and lose the player.
        let mut ways = gems.filter_map(|gem| maze.route(runner.at(), gem, WORTH));
        let detour = ways.find(|way| !runner.has_visited(runner.at() + way.step()));
        let (at, way) = self.plan((maze, runner), now, detour, true);
        (at, way.map(Step))
    }
}
