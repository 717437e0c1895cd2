//! Shrinks the picture to character cells of two square dots each, and sets its words as text.

use crate::control::protocol::Words;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};

pub type Rgb = [u8; 3];

const HALF_BLOCK: char = '▀';
const SURROUND: Rgb = [0x10, 0x0a, 0x28];
/// The least difference in brightness, out of 255, at which words are easy to read.
const LEAST_CONTRAST: u32 = 80;
/// A dot is the mean of this many samples each way, so its cost does not grow with the screen.
const SAMPLES: i32 = 4;

/// Where the picture lies in the terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    pub screen: Size,
    terminal: Size,
    cells: Rect,
}

impl Layout {
    /// As large as fits above the last row, in the screen's own proportions.
    pub fn fit(screen: Size, terminal: Size) -> Self {
        let (width, height) = (screen.width.max(1), screen.height.max(1));
        let room = Size::new(terminal.width, terminal.height - 1);
        let columns = room.width.min(2 * room.height * width / height).max(1);
        let rows = (columns * height / width + 1) / 2;
        let size = Size::new(columns, rows.min(room.height).max(1));
        let corner = Point::new((room.width - size.width) / 2, (room.height - size.height) / 2);
        Self { screen, terminal, cells: Rect::at(corner, size) }
    }

    /// The pixel at the centre of a cell, which is off the screen if the cell is.
    pub fn pixel_at(self, cell: Point) -> Point {
        let scale = |cell: i32, pixels: i32, cells: i32| {
            ((2 * cell + 1) * pixels).div_euclid(2 * cells.max(1))
        };
        let Point { x, y } = cell - self.cells.corner();
        Point::new(
            scale(x, self.screen.width, self.cells.width),
            scale(y, self.screen.height, self.cells.height),
        )
    }

    fn cell_at(self, pixel: Point) -> Point {
        let x = pixel.x * self.cells.width / self.screen.width;
        Point::new(x, pixel.y * self.cells.height / self.screen.height) + self.cells.corner()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub symbol: char,
    pub foreground: Rgb,
    pub background: Rgb,
}

#[derive(Default)]
pub struct Grid {
    pub size: Size,
    pub cells: Vec<Cell>,
}

impl Grid {
    /// `picture` holds RGB bytes of the layout's screen, or nothing before the first frame.
    pub fn compose(layout: Layout, picture: &[u8], words: &[Words], help: &str) -> Self {
        let blank = Cell { symbol: HALF_BLOCK, foreground: SURROUND, background: SURROUND };
        let mut grid = Self { size: layout.terminal, cells: vec![blank; layout.terminal.area()] };
        if !picture.is_empty() {
            let on_screen =
                |words: &&Words| Rect::of(layout.screen).contains(words.area.rect().centre());
            let words: Vec<_> = words.iter().filter(on_screen).collect();
            grid.paint(layout, &PictureWithoutText::new(layout.screen, picture, &words));
            words.iter().for_each(|words| grid.set(layout, words));
        }
        let start = Point::new((grid.size.width - length(help)).max(0) / 2, grid.size.height - 1);
        grid.write(start, help, rgb(Colour::LILAC));
        grid
    }

    fn paint(&mut self, layout: Layout, picture: &PictureWithoutText) {
        let dots = Size::new(layout.cells.width, 2 * layout.cells.height);
        for y in 0..layout.cells.height {
            for x in 0..layout.cells.width {
                if let Some(cell) = self.cell(layout.cells.corner() + Point::new(x, y)) {
                    [cell.foreground, cell.background] =
                        [0, 1].map(|half| picture.dot(x, 2 * y + half, dots));
                }
            }
        }
    }

    /// Text is mostly larger than the lettering that it stands for, so it may have to move aside.
    fn set(&mut self, layout: Layout, words: &Words) {
        let (centre, length) = (layout.cell_at(words.area.rect().centre()), length(&words.text));
        let x = (centre.x - length / 2).min(self.size.width - length).max(0);
        let aside = [(0, 0), (1, 0), (-1, 0), (0, 1), (2, 0), (-2, 0), (0, -1), (3, 0), (0, 2)];
        let starts = aside.map(|(right, down)| Point::new(x + right, centre.y + down));
        let last_row = self.size.height - 1;
        let is_free = |start: &Point| {
            let fits = start.x >= 0 && start.x + length <= self.size.width;
            let is_blank =
                |x| self.cell(Point::new(x, start.y)).is_none_or(|cell| cell.symbol == HALF_BLOCK);
            fits && (0..last_row).contains(&start.y)
                && (start.x - 1..=start.x + length).all(is_blank)
        };
        let start = starts.into_iter().find(is_free).unwrap_or(starts[0]);
        self.write(start, &words.text, words.colour);
    }

    fn write(&mut self, start: Point, text: &str, foreground: Rgb) {
        for (x, symbol) in (start.x..).zip(text.chars()) {
            if let Some(cell) = self.cell(Point::new(x, start.y)) {
                let background = mean([cell.foreground, cell.background].into_iter());
                let symbol = if takes_one_cell(symbol) { symbol } else { '?' };
                *cell = Cell { symbol, foreground: legible(foreground, background), background };
            }
        }
    }

    fn cell(&mut self, at: Point) -> Option<&mut Cell> {
        let is_inside = Rect::of(self.size).contains(at);
        is_inside.then(|| &mut self.cells[(at.y * self.size.width + at.x) as usize])
    }
}

/// The picture without its lettering, which would shrink to a smudge behind the text.
struct PictureWithoutText<'a> {
    size: Size,
    rgb: &'a [u8],
    lettering: Vec<Rect>,
}

impl<'a> PictureWithoutText<'a> {
    fn new(size: Size, rgb: &'a [u8], words: &[&Words]) -> Self {
        // An area is as tall as a capital; outlines, shadows and descenders reach beyond it.
        let lettering = words.iter().map(|words| {
            let Rect { x, y, width, height } = words.area.rect();
            let margin = height / 4 + 1;
            Rect::new(x - margin, y - margin, width + 2 * margin, height + 3 * margin)
        });
        Self { size, rgb, lettering: lettering.collect() }
    }

    fn dot(&self, x: i32, y: i32, dots: Size) -> Rgb {
        let place = |dot: i32, sample: i32, pixels: i32, dots: i32| {
            (2 * (dot * SAMPLES + sample) + 1) * pixels / (2 * SAMPLES * dots)
        };
        mean((0..SAMPLES * SAMPLES).map(|sample| {
            let x = place(x, sample % SAMPLES, self.size.width, dots.width);
            self.pixel(x, place(y, sample / SAMPLES, self.size.height, dots.height))
        }))
    }

    /// Lettering takes the middle one of the colours at its ends and above it, any one of which
    /// may belong to something else.
    fn pixel(&self, x: i32, y: i32) -> Rgb {
        let at = |x: i32, y: i32| {
            let start = (y.max(0) * self.size.width + x.clamp(0, self.size.width - 1)) as usize * 3;
            [0, 1, 2].map(|channel| self.rgb[start + channel])
        };
        let Some(rect) = self.lettering.iter().find(|rect| rect.contains(Point::new(x, y))) else {
            return at(x, y);
        };
        let mut around = [at(rect.x - 1, y), at(rect.right(), y), at(x, rect.y - 1)];
        around.sort_unstable_by_key(|&colour| brightness(colour));
        around[1]
    }
}

fn brightness(colour: Rgb) -> u32 {
    let [red, green, blue] = colour.map(u32::from);
    (3 * red + 6 * green + blue) / 10
}

fn mean(colours: impl ExactSizeIterator<Item = Rgb>) -> Rgb {
    let count = colours.len() as u32;
    let add = |sum: [u32; 3], colour: Rgb| [0, 1, 2].map(|i| sum[i] + u32::from(colour[i]));
    colours.fold([0; 3], add).map(|sum| (sum / count) as u8)
}

/// On the screen an outline sets lettering off from a like colour, but text has none.
fn legible(foreground: Rgb, background: Rgb) -> Rgb {
    match brightness(background) {
        light if light.abs_diff(brightness(foreground)) >= LEAST_CONTRAST => foreground,
        ..140 => rgb(Colour::WHITE),
        _ => rgb(Colour::INK),
    }
}

fn rgb(colour: Colour) -> Rgb {
    let [red, green, blue, _] = colour.channels();
    [red, green, blue]
}

fn length(text: &str) -> i32 {
    text.chars().count() as i32
}

/// Latin, Greek, Cyrillic, punctuation, arrows and shapes. A control character could command the
/// terminal, and a wide or a combining one would shift the rest of its row.
fn takes_one_cell(symbol: char) -> bool {
    matches!(symbol, ' '..='~' | '\u{a0}'..='¬' | '®'..='\u{2ff}' | '\u{370}'..='\u{482}' | '\u{48a}'..='\u{52f}'
        | '\u{1e00}'..='\u{1fff}' | '‐'..='‧' | '€' | '←'..='⇿' | '■'..='◻' | '★' | '♥' | '✓')
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Size = Size::new(800, 480);
    const TERMINAL: Size = Size::new(80, 25);

    fn words(text: &str, x: i32, y: i32) -> Words {
        Words { text: text.into(), area: Rect::new(x, y, 40, 10).into(), colour: [255; 3] }
    }

    fn text(terminal: Size, words: &[Words]) -> String {
        let picture = vec![0; SCREEN.area() * 3];
        let grid = Grid::compose(Layout::fit(SCREEN, terminal), &picture, words, "help");
        grid.cells.iter().map(|cell| cell.symbol).collect()
    }

    #[test]
    fn the_picture_keeps_its_proportions_and_a_click_finds_its_pixel() {
        assert_eq!(Layout::fit(SCREEN, TERMINAL).cells, Rect::new(0, 0, 80, 24));
        let wide = Layout::fit(SCREEN, Size::new(120, 25));
        assert_eq!(wide.cells, Rect::new(20, 0, 80, 24));
        assert_eq!(wide.pixel_at(Point::new(20, 0)), Point::new(5, 10));
        assert_eq!(wide.pixel_at(Point::new(99, 23)), Point::new(795, 470));
        assert!(wide.pixel_at(Point::new(19, 0)).x < 0);
    }

    #[test]
    fn a_cell_shows_the_colours_of_its_two_halves() {
        let picture = [[200, 0, 0].repeat(800 * 10), [0, 0, 200].repeat(800 * 470)].concat();
        let grid = Grid::compose(Layout::fit(SCREEN, TERMINAL), &picture, &[], "");
        assert_eq!(
            grid.cells[0],
            Cell { symbol: '▀', foreground: [200, 0, 0], background: [0, 0, 200] }
        );
    }

    #[test]
    fn words_that_would_collide_are_all_readable() {
        let text = text(TERMINAL, &[words("FIRST LINE", 380, 100), words("SECOND LINE", 380, 110)]);
        assert!(text.contains("FIRST LINE") && text.contains("SECOND LINE"), "{text}");
    }

    #[test]
    fn words_cannot_command_the_terminal() {
        assert!(text(TERMINAL, &[words("É\x1b[2J\u{9b}Ж", 380, 100)]).contains("É?[2J?Ж"));
    }

    #[test]
    fn any_terminal_is_large_enough() {
        for (columns, rows) in [(1, 1), (1, 200), (300, 1), (2, 2), (1000, 400)] {
            let text = text(Size::new(columns, rows), &[words("FAR TOO LONG", 780, 470)]);
            assert_eq!(text.chars().count(), (columns * rows) as usize);
        }
    }
}
