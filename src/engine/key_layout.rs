//! Which letter is printed on each key of a keyboard.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyLayout {
    #[default]
    Qwerty,
    Qwertz,
    Azerty,
    Dvorak,
    Colemak,
}

impl KeyLayout {
    /// XKB's names for layouts and variants. A country that is not here has QWERTY.
    pub const NAMES: [&str; 28] = [
        "us", "gb", "br", "dk", "es", "fi", "it", "jp", "nl", "no", "pl", "pt", "se", "de", "at",
        "ch", "cz", "hr", "hu", "si", "sk", "fr", "be", "qwerty", "qwertz", "azerty", "dvorak",
        "colemak",
    ];

    /// `variant` is empty, or says more than the country does.
    pub fn named(layout: &str, variant: &str) -> Self {
        let is = |word| layout.contains(word) || variant.contains(word);
        match layout {
            _ if is("dvorak") => Self::Dvorak,
            _ if is("colemak") => Self::Colemak,
            _ if is("qwerty") || variant == "us" => Self::Qwerty,
            _ if is("qwertz") => Self::Qwertz,
            "de" | "at" | "ch" | "cz" | "hr" | "hu" | "si" | "sk" => Self::Qwertz,
            "fr" | "be" | "azerty" => Self::Azerty,
            _ => Self::Qwerty,
        }
    }

    /// The character on the key that is `place` on a US keyboard.
    pub fn label(self, place: char) -> char {
        let index = Self::Qwerty.rows().find(place);
        index.and_then(|index| self.rows().chars().nth(index)).unwrap_or(place)
    }

    /// In capitals, those of the keys that steer up, left, down and right.
    pub fn steering_keys(self) -> [char; 4] {
        ['w', 'a', 's', 'd'].map(|place| self.label(place).to_ascii_uppercase())
    }

    /// Three rows of ten keys.
    fn rows(self) -> &'static str {
        match self {
            Self::Qwerty => "qwertyuiopasdfghjkl;zxcvbnm,./",
            Self::Qwertz => "qwertzuiopasdfghjkl;yxcvbnm,./",
            Self::Azerty => "azertyuiopqsdfghjklmwxcvbn,;:!",
            Self::Dvorak => "',.pyfgcrlaoeuidhtns;qjkxbmwvz",
            Self::Colemak => "qwfpgjluy;arstdhneiozxcvbkm,./",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_has_each_letter_once() {
        for name in KeyLayout::NAMES {
            let rows = KeyLayout::named(name, "").rows();
            assert_eq!(rows.len(), 30);
            assert!(('a'..='z').all(|letter| rows.matches(letter).count() == 1), "{name}");
        }
    }

    #[test]
    fn a_variant_overrules_its_country() {
        assert_eq!(KeyLayout::named("de", "nodeadkeys"), KeyLayout::Qwertz);
        assert_eq!(KeyLayout::named("cz", "qwerty"), KeyLayout::Qwerty);
        assert_eq!(KeyLayout::named("us", "dvorak-intl"), KeyLayout::Dvorak);
        assert_eq!(KeyLayout::named("fr", "oss").steering_keys(), ['Z', 'Q', 'S', 'D']);
    }
}
