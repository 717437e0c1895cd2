//! The layout of the keyboards, which evdev does not tell.

use std::fs;

use crate::engine::key_layout::KeyLayout;

/// `named` is `keys.layout`. Without it, the layout is the one that Raspberry Pi Imager and
/// `raspi-config` write.
pub fn find(named: Option<&str>) -> KeyLayout {
    match named {
        Some(name) => KeyLayout::named(name, ""),
        None => {
            parse(&String::from_utf8_lossy(&fs::read("/etc/default/keyboard").unwrap_or_default()))
        }
    }
}

/// Of several layouts, the first is the one at the boot.
fn parse(file: &str) -> KeyLayout {
    let value = |name| {
        let mut settings = file.lines().filter_map(|line| line.split_once('='));
        let value = settings.rfind(|(key, _)| key.trim_matches([' ', '\t', '\u{feff}']) == name);
        let first = value.and_then(|(_, value)| value.split([',', '#']).next()).unwrap_or_default();
        first.trim().trim_matches(['"', '\'']).to_lowercase()
    };
    KeyLayout::named(&value("XKBLAYOUT"), &value("XKBVARIANT"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_systems_file_is_read_however_it_is_written() {
        for (file, layout) in [
            ("XKBMODEL=\"pc105\"\nXKBLAYOUT=\"de\"\nXKBVARIANT=\"\"\n", KeyLayout::Qwertz),
            ("\u{feff}XKBLAYOUT='FR,us' # mine\r\n#XKBVARIANT=dvorak\r\n", KeyLayout::Azerty),
            ("XKBLAYOUT=gb\nXKBVARIANT=colemak", KeyLayout::Colemak),
            ("", KeyLayout::Qwerty),
        ] {
            assert_eq!(parse(file), layout, "{file}");
        }
    }
}
