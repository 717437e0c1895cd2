//! Which of several pads is which player's.
//!
//! Pads sit in the order of their ports, which is the same at every boot. One that is pulled out
//! keeps its seat for a while, so that the other's player does not change during a match.

use super::codes::{BUS_BLUETOOTH, BUS_USB};
use crate::engine::Millis;
use crate::input::Player;

/// Longer than a match.
const KEPT_FOR: Millis = 5 * 60_000;

/// Where a device is connected. Built-in controls sort first, then USB, then Bluetooth.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Port {
    bus_rank: u8,
    /// Each stretch of text with the number after it, so that port 2 comes before port 10.
    path: Vec<(String, u64)>,
    /// Bluetooth pads all have the adapter's path, and differ only in this.
    address: String,
}

impl Port {
    /// `path` and `address` are what the kernel calls `phys` and `uniq`.
    pub fn new(bus: u16, mut path: &str, address: &str) -> Self {
        let mut parts = Vec::new();
        while !path.is_empty() {
            let digits = path.trim_start_matches(|c: char| !c.is_ascii_digit());
            let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            let text = &path[..path.len() - digits.len()];
            parts.push((text.into(), digits[..digits.len() - rest.len()].parse().unwrap_or(0)));
            path = rest;
        }
        let bus_rank = match bus {
            BUS_USB => 1,
            BUS_BLUETOOTH => 2,
            _ => 0,
        };
        Self { bus_rank, path: parts, address: address.into() }
    }
}

/// Pads are named by the numbers of their event nodes.
#[derive(Default)]
pub struct Seats(Vec<Seat>);

struct Seat {
    port: Port,
    node: u32,
    left_at: Option<Millis>,
}

impl Seats {
    pub fn arrive(&mut self, node: u32, port: Port) {
        let is_empty = |seat: &Seat| seat.left_at.is_some();
        let own = self.0.iter().position(|seat| is_empty(seat) && seat.port == port);
        // A pad that comes back on another port must not move the one that stayed.
        let any = self.0.iter().position(is_empty).filter(|_| !self.0.iter().all(is_empty));
        let seat = Seat { port: port.clone(), node, left_at: None };
        if let Some(index) = own.or(any) {
            self.0[index] = seat;
        } else {
            self.0.retain(|seat| !is_empty(seat));
            self.0.push(seat);
            self.0.sort_by(|one, other| one.port.cmp(&other.port));
        }
        // The kernel makes a node for each stick of some encoders, in order, but udev may let us
        // open the second one first.
        if !port.path.is_empty() {
            let mut twins: Vec<_> =
                self.0.iter_mut().filter(|seat| !is_empty(seat) && seat.port == port).collect();
            let mut nodes: Vec<_> = twins.iter().map(|seat| seat.node).collect();
            nodes.sort_unstable();
            twins.iter_mut().zip(nodes).for_each(|(seat, node)| seat.node = node);
        }
    }

    pub fn leave(&mut self, node: u32, now: Millis) {
        if let Some(index) = self.index_of(node) {
            self.0[index].left_at = Some(now);
        }
    }

    /// Gives up the seats that have long been empty.
    pub fn advance_to(&mut self, now: Millis) {
        self.0.retain(|seat| seat.left_at.is_none_or(|left| now < left + KEPT_FOR));
    }

    /// Every device but the second pad is the first player's.
    pub fn player_of(&self, node: u32) -> Player {
        if self.index_of(node) == Some(1) { Player::Two } else { Player::One }
    }

    fn index_of(&self, node: u32) -> Option<usize> {
        self.0.iter().position(|seat| seat.left_at.is_none() && seat.node == node)
    }
}

#[cfg(test)]
mod tests {
    use super::Player::{One, Two};
    use super::*;

    fn usb(port: &str) -> Port {
        Port::new(BUS_USB, &format!("usb-3f980000.usb-{port}/input0"), "")
    }

    fn seated(pads: &[(u32, Port)]) -> Seats {
        let mut seats = Seats::default();
        pads.iter().for_each(|(node, port)| seats.arrive(*node, port.clone()));
        seats
    }

    fn players<const N: usize>(seats: &Seats, nodes: [u32; N]) -> [Player; N] {
        nodes.map(|node| seats.player_of(node))
    }

    #[test]
    fn the_earlier_port_is_the_first_player_whichever_is_found_first() {
        let radio = |address| Port::new(BUS_BLUETOOTH, "b8:27:eb:00:00:01", address);
        for (first, second) in [
            (usb("1.2"), usb("1.3")),
            (usb("1.2"), usb("1.10")),
            (Port::new(0x19, "zz-keys/input0", ""), usb("1.2")),
            (usb("1.2"), radio("00:01")),
            (radio("00:01"), radio("00:02")),
        ] {
            let mut pads = [(7, first), (3, second)];
            for _ in 0..2 {
                assert_eq!(players(&seated(&pads), [7, 3]), [One, Two], "{pads:?}");
                pads.reverse();
            }
        }
    }

    #[test]
    fn both_keep_their_players_when_replugged_in_the_other_order() {
        let mut seats = seated(&[(1, usb("1.2")), (2, usb("1.3"))]);
        seats.leave(1, 0);
        seats.leave(2, 0);
        seats.arrive(1, usb("1.3"));
        assert_eq!(seats.player_of(1), Two);
        seats.arrive(2, usb("1.2"));
        assert_eq!(players(&seats, [2, 1]), [One, Two]);
    }

    #[test]
    fn the_pad_that_stays_keeps_its_player_wherever_the_other_returns() {
        let nowhere = || Port::new(BUS_USB, "", "");
        for [first, second, back] in
            [[usb("1.2"), usb("1.3"), usb("1.4")], [nowhere(), nowhere(), nowhere()]]
        {
            let mut seats = seated(&[(1, first), (2, second)]);
            seats.leave(1, 0);
            seats.advance_to(KEPT_FOR - 1);
            assert_eq!(seats.player_of(2), Two);
            seats.arrive(9, back);
            assert_eq!(players(&seats, [9, 2]), [One, Two]);
        }
    }

    #[test]
    fn a_pad_that_is_long_alone_is_the_first_players_until_the_other_is_back() {
        let mut seats = seated(&[(1, usb("1.2")), (2, usb("1.3"))]);
        seats.leave(1, 0);
        seats.advance_to(KEPT_FOR);
        assert_eq!(seats.player_of(2), One);
        seats.arrive(1, usb("1.2"));
        assert_eq!(players(&seats, [1, 2]), [One, Two]);
    }

    #[test]
    fn a_lone_pad_is_the_first_players_on_any_port() {
        let mut seats = seated(&[(1, usb("1.2"))]);
        seats.leave(1, 0);
        seats.arrive(1, usb("1.5"));
        assert_eq!(seats.player_of(1), One);
    }

    #[test]
    fn two_nodes_of_one_encoder_go_by_their_numbers() {
        let mut seats = seated(&[(5, usb("1.2")), (4, usb("1.2"))]);
        assert_eq!(players(&seats, [4, 5]), [One, Two]);
        seats.leave(4, 0);
        seats.leave(5, 0);
        seats.arrive(10, usb("1.2"));
        seats.arrive(9, usb("1.2"));
        assert_eq!(players(&seats, [9, 10]), [One, Two]);
    }

    #[test]
    fn a_third_pad_works_the_first_players_controls() {
        let seats = seated(&[(1, usb("1.4")), (2, usb("1.3")), (3, usb("1.2"))]);
        assert_eq!(players(&seats, [3, 2, 1]), [One, Two, One]);
    }
}
