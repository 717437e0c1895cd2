//! Changes several keys at once, since one of them alone may not agree with the rest.

use super::{Config, Problems, edit, encoding};

impl Config {
    /// As [`Self::edit`], for each key in turn. Only the result need be valid.
    pub fn edit_keys(
        file_name: &str,
        bytes: &[u8],
        edits: &[(String, Option<String>)],
    ) -> Result<(Vec<u8>, Self), Problems> {
        let (key, value, others) = match edits {
            [] => return Ok((bytes.into(), Self::parse(file_name, bytes)?)),
            [(key, value)] => return Self::edit(file_name, bytes, key, value.as_deref()),
            [others @ .., (key, value)] => (key, value, others),
        };
        let (mut text, _) = encoding::decode(file_name, bytes)?;
        for (key, value) in others {
            text = match value {
                Some(value) => edit::set(&text, key, value)?,
                None => edit::unset(&text, key)?,
            };
        }
        if bytes.contains(&b'\r') {
            text = text.replace('\n', "\r\n");
        }
        Self::edit(file_name, text.as_bytes(), key, value.as_deref())
    }

    /// The config as if its file had been given to [`Self::edit_keys`].
    pub fn with_keys(&self, edits: &[(String, Option<String>)]) -> Result<Self, Problems> {
        Ok(Self::edit_keys(&self.source.file_name, self.text().as_bytes(), edits)?.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_are_valid_only_together_are_set_and_comments_and_line_ends_stay() {
        let file = b"# Mine\r\n[gpio.buttons]\r\nup = 20 # red\r\ndown = 21\r\n";
        let swap = [("gpio.buttons.up", "21"), ("gpio.buttons.down", "20")]
            .map(|(key, value)| (key.to_owned(), Some(value.to_owned())));
        assert!(Config::edit_keys("it", file, &swap[..1]).is_err());
        let (edited, _) = Config::edit_keys("it", file, &swap).unwrap();
        assert_eq!(edited, b"# Mine\r\n[gpio.buttons]\r\nup = 21 # red\r\ndown = 20\r\n");
    }
}
