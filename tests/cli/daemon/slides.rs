//! A running cabinet follows its folder of slides and its logo.

use super::*;
use crate::look::{pixels_of, plain_png};

const GREEN: [u8; 3] = [10, 200, 30];
const BLUE: [u8; 3] = [10, 30, 200];

/// Once a slide is up, it stays for as long as its file does.
fn home() -> Home {
    let home = Home::new();
    home.save_config(
        "attract.slides = 'slides'\n[timings]\nattract_slide = '1h'\n\
         attract_title = '100ms'\nattract_demo = '100ms'\nattract_scores = '100ms'",
    );
    home
}

fn shows(home: &Home, colour: [u8; 3]) -> bool {
    home.succeeds("screenshot shot.png");
    pixels_of(home.path("shot.png")).iter().filter(|&&pixel| pixel == colour).count() > 5000
}

/// The inodes of the files with no name that it holds, which are its scaled slides.
fn scaled_slides(sim: &Server) -> Vec<String> {
    let descriptors = fs::read_dir(format!("/proc/{}/fd", sim.process.0.id())).unwrap();
    let files = descriptors.filter_map(|it| fs::read_link(it.ok()?.path()).ok());
    let names = files.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned()));
    names.filter(|name| name.starts_with('#')).collect()
}

#[test]
fn adding_replacing_and_removing_a_slide_are_taken_up() {
    let home = home();
    let _sim = home.sim();
    eventually(|| home.log().contains("slides is not used: No such file"));
    fs::create_dir(home.path("config/slides")).unwrap();
    fs::write(home.path("config/slides/a.png"), plain_png(GREEN)).unwrap();
    home.reaches("attract.slide");
    eventually(|| shows(&home, GREEN));

    fs::write(home.path("config/slides/a.png"), plain_png(BLUE)).unwrap();
    eventually(|| shows(&home, BLUE));
    fs::write(home.path("config/slides/b.png"), plain_png(GREEN)).unwrap();
    fs::remove_file(home.path("config/slides/a.png")).unwrap();
    eventually(|| home.status()["slide"] == "b.png");
    home.player().press("start");
    home.reaches("menu");
}

#[test]
fn half_a_slide_is_never_shown_and_the_whole_is_when_it_comes() {
    let (home, whole) = (home(), plain_png(GREEN));
    fs::create_dir(home.path("config/slides")).unwrap();
    let mut file = File::create(home.path("config/slides/a.png")).unwrap();
    file.write_all(&whole[..60]).unwrap();
    let _sim = home.sim();
    eventually(|| home.log().contains("a.png is not used: it is cut short"));
    assert_ne!(home.status()["screen"], "attract.slide");
    file.write_all(&whole[60..]).unwrap();
    drop(file);
    eventually(|| shows(&home, GREEN));
}

#[test]
fn a_reload_scales_no_slide_again() {
    let home = home();
    fs::create_dir(home.path("config/slides")).unwrap();
    let add =
        |name| fs::write(home.path(&format!("config/slides/{name}")), plain_png(GREEN)).unwrap();
    ["a", "b", "c"].into_iter().for_each(add);
    let sim = home.sim();
    eventually(|| scaled_slides(&sim).len() == 3);
    let before = scaled_slides(&sim);
    home.succeeds("config set sound.volume 5");
    add("d");
    eventually(|| scaled_slides(&sim).len() == 4);
    assert!(before.iter().all(|file| scaled_slides(&sim).contains(file)));
    home.succeeds("config unset attract.slides");
    eventually(|| scaled_slides(&sim).is_empty() && home.status()["screen"] != "attract.slide");
}

#[test]
fn a_logo_follows_its_file() {
    let home = Home::new();
    home.save_config("cabinet.logo = 'logo.png'\ntimings.attract_title = '1h'");
    fs::write(home.path("config/logo.png"), plain_png(GREEN)).unwrap();
    let _sim = home.sim();
    eventually(|| shows(&home, GREEN));
    fs::write(home.path("config/logo.png"), plain_png(BLUE)).unwrap();
    eventually(|| shows(&home, BLUE));
    fs::remove_file(home.path("config/logo.png")).unwrap();
    eventually(|| !shows(&home, BLUE) && home.log().contains("logo.png is not used"));
}
