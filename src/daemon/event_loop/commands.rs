//! What the loop does for clients of the control socket: changes before it draws, answers after.

use serde_json::{Value, json};

use super::EventLoop;
use crate::control::server::{Command, Listener, Rest};
use crate::daemon::backend::Backend;

/// Whether the arcade must be brought up to this moment for the order.
pub fn needs_the_present(order: &Command) -> bool {
    matches!(
        order,
        Command::Act(_) | Command::EditScores(..) | Command::Service(_) | Command::Calibrate(_)
    )
}

impl<R: Backend> EventLoop<R> {
    /// Returns whether a player did anything.
    pub(super) fn take_changes(&mut self) -> bool {
        let mut had_input = false;
        // Each is taken out first, so that a panic later in the turn cannot have it done twice.
        while let Some(index) = self.orders.iter().position(needs_the_present) {
            match self.orders.remove(index) {
                Command::Act(input) => {
                    had_input = true;
                    self.note_switches(input);
                    if self.backend.has_panel() {
                        self.arcade.remote_input(input);
                    } else {
                        self.arcade.input(input);
                    }
                }
                Command::EditScores(edit, reply) => match self.arcade.edit_scores(&edit) {
                    Ok(()) => {
                        log::info!("the owner has edited the high scores");
                        self.awaiting_disk.push(reply);
                    }
                    refusal => drop(reply.try_send(refusal)),
                },
                Command::Service(reply) => {
                    self.arcade.open_service();
                    let _ = reply.try_send(());
                }
                Command::Calibrate(reply) if self.equipment.touch => {
                    self.arcade.open_calibration();
                    let _ = reply.try_send(Ok(()));
                }
                Command::Calibrate(reply) => {
                    let refusal =
                        "there is no touchscreen to calibrate; `cabinet doctor` may say why";
                    let _ = reply.try_send(Err(refusal.into()));
                }
                _ => {}
            }
        }
        had_input
    }

    pub(super) fn answer_questions(&mut self) {
        let mut orders = std::mem::take(&mut self.orders);
        for order in orders.drain(..) {
            match order {
                Command::Status(reply) => drop(reply.try_send(self.status())),
                Command::Screenshot(reply) => {
                    drop(reply.try_send(self.presenter.still(&self.arcade)))
                }
                Command::Reload(reply) => self.settings.reload(Some(reply)),
                Command::Config(reply) => {
                    let _ = reply.try_send((self.settings.config().text().into(), self.screen()));
                }
                Command::Records(reply) => {
                    let inspect = self.store.inspect(self.arcade.saved().clone());
                    let in_force = self.arcade.in_force().clone();
                    let _ = reply.try_send(Box::new(|| (inspect(), in_force)));
                }
                Command::Listen(listener, reply) => {
                    self.listeners.retain(Listener::is_wanted);
                    self.listeners.push(listener);
                    let _ = reply.try_send(());
                }
                Command::Draw(easel) => self.presenter.await_frame(easel),
                Command::Act(_)
                | Command::EditScores(..)
                | Command::Service(_)
                | Command::Calibrate(_) => {}
            }
        }
        self.orders = orders;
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

    fn status(&self) -> Rest<Value> {
        let state = json!(self.arcade.state());
        let (config, meters) = (self.settings.config().clone(), self.presenter.meters());
        let whole = |path| std::path::absolute(path).unwrap_or_default().display().to_string();
        let host = json!({
            "version": env!("CARGO_PKG_VERSION"),
            // The arcade's own clock stands still while nothing is due.
            "time_ms": self.now - self.epoch,
            "pid": std::process::id(),
            "size": self.presenter.size().to_string(),
            "config_file": whole(&self.places.config),
            "config_error": self.settings.error(),
            "data": whole(&self.places.data),
            "store": self.store.status(),
            "clock": { "time": jiff::Zoned::now().strftime("%a %F %R %Z").to_string(), "source": self.time_source },
            "devices": self.backend.status(),
            "sound": self.audio.status(),
        });
        Box::new(move || {
            let parts = [state, host, meters.summary(), json!({ "config": config.json() })];
            let fields = parts.into_iter().flat_map(|part| match part {
                Value::Object(fields) => fields,
                _ => serde_json::Map::new(),
            });
            Value::Object(fields.collect())
        })
    }
}
