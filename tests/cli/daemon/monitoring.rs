//! `status --check` and `status --metrics`. `tests/portable` gives the second to promtool.

use super::*;

impl Home {
    /// The exit status and the lines.
    fn check(&self) -> (i32, Vec<String>) {
        let Outcome { status, stdout, stderr } = self.run("status --check");
        assert_eq!(stderr, "");
        (status, stdout.lines().map(String::from).collect())
    }

    #[track_caller]
    fn has_metrics(&self, lines: &[&str]) {
        let metrics = self.succeeds("status --metrics");
        assert!(lines.iter().all(|line| metrics.lines().any(|it| it == *line)), "{metrics}");
    }
}

#[test]
fn check_is_silent_when_all_is_well_and_has_a_line_for_each_fault() {
    let (home, _sim) = Home::paid();
    assert_eq!(home.check(), (0, vec![]));

    home.save_config("typo = 1\nsound.volume = 900");
    home.run("reload");
    home.block_saves();
    home.pay();
    eventually(|| !home.status()["store"]["error"].is_null());
    let (status, lines) = home.check();
    assert_eq!((status, lines.len()), (1, 2), "{lines:?}");
    assert!(lines[0].starts_with("config: ") && lines[0].contains("typo"), "{lines:?}");
    assert!(lines[1].starts_with("storage: cannot save in data"), "{lines:?}");
    home.succeeds("status");
    home.has_metrics(&[
        "cabinet_up 1",
        "cabinet_healthy 0",
        r#"cabinet_faults{part="config"} 1"#,
        r#"cabinet_faults{part="storage"} 1"#,
        r#"cabinet_faults{part="screen"} 0"#,
    ]);
}

#[test]
fn with_no_cabinet_check_fails_and_the_metrics_say_so() {
    let home = Home::new();
    let outcome = home.run("status --check --socket none");
    assert!(outcome.status == 1 && outcome.stdout.starts_with("service: no cabinet is running"));
    assert!(home.succeeds("status --metrics --socket none").contains("\ncabinet_up 0\n"));
    assert_eq!(home.run("status --check --json").status, 2);
}

#[test]
fn metrics_count_cash_credits_and_plays_and_quote_the_name() {
    let (home, _sim) = Home::paid();
    home.succeeds(r#"config set cabinet.name 'Zoë"s\'"#);
    (0..3).for_each(|_| home.pay());
    home.play_moles();
    home.has_metrics(&[
        "cabinet_healthy 1",
        &format!(r#"cabinet_info{{name="Zoë\"s\\",version="{}"}} 1"#, env!("CARGO_PKG_VERSION")),
        "# TYPE cabinet_coins_total counter",
        "cabinet_coins_total 3",
        "cabinet_credits 2",
        r#"cabinet_plays_total{game="moles"} 1"#,
        r#"cabinet_plays_total{game="snake"} 0"#,
    ]);
}
