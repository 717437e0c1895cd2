//! The escape sequences that turn one grid of cells into the next.

use std::fmt::Write;

use super::cells::{Cell, Grid, Rgb};

/// The brightness of each step along a side of the 256-colour palette's cube.
const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

#[derive(Clone, Copy)]
pub enum ColourMode {
    TrueColour,
    Palette,
}

impl ColourMode {
    /// Few terminals lack true colour, and SSH does not pass on `COLORTERM`, by which the rest
    /// would say that they have it. So it is assumed of all but those known to lack it.
    pub fn for_this_terminal() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let lacks_it = variable("TERM_PROGRAM") == "Apple_Terminal"
            || (variable("TERM").starts_with("screen") && variable("TMUX").is_empty());
        match variable("COLORTERM").as_str() {
            "truecolor" | "24bit" => Self::TrueColour,
            "" if !lacks_it => Self::TrueColour,
            _ => Self::Palette,
        }
    }

    pub fn changes(self, old: &Grid, new: &Grid) -> String {
        let mut out = String::new();
        let (mut cursor, mut current) = (None, None::<Cell>);
        let width = new.size.width as usize;
        for (index, &cell) in new.cells.iter().enumerate() {
            if old.size == new.size && old.cells[index] == cell {
                continue;
            }
            if cursor != Some(index) || index % width == 0 {
                let _ = write!(out, "\x1b[{};{}H", index / width + 1, index % width + 1);
            }
            if current.is_none_or(|current| current.foreground != cell.foreground) {
                self.choose(38, cell.foreground, &mut out);
            }
            if current.is_none_or(|current| current.background != cell.background) {
                self.choose(48, cell.background, &mut out);
            }
            // Some fonts leave a seam around a half-block, which a space does not have.
            out.push(if cell.foreground == cell.background { ' ' } else { cell.symbol });
            (cursor, current) = (Some(index + 1), Some(cell));
        }
        out
    }

    fn choose(self, layer: u8, colour @ [red, green, blue]: Rgb, out: &mut String) {
        let _ = match self {
            Self::TrueColour => write!(out, "\x1b[{layer};2;{red};{green};{blue}m"),
            Self::Palette => {
                let step = |value: u8| (0..6).min_by_key(|&step| CUBE_LEVELS[step].abs_diff(value));
                let index =
                    colour.into_iter().filter_map(step).fold(0, |index, step| 6 * index + step);
                write!(out, "\x1b[{layer};5;{}m", 16 + index)
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::geometry::Size;

    fn grid(text: &str) -> Grid {
        let cell = |symbol| Cell { symbol, foreground: [255, 0, 0], background: [0, 0, 90] };
        Grid { size: Size::new(3, 2), cells: text.chars().map(cell).collect() }
    }

    #[test]
    fn only_cells_that_changed_are_sent() {
        assert_eq!(ColourMode::TrueColour.changes(&grid("abcdef"), &grid("abcdef")), "");
        let changes = |mode: ColourMode| mode.changes(&grid("abcdef"), &grid("abcdXY"));
        assert_eq!(
            changes(ColourMode::TrueColour),
            "\x1b[2;2H\x1b[38;2;255;0;0m\x1b[48;2;0;0;90mXY"
        );
        assert_eq!(changes(ColourMode::Palette), "\x1b[2;2H\x1b[38;5;196m\x1b[48;5;17mXY");
    }
}
