//! The config in force, and what becomes of each new version of its file.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use crate::config::{Config, Problems, Screen};
use crate::control::command::Reply;
use crate::daemon::paths::Paths;
use crate::daemon::reload::{Outcome, Watcher, with_owner_files};
use crate::daemon::store::Store;
use crate::engine::geometry::Size;

type Changes = Result<Vec<String>, String>;

pub struct Settings {
    path: PathBuf,
    config: Arc<Config>,
    refusal: Option<Refusal>,
    watcher: Watcher,
    /// Clients that asked for a reload, each with the number of its request.
    waiting: Vec<(u64, Reply<Changes>)>,
    answers: Vec<(Reply<Changes>, Changes)>,
    checked_size: Option<Size>,
    /// A trial's config must never become the last good one.
    is_trial: bool,
}

/// Why the file now on disk is not in force.
struct Refusal {
    in_full: String,
    in_one_line: String,
}

impl Settings {
    pub fn load(paths: &Paths, store: &Store) -> anyhow::Result<Self> {
        let (path, name) = (&*paths.config, paths.config.display());
        let (watcher, file) =
            Watcher::start(path).with_context(|| format!("cannot watch {name}"))?;
        let (config, refusal) = match file {
            Ok(config) => {
                if !path.exists() {
                    log::info!("there is no {name}, so every setting has its default");
                }
                let last_good = store.last_good_config(path).filter(|_| config.is_vacant());
                for change in last_good.iter().flat_map(|last| config.changes_from(last)) {
                    log::warn!("{name} is empty or missing, so since the last run {change}");
                }
                (config, None)
            }
            Err(problems) => match store.last_good_config(path) {
                Some(config) => (
                    with_owner_files(config),
                    Some(refuse(path, &problems, "the last good config")),
                ),
                None => (Config::default(), Some(refuse(path, &problems, "the default config"))),
            },
        };
        let (path, config) = (path.into(), Arc::new(config));
        Ok(Self {
            path,
            config,
            refusal,
            watcher,
            waiting: Vec::new(),
            answers: Vec::new(),
            checked_size: None,
            is_trial: paths.is_trial(),
        })
    }

    /// Finishes loading, once the screen is known if there is one. A file that was refused because
    /// it does not fit the screen must stay refused after a restart. Returns whether the last good
    /// config replaced it.
    pub fn check_against_screen(&mut self, screen: Option<Screen>, store: &mut Store) -> bool {
        if self.refusal.is_some() {
            return false;
        }
        let refused = |screen: Screen| {
            let problems = self.config.fits(screen.clone()).err()?;
            let good = store.last_good_config(&self.path).filter(|good| good.fits(screen).is_ok());
            Some((problems, good?))
        };
        let Some((problems, good)) = screen.and_then(refused) else {
            self.accept(&self.config, store);
            return false;
        };
        self.refusal = Some(refuse(&self.path, &problems, "the last good config"));
        self.config = Arc::new(with_owner_files(good));
        true
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    pub fn error(&self) -> Option<&str> {
        self.refusal.as_ref().map(|refusal| refusal.in_full.as_str())
    }

    /// The error in one line.
    pub fn problem(&self) -> Option<&str> {
        self.refusal.as_ref().map(|refusal| refusal.in_one_line.as_str())
    }

    /// Has the file read now, changed or not, empty or not.
    pub fn reload(&mut self, reply: Option<Reply<Changes>>) {
        let request = self.watcher.reload_now();
        self.waiting.extend(reply.map(|reply| (request, reply)));
    }

    /// Only warns, because a screen that appears later cannot undo a config that is in force.
    pub fn check_fit(&mut self, screen: Size) {
        if self.checked_size.replace(screen) != Some(screen) {
            if let Err(problems) = self.config.fits(screen) {
                log::warn!("the config does not suit this screen:\n{problems}");
            }
        }
    }

    /// Acts on what the watcher has found. Returns the config in force, if that has changed.
    pub fn take(&mut self, screen: Option<Screen>, store: &mut Store) -> Option<Arc<Config>> {
        let before = self.config.clone();
        for reload in self.watcher.take() {
            let changes = self.apply(reload.outcome, screen.clone(), store);
            self.waiting.retain(|(request, reply)| {
                let is_answered = *request <= reload.last_request;
                if is_answered {
                    self.answers.push((reply.clone(), changes.clone()));
                }
                !is_answered
            });
        }
        (!Arc::ptr_eq(&before, &self.config)).then(|| self.config.clone())
    }

    /// Call this only once the backend has the new config, since a client may rely on it at once.
    pub fn send_replies(&mut self) {
        self.answers.drain(..).for_each(|(reply, changes)| drop(reply.try_send(changes)));
    }

    fn apply(&mut self, outcome: Outcome, screen: Option<Screen>, store: &mut Store) -> Changes {
        let name = self.path.display();
        self.refusal = None;
        let file = match outcome {
            Outcome::Good(config) => {
                screen.map_or(Ok(()), |screen| config.fits(screen)).map(|()| config)
            }
            Outcome::Bad(problems) => Err(problems),
            Outcome::Empty => {
                log::warn!(
                    "{name} is empty or missing, so nothing changes; `cabinet reload` would set \
                     everything to its default"
                );
                return Ok(Vec::new());
            }
        };
        let config = file.map_err(|problems| {
            let refusal = self.refusal.insert(refuse(&self.path, &problems, "the previous config"));
            format!("{name} is refused, and nothing has changed:\n{}", refusal.in_full)
        })?;

        let changes = config.changes_from(&self.config);
        match changes.len() {
            0 => log::info!("{name} is reloaded, and no setting has changed"),
            1 => log::info!("{name} is reloaded, and 1 setting has changed"),
            count => log::info!("{name} is reloaded, and {count} settings have changed"),
        }
        changes.iter().for_each(|change| log::info!("{change}"));
        self.accept(&config, store);
        self.config = config.into();
        Ok(changes)
    }

    fn accept(&self, config: &Config, store: &mut Store) {
        if let Some(warnings) = config.warnings() {
            log::warn!(
                "the config is in force, but see this:\n{}",
                warnings.to_string().trim_end()
            );
        }
        config.owner_files.faults.iter().for_each(|fault| log::warn!("{fault}"));
        if !self.is_trial {
            store.keep_config(config);
        }
    }
}

impl AsFd for Settings {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.watcher.as_fd()
    }
}

fn refuse(path: &Path, problems: &Problems, instead: &str) -> Refusal {
    let in_full = problems.to_string().trim_end().to_owned();
    log::error!("{} is refused, and {instead} is in force:\n{in_full}", path.display());
    Refusal { in_full, in_one_line: format!("Running on {instead}: {}", problems.summary()) }
}
