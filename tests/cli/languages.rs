//! The owner's words in other scripts and languages, and their font.

#[path = "../../src/engine/typeset/test_font.rs"]
mod test_font;

use std::fs;

use tempfile::TempDir;

use self::test_font::font_with;
use crate::run;

const ARABIC: &str = include_str!("../cases/arabic.toml");
const JAPANESE: &str = include_str!("../cases/japanese.toml");

struct Cabinet(TempDir);

impl Cabinet {
    fn new(settings: &str, words: &str) -> Self {
        let cabinet = Self(tempfile::tempdir().unwrap());
        cabinet.write("cabinet.toml", format!("[cabinet]\nwords = 'words.toml'\n{settings}"));
        cabinet.write("words.toml", words);
        cabinet
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn warnings(&self) -> Vec<String> {
        let outcome = run(&["check", &self.path("cabinet.toml")], "");
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome.stderr.lines().map(String::from).collect()
    }

    fn picture(&self, lines: &str) -> Vec<u8> {
        let script = format!("{lines}\nwait 1s\nscreenshot {}", self.path("shot.png"));
        let config = self.path("cabinet.toml");
        let outcome = run(&["script", "--size", "320x240", "--config", &config], &script);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        fs::read(self.path("shot.png")).unwrap()
    }
}

#[test]
fn arabic_and_hebrew_need_no_font() {
    assert_eq!(Cabinet::new("name = 'אולם משחקים'", ARABIC).warnings(), [""; 0]);
}

#[test]
fn check_names_each_phrase_that_cannot_be_drawn_until_a_font_has_it() {
    let words = format!("{JAPANESE}[fr.menu]\nheading = 'Jeux 遊'");
    let settings = "name = '街 Arcade'\nlanguages = ['en', 'fr']\n";
    let warnings = Cabinet::new(settings, &words).warnings();
    let expected = [
        ("invite.buttons", "スタートを押してね"),
        ("invite.touch", "画面にタッチしてね"),
        (" menu.heading", "ゲームを選ぼう"),
        ("fr.menu.heading", "\"遊\" (U+904A)"),
        ("cabinet.name", "\"街\""),
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (warning, (key, characters)) in warnings.iter().zip(expected) {
        assert!(
            [key, characters, "cabinet.font"].iter().all(|it| warning.contains(it)),
            "{warning}"
        );
    }

    let cabinet = Cabinet::new(&format!("{settings}font = 'font.ttf'"), &words);
    cabinet.write("font.ttf", font_with(&words, 800));
    assert!(matches!(&cabinet.warnings()[..], [only] if only.contains("cabinet.name")));
    let with_a_box = cabinet.picture("");
    cabinet.write("font.ttf", font_with(&format!("{words}街"), 800));
    assert!(cabinet.warnings().is_empty() && cabinet.picture("") != with_a_box);
}

#[test]
fn a_bad_font_is_named_and_not_used() {
    let cabinet = Cabinet::new("font = 'font.ttf'", ARABIC);
    cabinet.write("font.ttf", &dejavu::sans::regular()[..100_000]);
    let warnings = cabinet.warnings().concat();
    assert!(
        warnings.contains("cabinet.font: ") && warnings.contains("font.ttf is not used: it is cut")
    );
    let built_in = Cabinet::new("", ARABIC).picture("");
    assert!(cabinet.picture("") == built_in);

    cabinet.write("font.ttf", dejavu::sans::regular());
    assert!(cabinet.warnings().is_empty() && cabinet.picture("") != built_in);
}

#[test]
fn a_name_and_words_with_decomposed_accents_look_the_same() {
    let picture = |e: &str| {
        let name = format!("name = 'Caf{e} {}'", e.repeat(30));
        Cabinet::new(&name, &format!("invite.touch = 'D{e}marrer'")).picture("")
    };
    assert!(picture("e\u{301}") == picture("é"));
}

#[test]
fn the_owners_words_are_the_home_languages_unless_they_are_under_a_code() {
    let settings = "language = 'fr'\nlanguages = ['en', 'fr']";
    let menus = |words| {
        let cabinet = Cabinet::new(settings, words);
        ["press start", "press start\nkey l"].map(|lines| cabinet.picture(lines))
    };
    let [french, english] = menus("");
    let changed = |words| {
        let [first, second] = menus(words);
        (first != french, second != english)
    };
    assert_eq!(changed("snake.name = 'Zig'"), (true, false));
    assert_eq!(changed("en.snake.name = 'Zig'"), (false, true));
    assert_eq!(changed("pl.snake.name = 'Zig'"), (false, false));

    let warnings = Cabinet::new(settings, "[pl.snake]\nnmae = 'Zig'").warnings().concat();
    assert!(warnings.contains("under [pl]") && warnings.contains("did you mean \"snake.name\""));
}
