mod settings;

pub static GAME: super::Game = super::Game { name: "labyrinth", section: &settings::SECTION };
