//! An owner's March on the virtual clock, beside books that the test keeps for itself.

use std::collections::BTreeMap;
use std::fs;

use tempfile::TempDir;

const CONFIG: &str = r#"
cabinet.games = ["moles"]
credits = { coins_per_game = 1, keyboard_coins = false, bonus = [{ coins = 5, credits = 6 }] }
service = { access = "full", keyboard = false }
sleep.opening_hours = "Mo-Sa 9am-10pm; Su off"

[[schedule]]
when = "Sa 10:00-12:00"
set = { "credits.coins_per_game" = 0 }

[[schedule]]
when = "Mo-Fr 6-10pm"
set = { "credits.coins_per_game" = 2 }

[[schedule]]
when = "Mar 14"
set = { "scores.event" = "=Café, \"open\"" }
"#;

struct Cabinet(TempDir);

impl Cabinet {
    fn new(config: &str) -> Self {
        let cabinet = Self(TempDir::new().unwrap());
        fs::write(cabinet.path("cabinet.toml"), config).unwrap();
        cabinet
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn try_to(&self, command: &str, input: &str) -> crate::Outcome {
        let (config, data) = (self.path("cabinet.toml"), self.path("data"));
        let arguments = command.split(' ').chain(["--config", &config, "--data", &data]);
        crate::run(&arguments.collect::<Vec<_>>(), input)
    }

    #[track_caller]
    fn run(&self, command: &str, input: &str) -> String {
        let outcome = self.try_to(command, input);
        assert_eq!(outcome.status, 0, "{command}: {}", outcome.stderr);
        outcome.stdout
    }

    /// A column of `audits --csv`, by the first.
    fn column(&self, flags: &str, name: &str) -> BTreeMap<String, u64> {
        let table = self.run(&format!("audits --csv {flags}"), "");
        let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
        let index = rows.next().unwrap().iter().position(|heading| *heading == name).unwrap();
        rows.map(|row| (row[0].into(), row[index].parse().unwrap())).collect()
    }
}

#[derive(Clone, Default)]
struct Books {
    coins_by_hour: BTreeMap<String, u64>,
    in_box: u64,
    in_hand: u64,
    free_play: u64,
    bonus: u64,
    service: u64,
    spent: u64,
    plays: u64,
}

impl Books {
    /// Somebody puts in coins, and plays one game if there is credit for it.
    fn visit(&mut self, day: u64, hour: u64, coins: u64) -> String {
        // The 1st is a Sunday.
        let price = match (day % 7, hour) {
            (0, 10..12) => 0,
            (2..=6, 18..22) => 2,
            _ => 1,
        };
        self.coins_by_hour.insert(format!("2026-03-{day:02} {hour:02}:00"), coins);
        self.in_box += coins;
        if price == 0 {
            self.free_play += coins;
        } else {
            self.bonus += coins / 5;
            self.in_hand += coins + coins / 5;
        }
        let mut lines =
            format!("jump 1h\nclock 2026-03-{day:02}T{hour:02}:15\nexpect price {price}\n");
        lines += &"key 5\npress coin\n".repeat(coins as usize);
        if self.in_hand >= price {
            (self.in_hand, self.spent, self.plays) =
                (self.in_hand - price, self.spent + price, self.plays + 1);
            lines += "key x\nkey x\nbot child\ntap moles\ntap start\nwait 5s\npress back\n";
        }
        lines + &format!("expect credits {}\njump 10min\n", self.in_hand)
    }

    fn days(&mut self, days: std::ops::RangeInclusive<u64>) -> String {
        let visits =
            days.filter(|day| day % 7 != 1).flat_map(|day| [(day, 11), (day, 15), (day, 19)]);
        visits.map(|(day, hour)| self.visit(day, hour, 1 + (day * hour) % 11 / 2)).collect()
    }
}

#[test]
fn a_months_books_balance_to_the_coin() {
    let (cabinet, mut books) = (Cabinet::new(CONFIG), Books::default());
    cabinet.run("script", &books.days(1..=10));
    cabinet.run("credits add 3", "");
    (books.in_hand, books.service) = (books.in_hand + 3, 3);
    let first = std::mem::take(&mut books.in_box);
    assert!(cabinet.run("collect --json", "").contains(&format!("\"coins\":{first},")));

    // The card fails two days after a backup.
    cabinet.run("script", &books.days(11..=20));
    let backup = cabinet.path("backup.tar.gz");
    cabinet.run(&format!("backup {backup}"), "");
    cabinet.run("script", &books.clone().days(21..=22));
    fs::remove_dir_all(cabinet.path("data")).unwrap();
    fs::remove_file(cabinet.path("cabinet.toml")).unwrap();
    cabinet.run(&format!("restore {backup} --yes"), "");

    cabinet.run("script", &(books.days(23..=27) + "press service\ntap collect\ntap confirm\n"));
    let second = std::mem::take(&mut books.in_box);
    cabinet.run("script", &books.days(28..=31));
    cabinet.run("credits clear", "");

    let coins: u64 = books.coins_by_hour.values().sum();
    assert_eq!(
        cabinet.column("--by hour --from 2026-03 --to 2026-03", "coins"),
        books.coins_by_hour
    );
    assert_eq!(cabinet.column("--by month", "coins")["2026-03"], coins);
    let by_day = cabinet.column("--from 2026-03-07 --to 2026-03-09", "plays");
    assert_eq!(by_day.into_values().collect::<Vec<_>>(), [3, 0, 3]);
    let sum = |name| cabinet.column("--by day", name).into_values().sum::<u64>();
    let [free_play, bonus, service, spent, cleared] =
        ["free_play_coins", "bonus_credits", "service_credits", "spent_credits", "cleared_credits"]
            .map(sum);
    assert_eq!([free_play, bonus, service], [books.free_play, books.bonus, books.service]);
    assert_eq!([spent, cleared, sum("plays")], [books.spent, books.in_hand, books.plays]);
    assert!(free_play > 0 && bonus > 0);
    assert_eq!(sum("coins") - free_play + bonus + service, spent + cleared);

    let audits = cabinet.run("audits --json", "");
    let lines = audits.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    assert_eq!(
        lines.filter_map(|line| line["collected"].as_u64()).collect::<Vec<_>>(),
        [first, second]
    );
    let in_box = format!("should hold {} coins", coins - first - second);
    assert!(cabinet.run("collect --dry-run", "").contains(&in_box));

    let winners = cabinet.run("scores --csv --all", "");
    assert!(winners.starts_with("\u{feff}event,game,mode,board,rank,initials,score,date\r\n"));
    let of_event =
        winners.lines().filter(|row| row.starts_with("\"'=Café, \"\"open\"\"\",moles,classic,"));
    assert!(
        of_event.map(|row| row.contains(",'---,") && row.ends_with("2026-03-14")).eq([true; 3]),
        "{winners}"
    );
}

#[test]
fn bars_show_the_busy_hours_and_unclear_dates_are_refused() {
    let cabinet = Cabinet::new("credits.coins_per_game = 1");
    let visits = [("02T09", 1), ("02T11", 3), ("04T11", 1)];
    let visits = visits
        .map(|(at, coins)| format!("clock 2026-03-{at}:30\n{}", "press coin\n".repeat(coins)));
    cabinet.run("script", &visits.concat());
    let bars = |flags: &str| -> Vec<_> {
        let table = cabinet.run(&format!("audits {flags}"), "");
        let rows = table.lines().filter(|line| line.starts_with(|it: char| it.is_ascii_digit()));
        rows.map(|row| row.matches('█').count()).collect()
    };
    assert_eq!(bars("--by hour"), [6, 0, 24]);
    assert_eq!(bars("--by day"), [24, 0, 6]);
    assert_eq!(bars("--from 2026/3/3"), [24]);
    assert!(cabinet.run("audits --to 2026-02", "").starts_with("Nothing was played"));
    for wrong in
        ["--from 03/04/2026", "--to 2026-02-30", "--from 2026-04 --to 2026-03", "--by week"]
    {
        assert_eq!(cabinet.try_to(&format!("audits {wrong}"), "").status, 2, "{wrong}");
    }
}
