//! The log: the journal under systemd, else standard error.
//!
//! A thread of its own does the writing, so a stalled journal or an unread pipe loses lines and
//! never a frame.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use log::{Level, LevelFilter, Log, Metadata, Record, kv};
use systemd_journal_logger::{JournalLog, connected_to_journal};

const QUEUED_LINES: usize = 256;
const FLUSH_PATIENCE: Duration = Duration::from_secs(1);

static LOST: AtomicU32 = AtomicU32::new(0);
static PEN: Mutex<()> = Mutex::new(());

/// Starts the log. `CABINET_LOG=debug` makes it say more.
pub fn start() {
    let (queue, entries) = mpsc::sync_channel(QUEUED_LINES);
    if log::set_boxed_logger(Box::new(Queue(queue))).is_ok() {
        let level = std::env::var("CABINET_LOG").ok().and_then(|level| level.parse().ok());
        log::set_max_level(level.unwrap_or(LevelFilter::Info));
        thread::spawn(|| write_out(entries));
    }
}

/// Keeps lines back for as long as the guard lives, while something else has the terminal.
pub fn hold() -> MutexGuard<'static, ()> {
    PEN.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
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

struct Queue(SyncSender<Entry>);

impl Log for Queue {
    /// Libraries log what means nothing to an owner.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let text = printable(&record.args().to_string());
        let mut line = Line { level: record.level(), text, fields: Vec::new() };
        let _ = record.key_values().visit(&mut line);
        if self.0.try_send(Entry::Line(line)).is_err() {
            LOST.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn flush(&self) {
        let (done, flushed) = mpsc::sync_channel(1);
        if self.0.try_send(Entry::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(FLUSH_PATIENCE);
        }
    }
}

fn write_out(entries: Receiver<Entry>) {
    let journal = connected_to_journal().then(JournalLog::new).and_then(Result::ok);
    for entry in entries {
        let _pen = hold();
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
