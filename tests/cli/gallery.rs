//! `gallery --config`. `tests/golden` has the default pictures.

use std::collections::BTreeMap;
use std::fs;

use crate::run;

const LOOK: &str = "cabinet.name = 'Café'\ncabinet.words = 'words.toml'\n";
const RULES: &str = "cabinet.games = ['moles']\ncabinet.difficulty = 'hard'\n\
                     credits.coins_per_game = 9\ntimings.menu_idle = '5s'\nscores.keep = 0\n\
                     service.access = 'locked'\n";

fn screens(config: &str) -> BTreeMap<String, Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("cabinet.toml"), config).unwrap();
    fs::write(path("words.toml"), run(&["words", "de"], "").stdout).unwrap();
    let flags = ["--still", "--size", "200x120", "--config", &path("cabinet.toml")];
    let outcome = run(&[&["gallery", &path("out")][..], &flags].concat(), "");
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    let files = fs::read_dir(path("out/screens")).unwrap().map(Result::unwrap);
    files.map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap())).collect()
}

#[test]
fn the_owners_look_is_on_every_screen_and_their_rules_do_not_break_the_tour() {
    let (plain, owners) = (screens(""), screens(&format!("{LOOK}{RULES}")));
    assert!(plain.keys().eq(owners.keys()));
    // The last two come after the tour has set a price, which reads the config again.
    for screen in ["title.png", "menu.png", "menu-paid.png", "service.png"] {
        assert!(plain[screen] != owners[screen], "{screen}");
    }
}
