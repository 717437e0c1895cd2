//! The scripts that visit every game, put together from each game's own part.

use crate::games::{GAMES, Tour};

/// Takes a screenshot of every screen.
pub fn tour() -> String {
    // A paid visit may end anywhere, so each but the first starts over.
    let back_to_menu = "until attract.title\npress coin\npress start\n";
    include_str!("../../assets/tour.script")
        .replace("# Each game's visit.\n", &parts(|tour| tour.visit).join("\n"))
        .replace("# Each game's paid visit.\n", &parts(|tour| tour.paid_visit).join(back_to_menu))
}

/// What `cabinet bench` times.
pub fn timed_visit() -> String {
    include_str!("../../assets/bench.script").to_owned() + &parts(|tour| tour.timed_visit).concat()
}

fn parts(part: fn(&Tour) -> &'static str) -> Vec<&'static str> {
    GAMES.iter().map(|game| part(&game.tour)).filter(|part| !part.is_empty()).collect()
}
