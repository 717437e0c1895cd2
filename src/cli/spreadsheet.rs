//! CSV that a spreadsheet opens as it is meant.

use std::io::{self, Write};

pub enum Cell {
    Number(u64),
    /// Such as a date: the cabinet's own, which a spreadsheet may take as it likes.
    Plain(String),
    /// What a player or the owner typed.
    Typed(String),
}

impl Cell {
    pub fn blank() -> Self {
        Self::Plain(String::new())
    }

    fn into_text(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            // An apostrophe keeps `=…` from running as a formula, and `007` or `1E5` from becoming a
            // number.
            Self::Typed(text) if text.starts_with(|first: char| !first.is_alphabetic()) => {
                format!("'{text}")
            }
            Self::Plain(text) | Self::Typed(text) => text,
        }
    }
}

pub fn print(
    header: &[impl AsRef<str>],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> anyhow::Result<()> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    writer.write_record(header.iter().map(AsRef::as_ref))?;
    for row in rows {
        writer.write_record(row.into_iter().map(Cell::into_text))?;
    }
    let (bytes, mut out) = (writer.into_inner()?, io::stdout().lock());
    // Without a byte-order mark, Excel reads it in the machine's old code page.
    if !bytes.is_ascii() {
        out.write_all("\u{feff}".as_bytes())?;
    }
    Ok(out.write_all(&bytes)?)
}
