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
    askers: Vec<(u64, Reply<Changes>)>,
    answers: Vec<(Reply<Changes>, Changes)>,
    checked_size: Option<Size>,
    /// Its config must never become the last good one.
    is_trial: bool,
}

/// Why the file now on disk is not in force.
struct Refusal {
    in_full: String,
    in_one_line: String,
}

impl Settings {
    pub fn load(places: &Paths, store: &Store) -> anyhow::Result<Self> {
        let (path, name) = (&*places.config, places.config.display());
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
            askers: Vec::new(),
            answers: Vec::new(),
            checked_size: None,
            is_trial: places.is_trial(),
        })
    }

    /// Ends the loading, once the screen is known if there is one. A file that was refused as too
    /// fine for it must not get in by a restart. Returns whether another config took its place.
    pub fn settle(&mut self, screen: Option<Screen>, store: &mut Store) -> bool {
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
    pub fn reload(&mut self, asker: Option<Reply<Changes>>) {
        let request = self.watcher.reload_now();
        self.askers.extend(asker.map(|asker| (request, asker)));
    }

    /// A screen that comes after its config cannot refuse it, but the owner is told.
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
        for verdict in self.watcher.take() {
            let changes = self.judge(verdict.outcome, screen.clone(), store);
            self.askers.retain(|(request, asker)| {
                let is_answered = *request <= verdict.answers;
                if is_answered {
                    self.answers.push((asker.clone(), changes.clone()));
                }
                !is_answered
            });
        }
        (!Arc::ptr_eq(&before, &self.config)).then(|| self.config.clone())
    }

    /// To be called once the config is in force, pins and all: a client may rely on it at once.
    pub fn answer_askers(&mut self) {
        self.answers.drain(..).for_each(|(asker, changes)| drop(asker.try_send(changes)));
    }

    fn judge(&mut self, outcome: Outcome, screen: Option<Screen>, store: &mut Store) -> Changes {
        let name = self.path.display();
        self.refusal = None;
        let file = match outcome {
            Outcome::Good(config) => {
                screen.map_or(Ok(()), |screen| config.fits(screen)).map(|()| config)
            }
            Outcome::Bad(problems) => Err(problems),
            Outcome::Vacant => {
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
