//! Questions on the terminal. The answers may as well come from a pipe.

use std::io::{self, BufRead, IsTerminal, Write};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Asks until the answer is understood. An empty one is `default`. `None` if the input has ended.
pub fn ask<T>(default: &str, parse: impl Fn(&str) -> Result<T, String>) -> Option<T> {
    loop {
        let (mut out, mut line) = (io::stdout(), Vec::new());
        _ = write!(out, "[{default}] ").and_then(|()| out.flush());
        if io::stdin().lock().read_until(b'\n', &mut line).ok()? == 0 {
            _ = writeln!(out, "No answer, so that stays as it is.");
            return None;
        }
        let answer = String::from_utf8_lossy(&line).trim().to_lowercase();
        match parse(if answer.is_empty() { default } else { &answer }) {
            Ok(value) => return Some(value),
            Err(reason) => _ = writeln!(out, "Please try again: {reason}."),
        }
    }
}

pub fn confirm(question: &str, default: bool) -> Option<bool> {
    _ = writeln!(io::stdout(), "{question}");
    ask(if default { "yes" } else { "no" }, |answer| match answer {
        "yes" | "y" => Ok(true),
        "no" | "n" => Ok(false),
        _ => Err("answer yes or no".into()),
    })
}

pub fn whole_number(text: &str) -> Result<u32, String> {
    let number = text.trim_end_matches(['%', ' ']).parse().ok();
    number.filter(|&number| number <= 100).ok_or("give a whole number from 0 to 100".into())
}

/// Gives somebody at a terminal time to read, or until they press Enter.
pub fn pause() {
    let stdin = io::stdin();
    if stdin.is_terminal() {
        _ = poll(
            &mut [PollFd::new(&stdin, PollFlags::IN)],
            Some(&Timespec { tv_sec: 30, tv_nsec: 0 }),
        );
    }
}
