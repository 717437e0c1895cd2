//! Classic's modelled player, who now also has the other snake and the walls to watch.

use super::rules::{Duel, Phase, Steer};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::games::round::{Bot, Plan, Rules};
use crate::games::snake::bot::{Sight, SnakeBot};
use crate::games::snake::turns::Turns;
use crate::input::Player;

#[derive(Clone)]
pub struct DuelBot(pub Player, pub SnakeBot);

/// The duel from one player's side, at one moment.
struct Side<'a> {
    duel: &'a Duel,
    player: Player,
    is_warned: bool,
}

impl Sight for Side<'_> {
    fn board(&self) -> Size {
        self.duel.settings().board()
    }

    fn head(&self) -> Point {
        self.duel.rival(self.player).body[0]
    }

    fn length(&self) -> usize {
        self.duel.rival(self.player).body.len()
    }

    fn turns(&self) -> &Turns {
        &self.duel.rival(self.player).turns
    }

    fn foods(&self) -> impl Iterator<Item = Point> {
        self.duel.foods().iter().copied().filter(|&cell| self.is_free(cell))
    }

    fn neighbour(&self, cell: Point, way: Direction) -> Point {
        cell + way.step()
    }

    fn is_free(&self, cell: Point) -> bool {
        let lasting = self.duel.arena().inset(self.is_warned.into());
        self.duel.is_free(cell) && lasting.contains(cell)
    }

    fn pace(&self) -> (Millis, Millis) {
        (self.duel.next_step(), self.duel.settings().step)
    }

    fn is_risky(&self, cell: Point) -> bool {
        let other = &self.duel.rival(self.player.other()).body;
        other[0].distance(cell) == 1 && other.len() >= self.length()
    }
}

impl Bot<Duel> for DuelBot {
    fn plan(&mut self, duel: &Duel, now: Millis) -> Plan<Steer> {
        let Self(player, bot) = self;
        if duel.phase().0 != Phase::Running {
            return (duel.next_step(), None);
        }
        let (at, way) =
            bot.steer(&Side { duel, player: *player, is_warned: duel.is_warning(now) }, now);
        (at, way.map(|way| Steer(*player, way)))
    }
}
