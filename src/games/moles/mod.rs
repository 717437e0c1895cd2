mod settings;

pub static GAME: super::Game = super::Game { name: "moles", section: &settings::SECTION };
