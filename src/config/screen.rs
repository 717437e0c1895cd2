//! The screen that a config is checked against, which that very config may turn or replace.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Config, Display};
use crate::engine::geometry::{Rotation, Size};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    /// An upright picture that no config changes, such as the simulator's.
    Fixed(Size),
    /// A panel's size before any rotation, and the `display.device` that chose it.
    Panel(Size, Option<String>),
}

impl From<Size> for Screen {
    fn from(size: Size) -> Self {
        Self::Fixed(size)
    }
}

impl Screen {
    /// The panel that shows a picture of this size under these settings.
    pub fn panel(picture: Size, display: &Display) -> Self {
        Self::Panel(display.rotation.turn_size(picture), display.device.clone())
    }

    /// The picture under a config, or the best guess if that names another device.
    pub fn picture(&self, config: &Config) -> Size {
        self.under(&config.json()["display"]).unwrap_or(Size::DEFAULT_SCREEN)
    }

    /// The picture under a config's `display` section, unless that names another device.
    pub(super) fn under(&self, display: &Value) -> Option<Size> {
        match self {
            Self::Fixed(size) => Some(*size),
            Self::Panel(size, device) => {
                let rotation = Rotation::from_degrees(display["rotation"].as_u64()? as u32)?;
                let is_same = display["device"] == device.as_deref().unwrap_or("auto");
                is_same.then(|| rotation.turn_size(*size))
            }
        }
    }
}
