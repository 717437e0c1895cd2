//! The owner's commands for cash and credits, with a cabinet running and without.

use super::*;

const PAID: &str = "credits = { coins_per_game = 1, keyboard_coins = false }";

fn json(home: &Home, arguments: &str) -> Value {
    serde_json::from_str(home.succeeds(arguments).lines().next().unwrap()).unwrap()
}

#[test]
fn service_credits_and_collections_outlast_a_kill_and_work_with_no_cabinet() {
    let home = Home::with_config(PAID);
    let sim = home.sim();
    let mut player = home.player();
    (0..3).for_each(|_| player.press("coin"));
    let view = r#"{"version":1,"request":"watch","is_owner":true}"#;
    Player(home.ask(view).0).act(json!({ "key": "5", "pressed": true }));
    eventually(|| home.status()["credits"] == 4);
    assert_eq!(home.succeeds("credits add 2"), "Gave 2 service credits; the cabinet now has 6.\n");
    assert!(home.succeeds("collect --dry-run").contains("should hold 3 coins"));
    let first = json(&home, "collect --json");
    assert_eq!((&first["coins"], &first["service_credits"]), (&json!(3), &json!(3)));
    drop(sim);

    let data = "--data .local/share/cabinet";
    assert_eq!(json(&home, &format!("collect --json {data}"))["coins"], 0);
    assert!(home.succeeds(&format!("credits clear {data}")).starts_with("Took away 6 credits"));
    let totals = json!({
        "day": null, "coins": 3, "credits": 0, "service_credits": 3, "cleared_credits": 6
    });
    assert_eq!(json(&home, &format!("audits --json {data}")), totals);
    assert_eq!(home.run("credits add 0").status, 2);
}

#[test]
fn check_and_doctor_warn_of_a_paid_cabinet_that_a_keyboard_can_work() {
    let home = Home::with_config("credits.coins_per_game = 1");
    let (check, doctor) =
        (home.run("check config/cabinet.toml"), home.run("doctor --config config/cabinet.toml"));
    assert_eq!(check.status, 0);
    for said in [check.stderr, doctor.stdout] {
        assert!(said.contains("credits.keyboard_coins") && said.contains("F2"), "{said}");
    }
}
