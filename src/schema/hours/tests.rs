use super::*;

/// When it is open on a day of December 2026, whose 21st is a Monday, as `09:00-17:00 …`.
fn on(entries: &str, day: i8) -> String {
    let parse = |text: &str| text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    let entries: Vec<Hours> = entries.split('|').map(parse).collect();
    let is_open = |at: i32| {
        (0..1440).contains(&at)
            && includes(&entries, date(2026, 12, day).at((at / 60) as i8, (at % 60) as i8, 0, 0))
    };
    let minutes: Vec<_> = (-1..=1440).map(is_open).collect();
    let edges = (0..=1440).filter(|&at| minutes[at] != minutes[at + 1]);
    let edges: Vec<_> = edges.map(|at| format!("{:02}:{:02}", at / 60, at % 60)).collect();
    edges.chunks(2).map(|span| span.join("-")).collect::<Vec<_>>().join(" ")
}

const ALL_DAY: &str = "00:00-24:00";

#[track_caller]
fn holds(cases: &[(&str, i8, &str)]) {
    for &(entries, day, open) in cases {
        assert_eq!(on(entries, day), open, "{entries} on day {day}");
    }
}

#[test]
fn released_spellings_keep_their_meaning() {
    holds(&[
        ("9:00-17:30", 27, "09:00-17:30"),
        ("Mon-Fri 09:00 – 17:30", 26, ""),
        ("Mon - Thurs9:5-17:30", 24, "09:05-17:30"),
        ("Sat-Sun 18:00-02:00", 21, "00:00-02:00"),
        ("Sat-Sun 18:00-02:00", 26, "18:00-24:00"),
        ("Friday-Mon 00:00-24:00", 21, ALL_DAY),
        ("tue 00:00-24:00", 23, ""),
        ("tue 24:00-03:00", 22, "00:00-03:00"),
        ("tue 06:00-06:00", 23, "00:00-06:00"),
        ("9:00-5:00", 23, "00:00-05:00 09:00-24:00"),
        ("Mon-Fri 09:00-12:00|Wed 14:00-16:00", 23, "09:00-12:00 14:00-16:00"),
    ]);
}

#[test]
fn four_digits_are_a_time_or_a_year() {
    holds(&[("We 0900-2030", 23, "09:00-20:30"), ("2026 Dec 23 1730-2200", 23, "17:30-22:00")]);
}

#[test]
fn days_are_read_in_lists_and_words() {
    for (text, days) in [
        ("Mon,Wed,Fri", "MWF"),
        ("Sat, Sun", "SU"),
        ("Sat & Sun:", "SU"),
        ("Mo-Fr", "MTWHF"),
        ("Mo-We,Sa", "MTWS"),
        ("Monday to Wednesday", "MTW"),
        ("Tues. and Thurs.", "TH"),
        ("Saturdays", "S"),
        ("weekdays", "MTWHF"),
        ("Weekends", "SU"),
        ("every day", "MTWHFSU"),
        ("Sa—Mo", "MSU"),
        ("Su[-1],Mo[3],Tu[1-3]", "MU"),
    ] {
        let open = (21..).zip("MTWHFSU".chars());
        let open =
            open.filter(|(day, _)| on(&format!("{text} 09:00-17:00"), *day) == "09:00-17:00");
        assert_eq!(open.map(|(_, letter)| letter).collect::<String>(), days, "{text}");
    }
}

#[test]
fn times_are_read_by_either_clock() {
    for (text, open) in [
        ("9am-5pm", "09:00-17:00"),
        ("9 A.M. to 5:30 P.M.", "09:00-17:30"),
        ("9-5pm", "09:00-17:00"),
        ("1-5pm", "13:00-17:00"),
        ("9am-5", "09:00-17:00"),
        ("09:00-10pm", "09:00-22:00"),
        ("12pm-12am", "12:00-24:00"),
        ("12am-12pm", "00:00-12:00"),
        ("noon until midnight", "12:00-24:00"),
        ("8pm-2am", "00:00-02:00 20:00-24:00"),
        ("9.30-17.00", "09:30-17:00"),
        ("9h-17h30", "09:00-17:30"),
        ("9-17", "09:00-17:00"),
        ("22:00-26:00", "00:00-02:00 22:00-24:00"),
        ("09:00-12:00,14:00-18:00", "09:00-12:00 14:00-18:00"),
        ("9am-noon and 2-6pm \"by the door\"", "09:00-12:00 14:00-18:00"),
        ("24/7", ALL_DAY),
        ("Mo-Su open 24 hours", ALL_DAY),
    ] {
        assert_eq!(on(text, 23), open, "{text}");
    }
}

#[test]
fn a_later_rule_replaces_an_earlier_unless_a_comma_joins_them() {
    let week = "Mo-Fr 09:00-17:00; Sa 10:00-14:00; Su off;";
    holds(&[
        (week, 25, "09:00-17:00"),
        (week, 26, "10:00-14:00"),
        (week, 27, ""),
        ("Mo-Fr 09:00-17:00; We 09:00-12:00", 23, "09:00-12:00"),
        ("Mo-Fr 09:00-12:00, We 14:00-16:00", 23, "09:00-12:00 14:00-16:00"),
        ("Mo-Fr 09:00-17:00; 12:00-13:00 off", 23, "09:00-12:00 13:00-17:00"),
        ("24/7; closed Wednesdays", 23, ""),
        ("Fr 18:00-02:00; Sa 20:00-23:00", 26, "00:00-02:00 20:00-23:00"),
    ]);
}

#[test]
fn a_date_beats_the_usual_hours_wherever_it_stands() {
    holds(&[
        ("Mo-Fr 09:00-17:00|Dec 25 off", 25, ""),
        ("Dec 25 off|Mo-Fr 09:00-17:00", 25, ""),
        ("Dec 25 off; Mo-Fr 09:00-17:00", 25, ""),
        ("18:00-02:00|Dec 25 off", 25, ""),
        ("Dec 25 off", 24, ALL_DAY),
        ("Mo-Fr 09:00-17:00|Dec 24 09:00-12:00", 24, "09:00-12:00"),
        ("Dec off; Dec 24 10am-2pm", 24, "10:00-14:00"),
        ("Nov-Jan Sa 10:00-12:00", 26, "10:00-12:00"),
        ("Nov-Jan Sa 10:00-12:00", 25, ""),
        ("24/7; Su, Dec 25 off", 25, ""),
        ("24/7; Su, Dec 25 off", 27, ""),
    ]);
}

#[test]
fn dates_are_read_in_either_order() {
    for (text, days) in [
        ("Dec 25", &[25][..]),
        ("25th of December", &[25]),
        ("December 25, 2026", &[25]),
        ("25 Dec 2027", &[]),
        ("2026 Dec 25,26", &[25, 26]),
        ("2025 Dec 25,26", &[]),
        ("2026-12-25", &[25]),
        ("2026-12-24, 2026-12-31", &[24, 31]),
        ("2026-12-30 to 2027-01-02", &[30, 31]),
        ("Dec 24-26", &[24, 25, 26]),
        ("24-26 Dec", &[24, 25, 26]),
        ("Dec 30-Jan 02", &[30, 31]),
        ("2026 Dec 30-Jan 02", &[30, 31]),
        ("Dec 25, Jan 1, Feb 29", &[25]),
    ] {
        for times in ["", "10:00-12:00", "10am-12pm"] {
            let open = (20..=31).filter(|&day| !on(&format!("{text} {times}"), day).is_empty());
            assert_eq!(open.collect::<Vec<_>>(), days, "{text} {times}");
        }
    }
}

#[test]
fn hours_that_look_like_an_afternoon_but_run_overnight_are_doubted() {
    let doubt = |text: &str| text.parse::<Hours>().unwrap().doubt();
    let (cause, cure) = doubt("Mon 9:00-5:00").unwrap();
    assert!(cause.contains("overnight") && cure.ends_with("09:00-17:00"), "{cause} {cure}");
    assert!(doubt("09:00-05:00").is_some() && doubt("12:30-2:00").is_some());
    for meant in ["10:00-02:00", "18:00-2:00", "9am-5am", "06:00-06:00", "9:00-0:00"] {
        assert_eq!(doubt(meant), None, "{meant}");
    }
}

#[test]
fn unclear_hours_are_refused_with_the_cause() {
    for (wrong, cause) in [
        ("", "no days or times"),
        ("9-5", "by day or by night"),
        ("09:00", "needs an end"),
        ("09:60-10:00", "no such time"),
        ("25:00-26:00", "nothing can begin"),
        ("Mo-Fr 09:00-17:00; PH off", "knows no holidays"),
        ("sunrise-sunset", "give a time"),
        ("18:00+", "closing time"),
        ("25/12 off", "Dec 25"),
        ("Feb 30 off", "no day 30"),
        ("Dec 26-24", "ends before"),
        ("Montag 09:00-10:00", "\"montag\""),
        ("Mo- 09:00-10:00", "out of order"),
        ("Su[9]", "Su[1]"),
        ("09:00-17:00 Mo-Fr", "out of order"),
    ] {
        let error = wrong.parse::<Hours>().unwrap_err();
        assert!(error.contains(cause), "{wrong}: {error}");
    }
}

#[test]
fn the_samples_meet_an_overlap_that_is_years_away() {
    let all: [Hours; 2] = ["Feb 29 23:00-01:00", "Su 00:30-09:00"].map(|it| it.parse().unwrap());
    let is_in_both = |&time: &DateTime| all.chunks(1).all(|hours| includes(hours, time));
    assert!(sample_times(all.iter()).iter().any(is_in_both));
}
