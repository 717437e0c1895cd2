//! The log: the journal under systemd, else standard error.
//!
//! A thread of its own does the writing, so a stalled journal or an unread pipe drops lines and
//! never delays a frame. Each place that logs has its own rate limit.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use log::{Level, LevelFilter, Log, Metadata, Record, kv};
use systemd_journal_logger::{JournalLog, connected_to_journal};

use super::clock;
use super::rate_limiter::RateLimiter;
use crate::engine::Millis;

/// For each place in the code that logs. The burst has room for a reload that changes every key.
const LINES: RateLimiter = RateLimiter::new(200, 60_000);
const QUEUED_LINES: usize = 256;
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

static LOST: AtomicU32 = AtomicU32::new(0);
static WARNINGS: Mutex<Option<crossbeam_channel::Sender<String>>> = Mutex::new(None);
static OUTPUT_LOCK: Mutex<()> = Mutex::new(());

/// Starts the log. `CABINET_LOG=debug` makes it say more.
pub fn start() {
    let (queue, entries) = mpsc::sync_channel(QUEUED_LINES);
    if log::set_boxed_logger(Box::new(Queue { queue, sources: Mutex::default() })).is_ok() {
        let level = std::env::var("CABINET_LOG").ok().and_then(|level| level.parse().ok());
        log::set_max_level(level.unwrap_or(LevelFilter::Info));
        thread::spawn(|| write_out(entries));
    }
}

/// Sends each warning and error there too, if it has room.
pub fn copy_warnings_to(sender: Option<crossbeam_channel::Sender<String>>) {
    if let Ok(mut warnings) = WARNINGS.lock() {
        *warnings = sender;
    }
}

/// Keeps lines back for as long as the guard lives, while something else has the terminal.
pub fn pause() -> MutexGuard<'static, ()> {
    OUTPUT_LOCK.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Makes text from elsewhere safe for a terminal. Line breaks and tabs stay.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

enum Entry {
    Line(Line),
    Flush(SyncSender<()>),
}

struct Line {
    level: Level,
    text: String,
    fields: Vec<(String, String)>,
}

impl<'a> kv::VisitSource<'a> for Line {
    fn visit_pair(&mut self, key: kv::Key<'a>, value: kv::Value<'a>) -> Result<(), kv::Error> {
        self.fields.push((key.to_string(), value.to_string()));
        Ok(())
    }
}

struct Queue {
    queue: SyncSender<Entry>,
    sources: Mutex<Sources>,
}

/// A file and a line of the code.
type Source = (Option<&'static str>, Option<u32>);

/// The rate limit of each source, and how many of its lines have been left out.
#[derive(Default)]
struct Sources(BTreeMap<Source, (RateLimiter, u64)>);

impl Sources {
    /// The text to write for a record, unless its source is over its rate limit.
    fn format_if_allowed(&mut self, record: &Record, now: Millis) -> Option<String> {
        let source = (record.file_static(), record.line());
        let (lines, left_out) = self.0.entry(source).or_insert((LINES, 0));
        if record.level() < Level::Debug && !lines.spend(now) {
            *left_out += 1;
            return None;
        }
        Some(printable(&match std::mem::take(left_out) {
            0 => record.args().to_string(),
            count => format!("{} ({count} lines like this were left out)", record.args()),
        }))
    }
}

impl Log for Queue {
    /// Only this crate logs, because the messages of libraries mean nothing to an owner.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let sources = self.sources.lock().ok();
        let Some(text) =
            sources.and_then(|mut sources| sources.format_if_allowed(record, clock::now()))
        else {
            return;
        };
        if let Some(warnings) = WARNINGS.lock().ok().filter(|_| record.level() <= Level::Warn) {
            warnings.iter().for_each(|sender| _ = sender.try_send(text.clone()));
        }
        let mut line = Line { level: record.level(), text, fields: Vec::new() };
        let _ = record.key_values().visit(&mut line);
        if self.queue.try_send(Entry::Line(line)).is_err() {
            LOST.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn flush(&self) {
        let (done, flushed) = mpsc::sync_channel(1);
        if self.queue.try_send(Entry::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}

fn write_out(entries: Receiver<Entry>) {
    let journal = connected_to_journal().then(JournalLog::new).and_then(Result::ok);
    for entry in entries {
        let _output = pause();
        match entry {
            Entry::Line(line) => write(journal.as_ref(), &line),
            Entry::Flush(done) => drop(done),
        }
        if let lost @ 1.. = LOST.swap(0, Ordering::Relaxed) {
            let text = format!("{lost} lines of the log were lost because it was read too slowly");
            write(journal.as_ref(), &Line { level: Level::Warn, text, fields: Vec::new() });
        }
    }
}

fn write(journal: Option<&JournalLog>, Line { level, text, fields }: &Line) {
    let send = |journal: &JournalLog| {
        journal.journal_send(
            &Record::builder()
                .level(*level)
                .key_values(fields)
                .args(format_args!("{text}"))
                .build(),
        )
    };
    if journal.is_none_or(|journal| send(journal).is_err()) {
        let label = match level {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        let _ = writeln!(io::stderr(), "{label}{text}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_message_is_rate_limited_and_others_are_not() {
        let mut sources = Sources::default();
        let mut log = |line, now| {
            sources.format_if_allowed(
                &Record::builder().line(Some(line)).args(format_args!("bad")).build(),
                now,
            )
        };
        assert_eq!((0..1000).filter_map(|now| log(1, now)).count(), 200);
        assert_eq!(log(2, 1000).unwrap(), "bad");
        assert_eq!(log(1, 60_000).unwrap(), "bad (800 lines like this were left out)");
    }
}
