//! From what is wired to the keys of `[gpio]`.

use std::str::FromStr;

use crate::config::{Gpio, GpioDriver};
use crate::input::Control;

#[derive(Clone, Copy, Debug, Default)]
pub struct Wired {
    buttons: bool,
    switches: bool,
}

impl FromStr for Wired {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut wired = Self::default();
        for word in list.to_lowercase().split([',', ' ']) {
            match word {
                "buttons" => wired.buttons = true,
                "switches" => wired.switches = true,
                "both" => wired = Self { buttons: true, switches: true },
                "none" | "touch" | "keyboard" | "gamepad" | "encoder" | "and" | "" => {}
                _ => return Err("answer buttons, switches, both or none".into()),
            }
        }
        Ok(wired)
    }
}

impl Wired {
    /// Pins that the owner has moved stay where they are.
    pub fn edits(self, gpio: &Gpio) -> Vec<(String, Option<String>)> {
        let mut edits = Vec::new();
        let mut edit = |key: &str, value: Option<&str>| {
            edits.push((format!("gpio.{key}"), value.map(String::from)))
        };
        let (six, others) = Control::ALL.split_at(6);
        if self.buttons != six.iter().any(|control| gpio.buttons[control].is_some()) {
            for control in six {
                edit(&format!("buttons.{}", control.name()), (!self.buttons).then_some("off"));
            }
        }
        if self.switches != gpio.switches.iter().any(Option::is_some) {
            edit("switches", (!self.switches).then_some("[]"));
        }
        let mut other_pins = (others.iter().map(|control| &gpio.buttons[control]))
            .chain(gpio.player2.values())
            .chain(gpio.holes.iter().chain(&gpio.lamps.holes).chain([&gpio.lamps.start]));
        let has_pins = self.buttons || self.switches || other_pins.any(Option::is_some);
        if has_pins == (gpio.driver == GpioDriver::Off) {
            edit("driver", Some(if has_pins { "kernel" } else { "off" }));
        }
        edits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    fn after(config: &Config, list: &str) -> Config {
        config.with_keys(&list.parse::<Wired>().unwrap().edits(&config.gpio)).unwrap()
    }

    #[test]
    fn the_header_is_off_only_with_no_pin_left_and_a_moved_pin_stays_moved() {
        let bare = after(&Config::default(), "Touch, keyboard");
        assert_eq!(bare.gpio.driver, GpioDriver::Off);
        assert_eq!(after(&bare, "buttons and switches").gpio, Config::default().gpio);

        let moved = Config::parse("", b"[gpio.buttons]\nstart = 4\ncoin = 24").unwrap();
        assert_eq!(after(&moved, "buttons").gpio.buttons, moved.gpio.buttons);
        assert_eq!(after(&moved, "none").gpio.driver, GpioDriver::Kernel);
    }
}
