//! `tune`, `audits`, `words`, `bench`, and the owner's own words and logo.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::{json_lines, run};

fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> String {
    fs::write(folder.join(name), contents).unwrap();
    folder.join(name).to_str().unwrap().into()
}

#[test]
fn tune_forecasts_each_player_and_its_proposal_is_a_config_that_gives_the_target() {
    let folder = tempfile::tempdir().unwrap();
    let config = write(folder.path(), "cabinet.toml", "");
    let proposal = run(&["tune", "moles", "--target", "30s", "--config", &config], "").stdout;
    let config = write(folder.path(), "cabinet.toml", proposal);

    let lines = json_lines(&["tune", "moles", "--json", "--config", &config]);
    let players: Vec<_> = lines.iter().map(|line| line["player"].as_str().unwrap()).collect();
    assert_eq!(players, ["child", "casual", "expert", "masher"]);
    let [p10, median, p90] =
        ["p10_s", "median_s", "p90_s"].map(|key| lines[1][key].as_u64().unwrap());
    assert!(p10 <= median && median <= p90 && median.abs_diff(30) <= 3, "{}", lines[1]);

    assert_eq!(run(&["tune", "pinball"], "").status, 2);
    assert_eq!(run(&["tune", "--target", "90"], "").status, 2);
}

#[test]
fn audits_report_what_a_script_played_and_paid() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().to_str().unwrap();
    let script = "set credits.coins_per_game 1\npress coin\npress coin\npress start\ntap labyrinth\ntap start\nwait 50s";
    assert_eq!(run(&["script", "--data", data], script).status, 0);

    let lines = json_lines(&["audits", "--json", "--data", data]);
    let totals = json!({
        "game": "labyrinth", "day": null, "plays": 1, "abandoned": 1,
        "mean_s": 45, "mean_score": 0, "best_score": 0,
    });
    assert_eq!(lines[..2], [totals, json!({ "day": null, "coins": 2, "credits": 1 })]);
    assert!(lines.contains(&json!({ "control": "coin", "presses": 2, "silent": false })));
    assert!(
        run(&["audits", "--data", data], "").stdout.contains("Coins taken: 2. Not yet spent: 1.")
    );
}

/// The title screen's pixels under a config, and what was said about it.
fn title(folder: &Path, config: &str) -> (Vec<u8>, String) {
    let (config, shot) = (write(folder, "cabinet.toml", config), folder.join("title.png"));
    let script = format!("set sound.volume 10\nwait 1s\nscreenshot {}", shot.display());
    let outcome = run(&["script", "--size", "320x240", "--config", &config], &script);
    let mut reader = png::Decoder::new(fs::File::open(shot).unwrap()).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    reader.next_frame(&mut pixels).unwrap();
    (pixels, outcome.stderr)
}

#[test]
fn the_printed_words_are_a_file_that_replaces_the_languages() {
    let folder = tempfile::tempdir().unwrap();
    let in_utf16 = |text: String| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    write(folder.path(), "words.toml", in_utf16(run(&["words", "de"], "").stdout));
    let german = title(folder.path(), "cabinet.language = 'de'");
    assert!(title(folder.path(), "cabinet.words = 'words.toml'") == german);
    assert!(title(folder.path(), "") != german);
}

#[test]
fn a_logo_takes_the_names_place_and_a_bad_one_is_named_and_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut logo =
        png::Encoder::new(fs::File::create(folder.path().join("logo.png")).unwrap(), 900, 300);
    logo.set_color(png::ColorType::Rgb);
    logo.write_header().unwrap().write_image_data(&[10, 200, 30].repeat(900 * 300)).unwrap();
    let (pixels, _) = title(folder.path(), "cabinet.logo = 'logo.png'");
    assert_eq!(pixels[3 * (60 * 320 + 160)..][..3], [10, 200, 30]);

    write(folder.path(), "logo.png", "not a picture");
    let (pixels, warning) = title(folder.path(), "cabinet.logo = 'logo.png'");
    assert!(warning.contains("logo.png is not used") && pixels == title(folder.path(), "").0);
}

#[test]
fn no_file_that_the_config_names_stops_a_command() {
    let folder = tempfile::tempdir().unwrap();
    let short_palette = include_bytes!("../../fuzz/seeds/media/short-palette.png");
    write(folder.path(), "short-palette.png", short_palette);
    write(folder.path(), "large", vec![b'#'; 2 << 20]);
    write(folder.path(), "deep", format!("a = {}", "[".repeat(100_000)));
    rustix::fs::mkfifoat(rustix::fs::CWD, folder.path().join("pipe"), 0o600.into()).unwrap();
    let data = folder.path().to_str().unwrap();
    for file in
        ["short-palette.png", "large", "deep", "pipe", "/dev/zero", "/dev/stdin", ".", "gone"]
    {
        let keys = ["cabinet.logo", "cabinet.words", "sound.tracks.menu"];
        let config = keys.map(|key| format!("{key} = '{file}'\n")).concat();
        let config = write(folder.path(), "cabinet.toml", config);
        for command in
            ["check", "scores", "audits", "config get sound.volume", "config set sound.volume 5"]
        {
            let places = ["--config", &config, "--data", data];
            let outcome = run(&command.split(' ').chain(places).collect::<Vec<_>>(), "");
            assert!(
                outcome.status == 0 && !outcome.stderr.contains("panicked"),
                "{}",
                outcome.stderr
            );
        }
        let warnings = run(&["check", &config], "").stderr;
        assert_eq!(warnings.matches("warning: ").count(), 3, "{warnings}");
    }
    assert!(
        title(folder.path(), "cabinet.logo = 'short-palette.png'").0 == title(folder.path(), "").0
    );
    let (_, warning) = title(folder.path(), "cabinet.words = 'large'");
    assert!(warning.contains("large is not used: it is larger than 1 MiB; use a smaller file"));
}

#[test]
fn a_logo_of_any_shape_can_be_drawn() {
    let folder = tempfile::tempdir().unwrap();
    for (width, height) in [(1, 1), (1, 2048), (2048, 1)] {
        let file = fs::File::create(folder.path().join("logo.png")).unwrap();
        let pixels = vec![200; (width * height) as usize];
        png::Encoder::new(file, width, height)
            .write_header()
            .unwrap()
            .write_image_data(&pixels)
            .unwrap();
        assert_eq!(title(folder.path(), "cabinet.logo = 'logo.png'").1, "");
    }
}

#[test]
fn tune_ends_games_at_the_longest_allowed() {
    let folder = tempfile::tempdir().unwrap();
    let config = write(folder.path(), "cabinet.toml", "timings.longest_game = '10s'");
    let lines = json_lines(&["tune", "moles", "--json", "--config", &config]);
    assert!(lines.len() == 4 && lines.iter().all(|line| line["p90_s"] == 10));
}

#[test]
fn check_warns_of_settings_that_would_spoil_play() {
    let folder = tempfile::tempdir().unwrap();
    let config = write(
        folder.path(),
        "cabinet.toml",
        "cabinet.name = 'Αρκάδα Игры 街'\ntimings.game_over = '1s'",
    );
    let outcome = run(&["check", &config], "");
    assert_eq!(outcome.status, 0);
    assert!(
        outcome.stderr.contains("lack \"街\"")
            && outcome.stderr.contains("before it takes any input")
    );
}

#[test]
fn bench_times_the_reference_scene_and_each_game_and_dumps_the_last_frame() {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("frame.raw");
    let lines = json_lines(&[
        "bench",
        "--json",
        "--only",
        "160x120:XRGB8888",
        "--patient",
        "--dump",
        dump.to_str().unwrap(),
    ]);
    for scene in ["reference", "snake.play", "labyrinth.play", "moles.play"] {
        assert!(
            lines.iter().any(|line| line["scene"] == scene && line["frames"].as_u64() > Some(500)),
            "{scene}"
        );
    }
    // The background's own formula gives the bottom right pixel.
    assert_eq!(fs::read(dump).unwrap()[4 * (160 * 120 - 1)..][..3], [98, 157, 147]);
}

#[test]
fn every_example_config_is_valid_with_no_warning() {
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/config/examples")).unwrap();
    let checked = examples.map(|example| {
        let outcome = run(&["check", example.unwrap().path().to_str().unwrap()], "");
        assert!(outcome.status == 0 && !outcome.stderr.contains("warning"), "{}", outcome.stderr);
    });
    assert_eq!(checked.count(), 7);
}
