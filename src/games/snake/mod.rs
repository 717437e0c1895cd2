mod settings;

pub static GAME: super::Game = super::Game { name: "snake", section: &settings::SECTION };
