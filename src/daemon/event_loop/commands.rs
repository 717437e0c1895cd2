//! What the loop does for clients of the control socket: changes before it draws, queries after.

use std::path::{Path, PathBuf};

use super::EventLoop;
use crate::arcade::State;
use crate::control::command::{Change, Command, CommandReceiver, Deferred, Listener, Query};
use crate::control::protocol::Receipt;
use crate::control::status::{ClockStatus, DaemonStatus, Status};
use crate::daemon::backend::Backend;
use crate::daemon::store::files;

impl<B: Backend> EventLoop<B> {
    pub(super) fn receive_commands(&mut self, commands: &CommandReceiver) {
        for command in commands.drain() {
            match command {
                Command::Change(change) => self.changes.push_back(change),
                Command::Query(query) => self.queries.push_back(query),
            }
        }
    }

    /// Returns whether a player did anything.
    pub(super) fn apply_changes(&mut self) -> bool {
        let mut had_input = false;
        while let Some(change) = self.changes.pop_front() {
            match change {
                Change::Input { input, is_owner } => {
                    had_input = true;
                    self.note_switches(input);
                    if is_owner || self.backend.has_panel() {
                        self.arcade.remote_input(input);
                    } else {
                        self.arcade.visitor_input(input);
                    }
                }
                Change::EditScores(edit, reply) => match self.arcade.edit_scores(&edit) {
                    Ok(()) => {
                        log::info!("the owner has edited the high scores");
                        self.awaiting_disk.push(reply);
                    }
                    Err(refusal) => _ = reply.try_send(Err(refusal)),
                },
                Change::EditLedger(edit, reply, on_disk) => {
                    let before = self.arcade.edit_ledger(edit);
                    let after = self.arcade.saved().ledger.clone();
                    _ = reply.try_send(Receipt { before, after, unsaved: None });
                    self.awaiting_disk.push(on_disk);
                }
                Change::Restore(restored, reply) => {
                    self.store.take_up(*restored, |saved| {
                        let replaced = self.arcade.restore(saved);
                        let (coins, credits) =
                            (replaced.ledger.total.coins, replaced.ledger.credits);
                        log::warn!(
                            "a backup is restored; the books that it replaces go to set-aside/ \
                             (coins taken: {coins}, not yet spent: {credits})"
                        );
                        replaced
                    });
                    self.awaiting_disk.push(reply);
                }
                Change::Service(reply) => {
                    self.arcade.open_service();
                    _ = reply.try_send(());
                }
                Change::Map(reply) if self.equipment.mappable => {
                    self.arcade.open_map();
                    _ = reply.try_send(Ok(()));
                }
                Change::Map(reply) => {
                    let refusal = "there is no keyboard, pad or encoder to map; plug one in";
                    _ = reply.try_send(Err(refusal.into()));
                }
                Change::Calibrate(reply) if self.equipment.touch => {
                    self.arcade.open_calibration();
                    _ = reply.try_send(Ok(()));
                }
                Change::Calibrate(reply) => {
                    let refusal =
                        "there is no touchscreen to calibrate; `cabinet doctor` may say why";
                    _ = reply.try_send(Err(refusal.into()));
                }
            }
        }
        had_input
    }

    pub(super) fn answer_queries(&mut self) {
        while let Some(query) = self.queries.pop_front() {
            match query {
                Query::Status(reply) => _ = reply.try_send(self.status()),
                Query::Screenshot(reply) => {
                    _ = reply.try_send(self.presenter.screenshot(&self.arcade))
                }
                Query::Reload(reply) => self.settings.reload(Some(reply)),
                Query::Config(reply) => {
                    _ = reply.try_send((self.settings.config().text().into(), self.screen()));
                }
                Query::Records(reply) => {
                    let inspect = self.store.inspect(self.arcade.saved().clone());
                    let in_force = self.arcade.in_force().clone();
                    _ = reply.try_send(Box::new(|| (inspect(), in_force)));
                }
                Query::Restored(reply) => {
                    let data = self.paths.data.clone();
                    _ = reply.try_send(Box::new(move || files::read_committed(&data)));
                }
                Query::Listen(listener, reply) => {
                    self.listeners.retain(Listener::is_connected);
                    self.listeners.push(listener);
                    _ = reply.try_send(());
                }
                Query::Frame(request) => self.presenter.add_frame_request(request),
            }
        }
        self.confirm_saves();
    }

    fn confirm_saves(&mut self) {
        if self.awaiting_disk.is_empty() || self.store.is_busy() {
            return;
        }
        let outcome = self.store.status().error.map_or(Ok(()), |error| {
            Err(format!("the cabinet shows the change but cannot save it: {error}"))
        });
        self.awaiting_disk.drain(..).for_each(|reply| drop(reply.try_send(outcome.clone())));
    }

    fn status(&mut self) -> Deferred<Status<State>> {
        let time = jiff::Zoned::now().strftime("%a %F %R %Z").to_string();
        let daemon = DaemonStatus {
            version: env!("CARGO_PKG_VERSION").into(),
            time_ms: self.now - self.epoch,
            pid: std::process::id(),
            size: self.presenter.size().to_string(),
            cuts: self.presenter.has_cuts(),
            config_file: absolute_utf8(&self.paths.config),
            config_error: self.settings.error().map(String::from),
            config_error_summary: self.settings.problem().map(String::from),
            data: absolute_utf8(&self.paths.data),
            store: self.store.status(),
            clock: ClockStatus { time, source: self.time_source },
            devices: self.backend.status(),
            sound: self.audio.status(),
        };
        let (arcade, meters) = (self.arcade.state(), self.presenter.meters());
        let config = self.arcade.config().clone();
        Box::new(move || Status {
            arcade,
            daemon,
            meters: meters.summary(),
            config: config.json().clone(),
        })
    }
}

/// JSON cannot hold a path that is not UTF-8.
fn absolute_utf8(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_default().display().to_string().into()
}
