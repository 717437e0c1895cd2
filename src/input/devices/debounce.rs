//! Metal contacts bounce. This makes one change of each burst of edges.

use crate::engine::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    /// Acts on the first edge, because a player feels any wait.
    Button,
    /// Acts once it has been closed this long without a break, so that a spike is no coin.
    Coin(Millis),
    /// Acts once it has come to rest.
    Switch,
}

impl Contact {
    /// How long it must go without an edge to count as at rest.
    const fn quiet(self, closed: bool) -> Millis {
        match self {
            Self::Button => 12,
            Self::Coin(shortest_pulse) if closed => shortest_pulse,
            // The gap between an acceptor's pulses can be as short as 20 ms.
            Self::Coin(_) => 5,
            Self::Switch => 50,
        }
    }
}

pub struct Debouncer {
    contact: Contact,
    /// What has been reported.
    closed: bool,
    last_edge: bool,
    at_rest_from: Option<Millis>,
}

impl Debouncer {
    pub fn new(contact: Contact, closed: bool) -> Self {
        Self { contact, closed, last_edge: closed, at_rest_from: None }
    }

    pub fn set_contact(&mut self, contact: Contact) {
        self.contact = contact;
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// While it bounces: when the line should next be read.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.at_rest_from
    }

    /// Takes an edge with the kernel's time stamp, so a press that began and ended while the
    /// loop was busy still counts.
    pub fn edge(&mut self, at: Millis, closed: bool, report: &mut impl FnMut(bool)) {
        self.advance_to(at, report);
        if self.at_rest_from.is_none() && self.contact == Contact::Button {
            self.change_to(closed, report);
        }
        self.last_edge = closed;
        self.at_rest_from = Some(at + self.contact.quiet(closed));
    }

    /// Takes a reading of the line. It has the last word, so a lost edge leaves nothing stuck.
    pub fn level(&mut self, now: Millis, closed: bool, report: &mut impl FnMut(bool)) {
        if closed != self.last_edge {
            // The edges misled us, so whatever bounce they began is not over. A coin's pulse that
            // ended while the loop was busy gets the benefit of the doubt.
            if !matches!(self.contact, Contact::Coin(_)) {
                self.at_rest_from = self.at_rest_from.map(|_| now + self.contact.quiet(closed));
            }
            self.edge(now, closed, report);
        } else {
            self.advance_to(now, report);
        }
    }

    /// Once the bouncing is over, believes the last edge.
    pub fn advance_to(&mut self, now: Millis, report: &mut impl FnMut(bool)) {
        if self.at_rest_from.take_if(|rest| now >= *rest).is_some() {
            self.change_to(self.last_edge, report);
        }
    }

    fn change_to(&mut self, closed: bool, report: &mut impl FnMut(bool)) {
        if std::mem::replace(&mut self.closed, closed) != closed {
            report(closed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is reported for these edges, if the line reads `at_last` a second later.
    fn changes(contact: Contact, edges: &[(Millis, bool)], at_last: bool) -> Vec<bool> {
        let (mut debouncer, mut changes) = (Debouncer::new(contact, false), Vec::new());
        let mut report = |closed| changes.push(closed);
        for &(at, closed) in edges {
            debouncer.edge(at, closed, &mut report);
        }
        debouncer.level(1000, at_last, &mut report);
        debouncer.level(2000, at_last, &mut report);
        changes
    }

    fn burst(from: Millis, to: bool) -> Vec<(Millis, bool)> {
        (0..=10).map(|ms| (from + ms, (ms % 2 == 0) == to)).collect()
    }

    #[test]
    fn a_burst_of_edges_is_one_press() {
        let edges = [burst(0, true), burst(100, false)].concat();
        assert_eq!(changes(Contact::Button, &edges, false), [true, false]);
    }

    #[test]
    fn two_bouncing_presses_60_ms_apart_are_two() {
        let edges = [burst(0, true), burst(30, false), burst(60, true), burst(90, false)].concat();
        assert_eq!(changes(Contact::Button, &edges, false), [true, false, true, false]);
    }

    #[test]
    fn a_button_acts_on_its_first_edge_and_a_switch_only_at_rest() {
        for (contact, acts) in [(Contact::Button, true), (Contact::Switch, false)] {
            let mut debouncer = Debouncer::new(contact, false);
            debouncer.edge(0, true, &mut |_| {});
            assert_eq!(debouncer.is_closed(), acts);
            debouncer.level(debouncer.next_deadline().unwrap(), true, &mut |_| {});
            assert!(debouncer.is_closed() && debouncer.next_deadline().is_none());
        }
    }

    #[test]
    fn a_switch_that_is_only_brushed_does_not_move() {
        assert!(changes(Contact::Switch, &[(0, true), (30, false)], false).is_empty());
    }

    #[test]
    fn a_lost_release_does_not_leave_a_button_stuck() {
        assert_eq!(changes(Contact::Button, &[(0, true)], false), [true, false]);
    }

    #[test]
    fn a_burst_whose_last_edge_is_lost_is_still_one_press() {
        assert_eq!(changes(Contact::Button, &[(0, true), (1, false)], true), [true]);
    }

    #[test]
    fn every_short_coin_pulse_counts() {
        let edges: Vec<_> = (0..10).map(|edge| (edge * 20, edge % 2 == 0)).collect();
        assert_eq!(changes(Contact::Coin(10), &edges, false), [true, false].repeat(5));
    }

    #[test]
    fn a_coin_is_a_pulse_of_the_shortest_length_without_a_break() {
        let coins = |edges: &[Millis]| {
            let edges: Vec<_> = edges.iter().zip(0..).map(|(&at, n)| (at, n % 2 == 0)).collect();
            changes(Contact::Coin(10), &edges, false).len() / 2
        };
        assert_eq!([coins(&[0, 1]), coins(&[0, 9]), coins(&[0, 10])], [0, 0, 1]);
        let hum: Vec<_> = (0..100).map(|edge| edge * 4).collect();
        assert_eq!(coins(&hum), 0);
        let bouncing_at_both_ends = [0, 1, 2, 3, 4, 20, 21, 22];
        assert_eq!(coins(&bouncing_at_both_ends), 1);
        let broken_by_a_spike = [0, 40, 41, 100];
        assert_eq!(coins(&broken_by_a_spike), 1);
    }

    #[test]
    fn a_polled_coin_line_counts_a_pulse_that_outlasts_a_slow_frame_and_no_spike() {
        for (next_poll, expected) in [(4, 0), (30, 1)] {
            let (mut debouncer, mut coins) = (Debouncer::new(Contact::Coin(10), false), 0);
            for (now, closed) in [(0, true), (next_poll, false), (100, false)] {
                debouncer.level(now, closed, &mut |closed| coins += i32::from(closed));
            }
            assert_eq!(coins, expected);
        }
    }
}
